#pragma once

#include "onnxmap/dump.hpp"
#include "onnxmap/reflection.hpp"
#include "print/output.hpp"

namespace onnxmap::dumping {

bool has_too_large_a_value(const MessageView& message, const DumpOptions& options);
/// Whether the message has the field, and the options keep it in.
bool is_shown(const MessageView& message, Field field, const DumpOptions& options);

/// Reads the data that is to be shown. False once the output has failed, by that or otherwise.
bool bring_in_payload(const View& message, const DumpOptions& options, printing::Output& out);
/// Keeps a dump of all the weights from leaving them all resident.
void release_payload(const View& message);

void write_text_form(const MessageView& root, const DumpOptions& options, printing::Output& out);
void write_json_form(const MessageView& root, const DumpOptions& options, printing::Output& out);

}  // namespace onnxmap::dumping

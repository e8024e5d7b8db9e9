#include <filesystem>
#include <memory>

#include "onnxmap/stream.hpp"
#include "stream/intake.hpp"

namespace onnxmap {

StreamHandler::~StreamHandler() = default;

struct StreamReader::State : stream::Intake {
  using Intake::Intake;
};

StreamReader::StreamReader(StreamHandler& handler, const StreamOptions& options)
    : intake_(std::make_unique<State>(handler, options, std::filesystem::path())) {}
StreamReader::StreamReader(StreamReader&& other) noexcept = default;
StreamReader& StreamReader::operator=(StreamReader&& other) noexcept = default;
StreamReader::~StreamReader() = default;

Result<void> StreamReader::push(Bytes bytes) { return intake_->push(bytes); }

Result<void> StreamReader::finish() { return intake_->finish(); }

}  // namespace onnxmap

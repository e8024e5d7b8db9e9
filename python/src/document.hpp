#pragma once

#include <memory>
#include <optional>

#include "buffer.hpp"
#include "message.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// What every message, list and array refers to, directly or through its base.
struct OpenDocument {
  std::unique_ptr<Pinned> lent;  ///< Comes first, so that it outlives its readers.
  Document document;
  std::optional<Model> model;  ///< The same document, if it is a model.
  nb::object origin;           ///< How to open it again, in the package's own terms.
  nb::dict notes{};            ///< What the package remembers of it. Holds none of its messages.
};

inline const OpenDocument& opened(nb::handle document) {
  return *nb::inst_ptr<OpenDocument>(document);
}

/// For a call on a whole document. Raises `TypeError` if the message is only a part of one.
Held<Document> hold_root(nb::handle message);
/// The same, for a call on a model.
Held<Model> hold_model(nb::handle message);

}  // namespace onnxmap::python

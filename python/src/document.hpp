#pragma once

#include <memory>
#include <optional>

#include "buffer.hpp"
#include "message.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// What every message and list refers to.
struct OpenDocument {
  int traverse(visitproc visit, void* arg) const noexcept;

  std::shared_ptr<Pinned> lent;  ///< Comes first, so that it outlives its readers.
  Document document;
  std::optional<Model> model{};  ///< The same document, if it is a model.
  nb::object origin{};           ///< How to open it again, in the package's own terms.
  nb::dict notes{};              ///< What the package remembers of it. Holds none of its messages.
  nb::object callbacks{};        ///< A `Callbacks`, if the caller gave a source or a resolver.
  nb::object keeper{};           ///< If so, the same bytes without them.
};

/// What an array or a buffer holds, to keep the memory of a document or of any other owner.
///
/// The collector cannot see into an array, so that must not lead to a source or a resolver, which
/// may refer back to it.
nb::handle keeper_of(nb::handle owner) noexcept;

inline const OpenDocument& opened(nb::handle document) {
  return *nb::inst_ptr<OpenDocument>(document);
}

/// For a call on a whole document. Raises `TypeError` if the message is only a part of one.
Held<Document> hold_root(nb::handle message);
/// The same, for a call on a model.
Held<Model> hold_model(nb::handle message);

}  // namespace onnxmap::python

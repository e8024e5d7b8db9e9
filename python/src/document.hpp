#pragma once

#include <memory>
#include <optional>

#include "buffer.hpp"
#include "message.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "open/input.hpp"
#include "support.hpp"
#include "views/access.hpp"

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
  nb::object memory{};           ///< If so, the same bytes without them.
};

/// What an array or a buffer holds, to keep the memory of a document or of any other owner.
///
/// The collector cannot see into an array, so that must not lead to a source or a resolver, which
/// may refer back to it.
nb::handle memory_owner_of(nb::handle owner) noexcept;

inline const OpenDocument& opened(nb::handle document) {
  return *nb::inst_ptr<OpenDocument>(document);
}

void set_changed_error(const detail::Source& source) noexcept;

/// Ask before reading through a view, since a file that could not be guarded may have lost the
/// page. False if an exception is set. `document` may be None.
inline bool is_unchanged(PyObject* document) noexcept {
  if (document == Py_None) return true;
  const detail::Source& source = detail::Access::source(opened(document).document);
  if (!detail::input_of(source).region().is_known_to_have_changed()) [[likely]] {
    return true;
  }
  set_changed_error(source);
  return false;
}

inline void require_unchanged(nb::handle document) {
  if (!is_unchanged(document.ptr())) throw nb::python_error();
}

/// For a call on a whole document. Raises `TypeError` if the message is only a part of one.
Held<Document> hold_root(nb::handle message);
/// The same, for a call on a model.
Held<Model> hold_model(nb::handle message);

}  // namespace onnxmap::python

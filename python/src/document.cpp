#include "document.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "message.hpp"
#include "onnxmap/remote.hpp"
#include "safetensors/either_format.hpp"
#include "schema.hpp"
#include "source.hpp"

namespace onnxmap::python {

namespace {

using Path = std::filesystem::path;

OpenOptions make_options(bool verify, bool map, bool release_pages, std::optional<Path> base_folder,
                         std::vector<Path> allowed_roots, bool strict_links,
                         std::optional<std::uint32_t> max_nesting,
                         std::optional<std::size_t> max_mappings,
                         std::optional<std::uint64_t> max_dense_bytes, bool by_ranges,
                         std::optional<std::uint64_t> max_structure_bytes, nb::handle resolver,
                         unsigned threads) {
  const Limits usual;
  const Loading whole = map ? Loading::map : Loading::read;
  return {
      .verify = verify ? Verify::eager : Verify::lazy,
      .loading = by_ranges ? Loading::ranges : whole,
      .release_pages = release_pages,
      .limits = {.max_nesting = max_nesting.value_or(usual.max_nesting),
                 .max_mappings = max_mappings,
                 .max_dense_bytes = max_dense_bytes.value_or(usual.max_dense_bytes),
                 .max_structure_bytes = max_structure_bytes.value_or(usual.max_structure_bytes)},
      .external = {.base_folder = std::move(base_folder).value_or(Path()),
                   .allowed_roots = std::move(allowed_roots),
                   .links = strict_links ? Links::strict : Links::confined,
                   .resolver = resolver_from(resolver)},
      .threads = threads};
}

/// `From` is a path or a source.
template <class From>
Result<Model> open_weights(const From& input, std::string_view kind, const OpenOptions& options) {
  return kind == "safetensors" ? open_safetensors(input, options)
                               : safetensors::open_either_format(input, options);
}

Result<Model> open_weights(const Memory& memory, std::string_view kind,
                           const OpenOptions& options) {
  return open_weights(memory_source(memory), kind, options);
}

/// `kind` is a message's name, "safetensors", or "weights" for that or a model.
template <class From>
nb::object open_root(const From& input, std::unique_ptr<Pinned> lent, std::string_view kind,
                     const OpenOptions& options, nb::object origin) {
  const bool holds_weights = kind == "safetensors" || kind == "weights";
  const MessageType type = holds_weights ? MessageType::model : message_type_named(kind);
  std::optional<Model> model;
  if (type == MessageType::model) {
    model = take(without_gil([&] {
      return holds_weights ? open_weights(input, kind, options) : Model::open(input, options);
    }));
  }
  Document document = model
                          ? static_cast<const Document&>(*model)
                          : take(without_gil([&] { return Document::open(input, type, options); }));
  const View root = document.view();
  return message_object(
      nb::cast(OpenDocument{std::move(lent), std::move(document), model, std::move(origin)}), root);
}

nb::object open_path(const Path& path, std::string_view kind, const OpenOptions& options,
                     nb::object origin) {
  return open_root(path, nullptr, kind, options, std::move(origin));
}

nb::object open_buffer(nb::handle buffer, std::string_view kind, const OpenOptions& options,
                       nb::object origin) {
  auto lent = std::make_unique<Pinned>(buffer, Pinned::Access::read);
  const Memory memory{lent->bytes()};
  return open_root(memory, std::move(lent), kind, options, std::move(origin));
}

nb::object open_source(nb::handle source, std::string_view kind, const OpenOptions& options,
                       nb::object origin) {
  return open_root(source_from(source), nullptr, kind, options, std::move(origin));
}

nb::object open_url(std::string_view url, const UrlOptions& asking, std::string_view kind,
                    const OpenOptions& options, nb::object origin) {
  const auto source = take(without_gil([&] { return url_source(url, asking); }));
  return open_root(source, nullptr, kind, options, std::move(origin));
}

nb::object origin_of(nb::handle message) { return opened(hold(message).document).origin; }

nb::dict notes_of(nb::handle message) { return opened(hold(message).document).notes; }

nb::object document_of(nb::handle message) { return hold(message).document; }

nb::object root_of(nb::pointer_and_handle<OpenDocument> document) {
  return message_object(document.h, document.p->document.view());
}

nb::object damage_of(nb::handle message) {
  const std::optional<Error> damage = hold_root(message).view.damage();
  return damage ? exception_for(*damage) : nb::none();
}

void verify_document(nb::handle message) {
  const Held<Document> root = hold_root(message);
  take(without_gil([&] { return root.view.verify(); }));
}

}  // namespace

Held<Document> hold_root(nb::handle message) {
  const Held<> held = hold(message);
  const Document& document = opened(held.document).document;
  if (held.view != document.view()) {
    nb::raise_type_error(
        "expected what open gave, not a %s inside it; this takes whole models or files, so use a "
        "tensor's numpy(), or open_as(type(message), message.SerializeToString())",
        nb::inst_name(message).c_str());
  }
  return {held.document, document};
}

Held<Model> hold_model(nb::handle message) {
  const Held<Document> held = hold_root(message);
  const std::optional<Model>& model = opened(held.document).model;
  if (!model) raise_wrong_message(message, MessageType::model);
  return {held.document, *model};
}

void bind_document(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<OpenOptions>(module, "Options").doc() = "How to open a document.";
  nb::class_<OpenDocument>(module, "Document", nb::is_weak_referenceable()).doc() =
      "Owns the bytes that messages point into.";
  module.def("options", make_options, "verify"_a = true, "map"_a = true, "release_pages"_a = false,
             "base_folder"_a = nb::none(), "allowed_roots"_a = nb::tuple(),
             "strict_links"_a = false, "max_nesting"_a = nb::none(), "max_mappings"_a = nb::none(),
             "max_dense_bytes"_a = nb::none(), "by_ranges"_a = false,
             "max_structure_bytes"_a = nb::none(), "resolver"_a = nb::none(), "threads"_a = 0);
  module.def("open_path", open_path);
  module.def("open_buffer", open_buffer);
  module.def("open_source", open_source);
  module.def("open_url", open_url);
  module.def("origin", origin_of);
  module.def("notes", notes_of);
  module.def("document", document_of);
  module.def("root", root_of);
  module.def("damage", damage_of);
  module.def("verify", verify_document);
}

}  // namespace onnxmap::python

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "document.hpp"
#include "message.hpp"
#include "onnxmap/remote.hpp"
#include "progress.hpp"
#include "safetensors/either_format.hpp"
#include "schema.hpp"
#include "source.hpp"
#include "stream/raw_input.hpp"
#include "views/access.hpp"

namespace onnxmap::python {

namespace {

using Path = std::filesystem::path;

nb::handle document_type;

OpenOptions make_options(bool verify, bool map, bool release_pages, std::optional<Path> base_folder,
                         std::vector<Path> allowed_roots, bool strict_links,
                         std::optional<std::uint32_t> max_nesting,
                         std::optional<std::size_t> max_mappings,
                         std::optional<std::uint64_t> max_dense_bytes, bool by_ranges,
                         std::optional<std::uint64_t> max_structure_bytes, unsigned threads) {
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
                   .links = strict_links ? Links::strict : Links::confined},
      .threads = threads};
}

template <class From>
From path_or_source(const From& input) {
  return input;
}
std::shared_ptr<ByteSource> path_or_source(const Memory& memory) { return memory_source(memory); }

template <class From>
Result<Document> open_weights(const From& input, std::string_view kind,
                              const OpenOptions& options) {
  ONNXMAP_TRY_SET(const Model model, kind == "safetensors"
                                         ? open_safetensors(input, options)
                                         : safetensors::open_either_format(input, options));
  return Document(model);
}

/// One call that opens a document.
class Opening {
 public:
  /// `kind` is a message's name, "safetensors", or "weights" for that or a model.
  Opening(std::string kind, OpenOptions options, nb::handle resolver, nb::object origin)
      : kind_(std::move(kind)), options_(std::move(options)), origin_(std::move(origin)) {
    if (!resolver.is_none()) options_.external.resolver = resolver_from(resolver, callbacks());
  }

  /// A compressed input otherwise goes to an unnamed file.
  void expand_in_memory() noexcept { expands_in_memory_ = true; }

  void limit_streams(std::optional<std::uint64_t> max_stream,
                     std::optional<std::uint64_t> max_expansion) noexcept {
    stream_limits_.max_stream = max_stream.value_or(stream_limits_.max_stream);
    stream_limits_.max_expansion = max_expansion.value_or(stream_limits_.max_expansion);
  }

  nb::object path(const Path& path) { return open(path); }

  nb::object buffer(nb::handle buffer) {
    lent_ = std::make_shared<Pinned>(buffer, Pinned::Access::read);
    return open(Memory{lent_->bytes()});
  }

  nb::object source(nb::handle source) { return open(source_from(source, callbacks())); }

  nb::object url(std::string_view url, UrlOptions asking, std::optional<std::uint64_t> most) {
    asking.max_download_bytes = most.value_or(asking.max_download_bytes);
    return open(take(without_gil([&] { return url_source(url, asking); })));
  }

  nb::object stored_file(nb::handle source, std::optional<std::uint64_t> most) {
    const std::shared_ptr<remote::RemoteFile> file = remote_file_from(source, callbacks());
    return open(take(without_gil([&]() -> Result<std::shared_ptr<ByteSource>> {
      auto opened = remote::one_version_of(file, most.value_or(UrlOptions().max_download_bytes));
      if (opened) return opened;
      return Error(opened.error().code(), opened.error().reason(), {file->facts().name});
    })));
  }

  nb::object pipe(nb::handle read, nb::handle name) {
    StreamOptions reading = stream_options(type());
    reading.name = text_of(name);
    stream::RawInput input = take(stream::RawInput::placeless(reading));
    input.read = reader_from(read);
    return root_for(take(without_gil([&] { return open_streamed(input); })));
  }

  int traverse(visitproc visit, void* arg) const noexcept {
    Py_VISIT(origin_.ptr());
    Py_VISIT(callbacks_.ptr());
    return 0;
  }

 private:
  Callbacks& callbacks() {
    if (!callbacks_) callbacks_ = nb::cast(Callbacks());
    return *nb::inst_ptr<Callbacks>(callbacks_);
  }

  bool holds_weights() const { return kind_ == "safetensors" || kind_ == "weights"; }
  MessageType type() const {
    return holds_weights() ? MessageType::model : message_type_named(kind_);
  }

  StreamOptions stream_options(MessageType root) const {
    return {.message_type = root,
            .open = options_,
            .limits = stream_limits_,
            .progress = progress_to(Py_None)};
  }

  Result<Document> open_streamed(const stream::RawInput& input) const {
    using safetensors::Otherwise;
    const stream::PayloadUse use{.in_memory = expands_in_memory_};
    if (!holds_weights()) return stream::open_document(input, use);
    return safetensors::open_streamed(input, use,
                                      kind_ == "weights" ? Otherwise::model : Otherwise::refuse);
  }

  template <class From>
  nb::object open(const From& input) {
    const MessageType root = type();
    return root_for(take(without_gil([&]() -> Result<Document> {
      Result<Document> plain = holds_weights()
                                   ? open_weights(path_or_source(input), kind_, options_)
                                   : Document::open(input, root, options_);
      // Asking first would cost every plain file a read.
      if (plain || plain.error().code() != ErrorCode::wrong_format ||
          !needs_streaming(path_or_source(input))) {
        return plain;
      }
      ONNXMAP_TRY_SET(auto compressed,
                      stream::RawInput::open(path_or_source(input), stream_options(root)));
      if (lent_) compressed.origin.is_file = false;
      return open_streamed(compressed);
    })));
  }

  nb::object root_for(const Document& document) {
    std::optional<Model> model;
    if (document.view().message_type() == MessageType::model)
      model = detail::Access::model(document);
    const nb::object memory = callbacks_ ? nb::cast(OpenDocument{lent_, document}) : nb::object();
    return message_object(
        nb::cast(OpenDocument{lent_, document, model, origin_, nb::dict(), callbacks_, memory}),
        document.view());
  }

  std::string kind_;
  OpenOptions options_;
  nb::object origin_;
  nb::object callbacks_;
  std::shared_ptr<Pinned> lent_;
  /// `max_structure_bytes` bounds what is held.
  StreamLimits stream_limits_{.max_record = std::numeric_limits<std::uint64_t>::max()};
  bool expands_in_memory_ = false;
};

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

int OpenDocument::traverse(visitproc visit, void* arg) const noexcept {
  for (PyObject* const held : {origin.ptr(), notes.ptr(), callbacks.ptr(), memory.ptr()}) {
    Py_VISIT(held);
  }
  return 0;
}

nb::handle memory_owner_of(nb::handle owner) noexcept {
  const bool has_one = owner.type().is(document_type) && opened(owner).memory;
  return has_one ? nb::handle(opened(owner).memory) : owner;
}

void set_changed_error(const detail::Source& source) noexcept {
  try {
    raise(source.changed_error());
  } catch (nb::python_error& raised) {
    raised.restore();
  } catch (const std::exception&) {
    PyErr_NoMemory();
  }
}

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
  document_type = nb::class_<OpenDocument>(
      module, "Document", "Owns the bytes that messages point into.", nb::is_weak_referenceable(),
      followed_by_the_collector<OpenDocument>());
  nb::class_<Callbacks>(module, "Callbacks", followed_by_the_collector<Callbacks>()).doc() =
      "Owns the sources and the resolver of a document.";
  nb::class_<Opening>(module, "Opening", followed_by_the_collector<Opening>())
      .def(nb::init<std::string, OpenOptions, nb::handle, nb::object>(), "kind"_a, "options"_a,
           "resolver"_a.none(), "origin"_a)
      .def("expand_in_memory", &Opening::expand_in_memory)
      .def("limit_streams", &Opening::limit_streams, "max_stream"_a.none(),
           "max_expansion"_a.none())
      .def("path", &Opening::path)
      .def("buffer", &Opening::buffer)
      .def("source", &Opening::source)
      .def("pipe", &Opening::pipe)
      .def("url", &Opening::url, "url"_a, "asking"_a, "max_download_bytes"_a.none())
      .def("stored_file", &Opening::stored_file, "source"_a, "max_download_bytes"_a.none());
  module.def("options", make_options, "verify"_a = true, "map"_a = true, "release_pages"_a = false,
             "base_folder"_a = nb::none(), "allowed_roots"_a = nb::tuple(),
             "strict_links"_a = false, "max_nesting"_a = nb::none(), "max_mappings"_a = nb::none(),
             "max_dense_bytes"_a = nb::none(), "by_ranges"_a = false,
             "max_structure_bytes"_a = nb::none(), "threads"_a = 0);
  module.def("is_compressed", [](nb::handle buffer) {
    const Pinned pinned(buffer, Pinned::Access::read);
    return needs_streaming(memory_source(Memory{pinned.bytes()}));
  });
  module.def("origin", origin_of);
  module.def("notes", notes_of);
  module.def("document", document_of);
  module.def("root", root_of);
  module.def("damage", damage_of);
  module.def("verify", verify_document);
}

}  // namespace onnxmap::python

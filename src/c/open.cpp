#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "c/values.hpp"
#include "onnxmap/byte_source.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/guard.hpp"
#include "onnxmap/onnxmap.h"
#include "platform/path.hpp"

namespace onnxmap::c {

namespace {

/// Takes over the duty to release, even where it fails or throws.
Result<std::shared_ptr<ByteSource>> adopt_source(const onnxmap_byte_source& source);

class CallbackSource final : public ByteSource {
 public:
  CallbackSource(const onnxmap_byte_source& calls, Owner context)
      : calls_(calls),
        name_(calls.name != nullptr ? calls.name : ""),
        context_(std::move(context)) {}

  std::uint64_t size() const override { return calls_.file_size; }
  std::string name() const override { return name_; }
  bool is_thread_safe() const override { return calls_.is_thread_safe != 0; }
  bool is_distant() const override { return calls_.is_distant != 0; }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    std::vector<onnxmap_read_request> all;
    all.reserve(requests.size());
    for (const auto& [offset, into] : requests) all.push_back({offset, into.data(), into.size()});
    std::uint64_t written = 0;
    ONNXMAP_TRY(outcome_of(calls_.read(calls_.context, all.data(), all.size(), &written)));
    return written;
  }

  std::string identity() const override {
    const char* const text = calls_.identity != nullptr ? calls_.identity(calls_.context) : nullptr;
    return text != nullptr ? text : "";
  }

  void will_read(std::uint64_t offset, std::uint64_t length) override {
    if (calls_.will_read != nullptr) calls_.will_read(calls_.context, offset, length);
  }

  Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location) override {
    if (calls_.open_data_file == nullptr) return ByteSource::open_data_file(location);
    onnxmap_byte_source file{};
    const std::string terminated(location);  // The file's name may point into it.
    ONNXMAP_TRY(outcome_of(calls_.open_data_file(calls_.context, terminated.c_str(), &file)));
    return adopt_source(file);
  }

 private:
  Result<void> outcome_of(onnxmap_status status) const {
    if (status == ONNXMAP_OK) return {};
    Error error = callback_error("the source", status);
    const char* const reason = calls_.reason != nullptr ? calls_.reason(calls_.context) : nullptr;
    if (reason == nullptr || *reason == '\0') return error;
    return Error(error.code(), escape(reason));
  }

  onnxmap_byte_source calls_;
  std::string name_;
  Owner context_;
};

Result<std::shared_ptr<ByteSource>> adopt_source(const onnxmap_byte_source& source) {
  Owner context;
  if (source.release != nullptr) context = std::shared_ptr<void>(source.context, source.release);
  ONNXMAP_TRY(require_no_reserved(source));
  if (source.read == nullptr) return Error(ErrorCode::invalid_argument, "the source has no read");
  return std::shared_ptr<ByteSource>(std::make_shared<CallbackSource>(source, std::move(context)));
}

/// Takes over the duty to release, even where it fails or throws.
Result<Memory> adopt(const onnxmap_memory& memory) {
  Owner owner;
  if (memory.release != nullptr) {
    owner = Owner(memory.data, [memory](const void* /*data*/) { memory.release(memory.context); });
  }
  if (memory.data == nullptr && memory.size != 0) return missing_argument();
  return Memory{{static_cast<const std::byte*>(memory.data), memory.size}, std::move(owner)};
}

Resolver resolver_for(onnxmap_resolver resolve, void* context) {
  return [resolve, context](std::string_view location) -> Result<Memory> {
    onnxmap_memory file{};
    const onnxmap_status status = resolve(context, std::string(location).c_str(), &file);
    if (status == ONNXMAP_OK) return adopt(file);
    return callback_error("the resolver", status);
  };
}

Result<onnxmap_open_options> known_options(const onnxmap_open_options* given) {
  ONNXMAP_TRY_SET(const onnxmap_open_options options, sized_options(given));
  const auto is_choice = [](std::int32_t value) { return value == 0 || value == 1; };
  if (options.reserved != 0 || !is_choice(options.verify) || options.loading < 0 ||
      options.loading > ONNXMAP_LOADING_RANGES || !is_choice(options.links) ||
      *onnxmap_message_type_name(options.message_type) == '\0') {
    return unknown_option();
  }
  return options;
}

OpenOptions open_options_from(const onnxmap_open_options& given) {
  OpenOptions options{.verify = static_cast<Verify>(given.verify),
                      .loading = static_cast<Loading>(given.loading),
                      .release_pages = given.release_pages != 0,
                      .external = {.links = static_cast<Links>(given.links)},
                      .threads = given.threads};
  if (given.max_nesting != 0) options.limits.max_nesting = given.max_nesting;
  if (given.max_mappings != 0) options.limits.max_mappings = given.max_mappings;
  if (given.max_structure_bytes != 0)
    options.limits.max_structure_bytes = given.max_structure_bytes;
  if (given.max_dense_bytes != 0) options.limits.max_dense_bytes = given.max_dense_bytes;
  if (given.base_folder != nullptr)
    options.external.base_folder = platform::path_from(given.base_folder);
  for (const char* const* root = given.allowed_roots; root != nullptr && *root != nullptr; ++root) {
    options.external.allowed_roots.push_back(platform::path_from(*root));
  }
  if (given.resolver != nullptr) {
    options.external.resolver = resolver_for(given.resolver, given.resolver_context);
  }
  return options;
}

template <class MakeInput>
onnxmap_status open_input(const onnxmap_open_options* given, onnxmap_model** model,
                          onnxmap_error** error, MakeInput make_input) noexcept {
  if (model != nullptr) *model = nullptr;
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const auto input, make_input());
    if (model == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const onnxmap_open_options options, known_options(given));
    const auto root = static_cast<MessageType>(options.message_type);
    ONNXMAP_TRY_SET(Document document, Document::open(input, root, open_options_from(options)));
    *model = std::make_unique<onnxmap_model>(onnxmap_model{std::move(document)}).release();
    return {};
  });
}

}  // namespace

extern "C" {

ONNXMAP_C_API void onnxmap_set_guard_enabled(bool enabled) { set_guard_enabled(enabled); }

ONNXMAP_C_API onnxmap_status onnxmap_open(const char* path, const onnxmap_open_options* options,
                                          onnxmap_model** model, onnxmap_error** error) {
  return open_input(options, model, error, [&]() -> Result<std::filesystem::path> {
    if (path == nullptr) return missing_argument();
    return platform::path_from(path);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_open_descriptor(int fd, std::uint64_t offset,
                                                     std::uint64_t length,
                                                     const onnxmap_open_options* options,
                                                     onnxmap_model** model, onnxmap_error** error) {
  Descriptor part{fd, offset};
  if (length != ONNXMAP_TO_THE_END) part.length = length;
  return open_input(options, model, error, [&] { return Result<Descriptor>(part); });
}

ONNXMAP_C_API onnxmap_status onnxmap_open_memory(onnxmap_memory memory,
                                                 const onnxmap_open_options* options,
                                                 onnxmap_model** model, onnxmap_error** error) {
  return open_input(options, model, error, [&] { return adopt(memory); });
}

ONNXMAP_C_API onnxmap_status onnxmap_open_source(onnxmap_byte_source source,
                                                 const onnxmap_open_options* options,
                                                 onnxmap_model** model, onnxmap_error** error) {
  return open_input(options, model, error, [&] { return adopt_source(source); });
}

ONNXMAP_C_API void onnxmap_close(onnxmap_model* model) { delete model; }

ONNXMAP_C_API onnxmap_view onnxmap_model_view(const onnxmap_model* model) {
  return model != nullptr ? to_c(model->document.view()) : onnxmap_view{};
}

ONNXMAP_C_API onnxmap_status onnxmap_model_damage(const onnxmap_model* model,
                                                  onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (model == nullptr) return missing_argument();
    if (const std::optional<Error> damage = model->document.damage()) return *damage;
    return {};
  });
}

}  // extern "C"

}  // namespace onnxmap::c

#include "c/source.hpp"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "onnxmap/escape.hpp"

namespace onnxmap::c {

namespace {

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

}  // namespace

Result<std::shared_ptr<ByteSource>> adopt_source(const onnxmap_byte_source& source) {
  Owner context;
  if (source.release != nullptr) context = std::shared_ptr<void>(source.context, source.release);
  ONNXMAP_TRY(require_no_reserved(source));
  if (source.read == nullptr) return Error(ErrorCode::invalid_argument, "the source has no read");
  return std::shared_ptr<ByteSource>(std::make_shared<CallbackSource>(source, std::move(context)));
}

}  // namespace onnxmap::c

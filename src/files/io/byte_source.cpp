#include "onnxmap/byte_source.hpp"

#include <algorithm>
#include <utility>

namespace onnxmap {

namespace {

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(Memory memory) noexcept : memory_(std::move(memory)) {}

  std::uint64_t size() const override { return memory_.bytes.size(); }
  bool is_thread_safe() const override { return true; }
  std::optional<Memory> map() override { return memory_; }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    std::uint64_t total = 0;
    for (const auto& [offset, into] : requests) {
      const Bytes rest = memory_.bytes.subspan(static_cast<std::size_t>(std::min(offset, size())));
      const std::size_t count = std::min(rest.size(), into.size());
      std::copy_n(rest.data(), count, into.data());
      total += count;
    }
    return total;
  }

 private:
  Memory memory_;
};

}  // namespace

ByteSource::~ByteSource() = default;

Result<std::shared_ptr<ByteSource>> ByteSource::open_data_file(std::string_view /*location*/) {
  return Error(
      ErrorCode::not_found,
      "the model's source opens no data files; give it open_data_file, or give a base folder");
}

std::shared_ptr<ByteSource> memory_source(Memory memory) {
  return std::make_shared<MemorySource>(std::move(memory));
}

}  // namespace onnxmap

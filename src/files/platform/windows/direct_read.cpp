#include "platform/direct_read.hpp"

// Windows does not tell what is cached, and direct reads lose by far where a file is. So every read
// goes through the cache.
namespace onnxmap::platform {

bool set_direct(const File& /*file*/, bool on) noexcept { return !on; }

Result<std::size_t> read_directly(const File& /*file*/, std::uint64_t /*offset*/,
                                  std::span<std::byte> /*into*/) {
  return Error(ErrorCode::unsupported, "direct reads are refused");
}

bool is_cached(Bytes /*part*/, const File& /*file*/, std::uint64_t /*offset*/) noexcept {
  return true;
}

std::shared_ptr<std::byte[]> allocate_for_direct_reads(std::size_t size) {
  return std::shared_ptr<std::byte[]>(new std::byte[size]);
}

}  // namespace onnxmap::platform

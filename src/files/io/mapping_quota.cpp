#include "io/mapping_quota.hpp"

#include <atomic>

#include "base/text.hpp"
#include "platform/mapping.hpp"

namespace onnxmap::io {

namespace {

std::atomic<std::size_t> tickets_held{0};
/// Zero until first needed. A local static's guard would stay locked in a child forked meanwhile.
std::atomic<std::size_t> default_cap{0};

}  // namespace

Result<Owner> take_mapping_ticket(std::optional<std::size_t> cap) {
  if (!cap && default_cap == 0) default_cap = platform::mapping_limit() / 2;
  const std::size_t most = cap.value_or(default_cap);
  const std::size_t held = ++tickets_held;
  Owner ticket(&tickets_held, [](const void* /*count*/) { --tickets_held; });
  if (held <= most) return ticket;
  return Error(ErrorCode::limit_exceeded,
               detail::concat("this process may map at most ", most,
                              " data files; raise the mapping limit (--max-mappings), or read the "
                              "files into memory (--no-map)"));
}

}  // namespace onnxmap::io

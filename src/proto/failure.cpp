#include "proto/failure.hpp"

#include <cstdio>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <system_error>

#include "base/text.hpp"
#include "onnxmap/proto/bridge.hpp"

namespace onnxmap::proto {

namespace {

thread_local std::optional<Error> latest_error;

}  // namespace

std::optional<Error> last_error() { return latest_error; }

std::string last_error_message() { return latest_error ? latest_error->message() : std::string(); }

bool detail::fail(const Error& error) noexcept {
  latest_error = error;
  return false;
}

Error detail::stream_error(int number, std::string_view attempt) {
  return {ErrorCode::io_error,
          onnxmap::detail::concat(attempt, ": ", std::generic_category().message(number))};
}

void detail::stop(const char* mistake) noexcept {
  std::fprintf(stderr, "onnxmap: %s\n", mistake);
  std::abort();
}

int detail::to_int(std::size_t size) noexcept {
  if (size > std::numeric_limits<int>::max()) stop("a size does not fit an int");
  return static_cast<int>(size);
}

void detail::stop_at_index(int index, int size) noexcept {
  std::fprintf(stderr, "onnxmap: index %d is outside a list of %d\n", index, size);
  std::abort();
}

}  // namespace onnxmap::proto

#include "print/output.hpp"

#include <algorithm>
#include <cerrno>
#include <ostream>
#include <string>
#include <system_error>

namespace onnxmap::printing {

void Output::fail(const Error& error) {
  if (!failure_) failure_ = error;
}

Result<void> Output::finish(std::optional<Error> damage) {
  if (damage) fail(*std::move(damage));
  drain(buffer_.size());
  if (failure_) return *failure_;
  return {};
}

void Output::drain(std::size_t size) {
  errno = 0;
  if (!failed() && !stream_.write(buffer_.data(), static_cast<std::streamsize>(size)).flush()) {
    const std::string cause =
        errno != 0 ? std::generic_category().message(errno) : "the stream has failed";
    fail({ErrorCode::io_error, "cannot write the output: " + cause});
  }
  std::copy(buffer_.begin() + size, buffer_.end(), buffer_.begin());
  buffer_.resize(buffer_.size() - size);
}

}  // namespace onnxmap::printing

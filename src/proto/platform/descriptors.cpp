#include "platform/descriptors.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <locale>

// The C runtime of Windows has the same calls, but ends the process over a negative descriptor.
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace onnxmap::platform {

int read_some(int descriptor, char* out, int most) noexcept {
  if (descriptor < 0) return -EBADF;
  for (;;) {
    const std::int64_t got = ::read(descriptor, out, static_cast<unsigned>(most));
    if (got >= 0) return static_cast<int>(got);
    if (errno != EINTR) return -errno;
  }
}

int write_all(int descriptor, const char* data, int size) noexcept {
  if (descriptor < 0) return EBADF;
  for (const char* const end = data + size; data != end;) {
    const std::int64_t put = ::write(descriptor, data, static_cast<unsigned>(end - data));
    if (put < 0 && errno == EINTR) continue;
    if (put <= 0) return put < 0 ? errno : EIO;
    data += put;
  }
  return 0;
}

int close_descriptor(int descriptor) noexcept {
  if (descriptor < 0) return EBADF;
  return ::close(descriptor) == 0 ? 0 : errno;
}

bool seek_to(int descriptor, std::uint64_t position) noexcept {
#ifdef _WIN32
  return ::_lseeki64(descriptor, static_cast<std::int64_t>(position), SEEK_SET) >= 0;
#else
  return ::lseek(descriptor, static_cast<off_t>(position), SEEK_SET) >= 0;
#endif
}

// On Windows, a stream does not tell whether it is in text mode, where it changes what it reads.
#if defined(__GLIBCXX__) && !defined(ONNXMAP_PORTABLE) && !defined(_WIN32)

int descriptor_of(std::streambuf& buffer) {
  struct Opened : std::filebuf {
    static int descriptor(std::filebuf& file) { return (file.*&Opened::_M_file).fd(); }
  };
  // A derived buffer may change what it reads, and may lack RTTI, so compare the virtual tables.
  const std::filebuf plain;
  if (std::memcmp(static_cast<const void*>(&buffer), static_cast<const void*>(&plain),
                  sizeof(void*)) != 0) {
    return -1;
  }
  auto& file = static_cast<std::filebuf&>(buffer);
  using Conversion = std::codecvt<char, char, std::mbstate_t>;
  const bool as_stored = std::use_facet<Conversion>(file.getloc()).always_noconv();
  return file.is_open() && as_stored ? Opened::descriptor(file) : -1;
}

#else

int descriptor_of(std::streambuf& /*buffer*/) { return -1; }

#endif

}  // namespace onnxmap::platform

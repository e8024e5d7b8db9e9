#include "platform/overwrite_guard.hpp"

#if defined(__linux__) && !defined(ONNXMAP_PORTABLE)

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <span>
#include <string>
#include <tuple>

#include "platform/posix/pages.hpp"

namespace onnxmap::platform {

namespace {

std::string path_through_proc(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// A read lease: the kernel holds a writer's `open` back, and signals the lease's own thread.
class Lease final : public OverwriteGuard {
 public:
  /// A lease belongs to an open file, so it gets one that the caller does not share.
  Lease(int descriptor, Bytes mapped)
      : mapped_(mapped),
        descriptor_(::open(path_through_proc(descriptor).c_str(), O_RDONLY | O_CLOEXEC)) {
    ++living;
    ::sem_init(&answered_, 0, 0);
  }

  ~Lease() override {
    // A forked child has neither the thread nor a say in the lease.
    if (has_thread_ && ::getpid() == process_) {
      ending_ = true;
      ::pthread_kill(thread_, notice);
      ::pthread_join(thread_, nullptr);
    }
    if (descriptor_ >= 0) ::close(descriptor_);
    ::sem_destroy(&answered_);
    --living;
  }

  bool take() {
    if (descriptor_ < 0 || living > most_living) return false;
    // The thread inherits this mask, so none of the program's handlers ever runs on it.
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    has_thread_ = ::pthread_create(&thread_, nullptr, watch, this) == 0;
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    while (has_thread_ && ::sem_wait(&answered_) != 0 && errno == EINTR) {
    }
    return granted_;
  }

 private:
  /// Sent to the one thread alone. By default it is ignored, so a stray one does no harm.
  static constexpr int notice = SIGURG;
  /// Each costs a thread and a descriptor.
  static constexpr int most_living = 64;
  static inline std::atomic<int> living{0};

  static void* watch(void* lease) noexcept {
    static_cast<Lease*>(lease)->hold();
    return nullptr;
  }

  void hold() noexcept {
    const f_owner_ex self{F_OWNER_TID, static_cast<pid_t>(::syscall(SYS_gettid))};
    granted_ = ::fcntl(descriptor_, F_SETOWN_EX, &self) == 0 &&
               ::fcntl(descriptor_, F_SETSIG, notice) == 0 &&
               ::fcntl(descriptor_, F_SETLEASE, F_RDLCK) == 0;
    const Stamp before = stamp();
    ::sem_post(&answered_);
    if (!granted_) return;

    sigset_t awaited;
    ::sigemptyset(&awaited);
    ::sigaddset(&awaited, notice);
    while (!ending_ && ::fcntl(descriptor_, F_GETLEASE) == F_RDLCK)
      ::sigwaitinfo(&awaited, nullptr);
    const bool is_whole = ending_ || copy_in_place();
    // The kernel ends a lease after `fs.lease-break-time`, even that of a stopped process.
    const bool was_held = ::fcntl(descriptor_, F_SETLEASE, F_UNLCK) == 0;
    if (ending_ || (is_whole && (was_held || stamp() == before))) return;
    // The weights are lost, and a fault is better than another model's values.
    ::mprotect(pages().data(), pages().size(), PROT_NONE);
  }

  using Stamp = std::tuple<off_t, time_t, long>;

  Stamp stamp() const noexcept {
    struct stat status{};
    ::fstat(descriptor_, &status);
    return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  }

  std::span<std::byte> pages() const noexcept { return from_its_page(mapped_); }

  /// Readers on other threads see the same bytes throughout. The copy is shared memory, since
  /// giving back the pages of private memory, as is done after reading weights, would zero them.
  bool copy_in_place() const noexcept {
    void* const start = pages().data();
    const std::size_t size = pages().size();
    void* const copy =
        ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) return false;
    ::madvise(start, size, MADV_SEQUENTIAL);
    std::memcpy(copy, start, size);
    ::mprotect(copy, size, PROT_READ);
    if (::mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED) return true;
    ::munmap(copy, size);
    return false;
  }

  Bytes mapped_;
  int descriptor_;
  pid_t process_ = ::getpid();
  pthread_t thread_{};
  sem_t answered_{};
  bool has_thread_ = false;
  bool granted_ = false;
  std::atomic<bool> ending_{false};
};

}  // namespace

std::unique_ptr<OverwriteGuard> OverwriteGuard::start(int descriptor, Bytes mapped) {
  auto lease = std::make_unique<Lease>(descriptor, mapped);
  if (!lease->take()) return nullptr;
  return lease;
}

bool is_out_of_reach(int descriptor) {
  const std::string path = path_through_proc(descriptor);
  if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0) return false;
  return errno == EACCES || errno == EROFS;
}

}  // namespace onnxmap::platform

#else

namespace onnxmap::platform {

std::unique_ptr<OverwriteGuard> OverwriteGuard::start(int /*descriptor*/, Bytes /*mapped*/) {
  return nullptr;
}

bool is_out_of_reach(int /*descriptor*/) { return false; }

}  // namespace onnxmap::platform

#endif

#include "platform/guarded_mapping.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <ctime>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "platform/mapping.hpp"
#include "platform/posix/flavor.hpp"
#include "platform/posix/lease.hpp"
#include "platform/posix/pages.hpp"
#include "platform/posix/rescue.hpp"
#include "platform/posix/shared_signal.hpp"

namespace onnxmap::platform {

namespace {

class LeasedMapping;

/// All the mappings of the process, and the lock on them and on their leases.
///
/// The thread that a lease's signal interrupts may hold this lock, or one that its holder waits
/// for. So the handler never waits: it leaves a note, which whoever unlocks acts on.
class MappingRegistry {
 public:
  void lock() noexcept {
    for (const timespec pause{0, 20'000}; !try_lock();) ::nanosleep(&pause, nullptr);
  }
  void unlock() noexcept;
  bool is_locked_by_this_thread() const noexcept { return holder_ == ::pthread_self(); }

  void note_a_writer() noexcept {
    writer_noted_ = true;
    if (try_lock()) unlock();
  }

  /// Never freed, since other threads and static destructors may still use it.
  std::list<LeasedMapping*>* all = nullptr;
  std::size_t private_mappings = 0;

 private:
  bool try_lock() noexcept {
    pthread_t nobody{};
    return holder_.compare_exchange_strong(nobody, ::pthread_self());
  }

  std::atomic<pthread_t> holder_{};
  std::atomic<bool> writer_noted_{false};
};

constinit MappingRegistry registry;

void on_lease_signal(int number, siginfo_t* about, void* context);
void on_lost_page(int number, siginfo_t* about, void* context);
constinit SharedSignal lease_notices(lease_signal, on_lease_signal);
constinit SharedSignal lost_pages(SIGBUS, on_lost_page);
std::atomic<unsigned> lease_notices_heard{0};

/// Needs the lock.
bool would_hear_a_writer() noexcept {
  if (lease_notices.is_blocked_on_this_thread()) return false;
  if (lease_notices.install()) return true;
  // The later handler may pass the signal on, as another copy of this library does.
  const unsigned before = lease_notices_heard;
  return ::raise(lease_signal) == 0 && lease_notices_heard != before;
}

/// Never goes back, and takes a few nanoseconds to read.
Moment steady_tick() noexcept {
  timespec now{};
#ifdef ONNXMAP_LINUX
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
#else
  ::clock_gettime(CLOCK_MONOTONIC, &now);
#endif
  return now.tv_sec * one_second + now.tv_nsec;
}

/// A plug-in that holds this library may be unloaded.
[[gnu::destructor]] void remove_handlers() noexcept {
  lease_notices.remove();
  lost_pages.remove();
}

class LeasedMapping final : public GuardedMapping,
                            public std::enable_shared_from_this<LeasedMapping> {
 public:
  LeasedMapping(const OpenFile& file, Memory mapped, std::uint64_t offset)
      : pages_(std::move(mapped.owner)), range_{mapped.bytes, offset}, file_(file, std::nullopt) {}

  ~LeasedMapping() override {
    const std::scoped_lock lock(registry);
    if (entry_) registry.all->erase(*entry_);
    const std::optional<File> own = file_.give_up_descriptor();
    if (own && state_ == State::held && holder_ == ::getpid()) end_lease(own->descriptor());
  }

  /// False if a writer came before the lease did.
  bool start(const OpenFile& file) {
    {
      const std::scoped_lock lock(registry);
      entry_ = registry.all->insert(registry.all->end(), this);
      // A memfd has no name, and the kernel does not count the descriptor that made it as a writer.
      const bool may_lease = is_guard_enabled() && file.status.hard_links != 0 &&
                             WatchedFile::may_keep_a_descriptor() && would_hear_a_writer();
      const Opened opened = file.path.empty() ? Opened::for_others_too : Opened::for_this_mapping;
      if (auto lease = may_lease ? take_lease(file.descriptor, opened) : std::nullopt) {
        hold(*std::move(lease));
        return !file_.has_changed();
      }
      file_.keep(WatchedFile::spare_descriptor(file));
      only_watch();
    }
    file_.settle();
    return true;
  }

  Bytes bytes() const noexcept override { return range_.bytes; }

  bool is_guarded() noexcept override {
    // The signal may never have come: a host can block it, and a stopped process hears nothing.
    if (state_ == State::held && !is_recent(confirmed_at_)) {
      const std::scoped_lock lock(registry);
      answer_any_writer();
    }
    return seems_guarded();
  }

  bool has_changed() noexcept override {
    return !is_guarded() && (state_ == State::lost || file_.has_changed());
  }

  Result<Memory> map_privately(Bytes part) override {
    const auto made = std::make_shared<PrivateMapping>(shared_from_this());
    const std::uint64_t offset =
        range_.offset + static_cast<std::uint64_t>(part.data() - range_.bytes.data());
    const std::size_t most = mapping_limit() / 4;
    const std::scoped_lock lock(registry);
    if (registry.private_mappings >= most) {
      return Error(ErrorCode::limit_exceeded, "the process has no mapping to spare");
    }
    ONNXMAP_TRY_SET(made->memory, file_.with_descriptor([&](int descriptor) {
      const auto unleased = state_ == State::held ? open_anew(descriptor) : std::nullopt;
      return map_file(unleased ? unleased->descriptor() : descriptor, offset, part.size(),
                      MapAs::copy_on_write);
    }));
    made->entry = private_ranges_.insert(private_ranges_.end(), {made->memory.bytes, offset});
    ++registry.private_mappings;
    return Memory{made->memory.bytes, made};
  }

  // The rest need the lock, and may run in a signal handler.

  void answer_any_writer() noexcept {
    if (state_ != State::held) return;
    const Moment now = steady_tick();
    const int leased = file_.descriptor();
    if (leased < 0 || holder_ != ::getpid()) return only_watch();
    if (is_lease_undisturbed(leased)) return confirmed_at_.store(now);

    std::optional<File> copy = copy_to_an_unnamed_file(leased, range_);
    bool is_whole = move_mapping(range_, MapAs::read_only, copy);
    for (const MappedRange& each : private_ranges_) {
      is_whole =
          is_whole && holds_all_pages(leased) && move_mapping(each, MapAs::copy_on_write, copy);
    }
    // No other values may pass for the model's, so those that are lost raise a fault.
    if (!is_whole) revoke(leased);
    if (!end_lease(leased) && is_whole && file_.has_changed()) revoke(leased);
    if (state_ == State::lost) return;
    file_.follow(std::move(copy));
    state_ = State::moved;
  }

  /// The child's lease is taken beforehand, so that no writer slips in before it runs.
  void prepare_to_fork() noexcept {
    if (state_ != State::held) return;
    childs_lease_ = take_lease(file_.descriptor(), Opened::for_others_too);
    if (!childs_lease_) answer_any_writer();
  }

  void resume_in_parent() noexcept { childs_lease_.reset(); }

  void resume_in_child() noexcept {
    if (state_ != State::held) return;
    if (std::optional<File> lease = std::exchange(childs_lease_, std::nullopt)) {
      claim_lease(lease->descriptor());
      hold(*std::move(lease));
      return answer_any_writer();
    }
    file_.keep(std::nullopt);
    only_watch();
  }

  /// Whether the address is in a page that this mapping's file has lost, and now reads as zero.
  bool fill_with_zeros_from(const std::byte* address) noexcept {
    const std::byte* const end = range_.bytes.data() + range_.bytes.size();
    if (std::less()(address, from_its_page(range_.bytes).data()) || !std::less()(address, end)) {
      return false;
    }
    if (state_ != State::lost && (state_ != State::watched || !file_.has_changed())) return false;
    return put_zeros_over({address, end});
  }

 private:
  struct PrivateMapping {
    explicit PrivateMapping(std::shared_ptr<LeasedMapping> of) noexcept : whole(std::move(of)) {}
    PrivateMapping(const PrivateMapping&) = delete;
    PrivateMapping& operator=(const PrivateMapping&) = delete;
    ~PrivateMapping() {
      if (!entry) return;
      const std::scoped_lock lock(registry);
      whole->private_ranges_.erase(*entry);
      --registry.private_mappings;
    }

    std::shared_ptr<LeasedMapping> whole;
    Memory memory;
    std::optional<std::list<MappedRange>::iterator> entry;
  };

  /// The kernel holds a writer back for a second at the least.
  static bool is_recent(Moment moment) noexcept { return steady_tick() - moment < one_second / 2; }

  void hold(File lease) noexcept {
    file_.keep(std::move(lease));
    holder_ = ::getpid();
    confirmed_at_ = steady_tick();
    state_ = State::held;
  }

  void only_watch() noexcept {
    if (is_guard_enabled()) lost_pages.install();
    state_ = State::watched;
  }

  /// A writer whom the kernel has let in may have truncated the file.
  bool holds_all_pages(int leased) const noexcept {
    return status_of(leased).value_or(FileStatus()).size >= range_.offset + range_.bytes.size();
  }

  void revoke(int leased) noexcept {
    lost_pages.install();
    state_ = State::lost;
    revoke_mapping(range_.bytes, leased);
    for (const MappedRange& each : private_ranges_) revoke_mapping(each.bytes, leased);
  }

  Owner pages_;
  MappedRange range_;
  WatchedFile file_;
  std::atomic<Moment> confirmed_at_{0};  ///< When the lease was last seen undisturbed.
  pid_t holder_ = 0;
  std::optional<File> childs_lease_;
  std::list<MappedRange> private_ranges_;
  std::optional<std::list<LeasedMapping*>::iterator> entry_;
};

void for_each_mapping(void (LeasedMapping::*act)() noexcept) noexcept {
  for (LeasedMapping* const each : *registry.all) (each->*act)();
}

void MappingRegistry::unlock() noexcept {
  do {
    while (writer_noted_.exchange(false)) for_each_mapping(&LeasedMapping::answer_any_writer);
    holder_ = pthread_t{};
  } while (writer_noted_ && try_lock());
}

void on_lease_signal(int /*number*/, siginfo_t* about, void* context) {
  const int interrupted = errno;
  ++lease_notices_heard;
  registry.note_a_writer();
  errno = interrupted;
  lease_notices.pass_on(about, context);
}

bool recover_from_a_lost_page(const siginfo_t& about) noexcept {
  if (!CheckedRead::is_under_way() || registry.is_locked_by_this_thread()) return false;
  const std::scoped_lock lock(registry);
  return std::ranges::any_of(*registry.all, [&](LeasedMapping* each) {
    return each->fill_with_zeros_from(static_cast<const std::byte*>(about.si_addr));
  });
}

void on_lost_page(int number, siginfo_t* about, void* context) {
  const int interrupted = errno;
  const bool recovered = recover_from_a_lost_page(*about);
  errno = interrupted;
  if (recovered || lost_pages.pass_on(about, context)) return;
  (void)std::signal(number, SIG_DFL);
  (void)::raise(number);
}

void start_registry() {
  registry.all = new std::list<LeasedMapping*>();
  ::pthread_atfork(
      [] {
        registry.lock();
        for_each_mapping(&LeasedMapping::prepare_to_fork);
      },
      [] {
        for_each_mapping(&LeasedMapping::resume_in_parent);
        registry.unlock();
      },
      [] {
        for_each_mapping(&LeasedMapping::resume_in_child);
        registry.unlock();
      });
}

}  // namespace

Result<std::shared_ptr<GuardedMapping>> GuardedMapping::map(const OpenFile& file,
                                                            std::uint64_t offset,
                                                            std::size_t length) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  ::pthread_once(&once, start_registry);
  ONNXMAP_TRY_SET(Memory mapped, map_file(file.descriptor, offset, length, MapAs::read_only));
  const auto mapping = std::make_shared<LeasedMapping>(file, std::move(mapped), offset);
  if (!mapping->start(file)) return detail::changed_since_opening();
  return std::shared_ptr<GuardedMapping>(mapping);
}

}  // namespace onnxmap::platform

#pragma once

#include <pthread.h>

#include <csignal>

namespace onnxmap::platform {

/// A signal that the library handles, and that its host may handle too. Calls must not overlap.
class SharedSignal {
 public:
  using Handler = void (*)(int number, siginfo_t* about, void* context);

  constexpr SharedSignal(int number, Handler handler) noexcept
      : number_(number), handler_(handler) {}

  /// False if another handler has since taken its place. That one may pass signals on to ours, so
  /// taking the place back could make a circle.
  bool install() noexcept {
    struct sigaction now{};
    ::sigaction(number_, nullptr, &now);
    if (now.sa_sigaction == handler_) return true;
    if (was_installed_ && is_a_function(now)) return false;
    before_ = now;
    was_installed_ = true;
    struct sigaction ours{};
    ours.sa_sigaction = handler_;
    ours.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    return ::sigaction(number_, &ours, nullptr) == 0;
  }

  /// Puts back what was there before, unless another handler has taken the place.
  void remove() const noexcept {
    struct sigaction now{};
    if (was_installed_ && ::sigaction(number_, nullptr, &now) == 0 &&
        now.sa_sigaction == handler_) {
      ::sigaction(number_, &before_, nullptr);
    }
  }

  bool is_blocked_on_this_thread() const noexcept {
    sigset_t blocked;
    return ::pthread_sigmask(SIG_BLOCK, nullptr, &blocked) != 0 ||
           sigismember(&blocked, number_) == 1;
  }

  /// Calls the handler that was there before. False if there was none.
  bool pass_on(siginfo_t* about, void* context) const noexcept {
    if (!is_a_function(before_)) return false;
    (before_.sa_flags & SA_SIGINFO) != 0 ? before_.sa_sigaction(number_, about, context)
                                         : before_.sa_handler(number_);
    return true;
  }

 private:
  static bool is_a_function(const struct sigaction& action) noexcept {
    return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
  }

  int number_;
  Handler handler_;
  struct sigaction before_{};
  bool was_installed_ = false;
};

}  // namespace onnxmap::platform

#include "io/interruption.hpp"

#include <utility>

namespace onnxmap::io {

namespace {

thread_local const Interruption* innermost_interruption = nullptr;

}  // namespace

Interruption::Interruption(std::function<bool()> is_due) noexcept
    : is_due_(std::move(is_due)), outer_(std::exchange(innermost_interruption, this)) {}

Interruption::~Interruption() { innermost_interruption = outer_; }

bool Interruption::is_possible() noexcept { return innermost_interruption != nullptr; }

Result<void> Interruption::check() {
  if (!is_possible() || !innermost_interruption->is_due_()) return {};
  return Error(ErrorCode::cancelled, "it was interrupted");
}

}  // namespace onnxmap::io

#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"

namespace onnxmap {

namespace detail {
/// Prints why a `Result` lacks the side asked for, and aborts. Null stands for success.
[[noreturn]] ONNXMAP_API void abort_on_wrong_side(const Error* error) noexcept;
}  // namespace detail

/// A value or an `Error`, much like `std::expected`. Asking for the side that it lacks aborts.
///
/// A temporary gives its value by value, so `for (auto x : *call())` is safe, and has no `->` where
/// the value owns something, so `Model::open(path)->graph()` does not compile.
template <class T>
class [[nodiscard]] Result {
 public:
  using value_type = T;

  Result(const T& value) : value_(value) {}
  Result(T&& value) : value_(std::move(value)) {}
  Result(Error error) noexcept : error_(std::move(error)) {}

  Result(const Result& other)
    requires std::is_copy_constructible_v<T>
      : error_(other.error_) {
    if (!error_) std::construct_at(std::addressof(value_), other.value_);
  }
  Result(Result&& other) noexcept(std::is_nothrow_move_constructible_v<T>)
      : error_(std::move(other.error_)) {
    if (!error_) std::construct_at(std::addressof(value_), std::move(other.value_));
  }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, where `T` allows that
  Result& operator=(Result other) noexcept(std::is_nothrow_move_constructible_v<T> &&
                                           std::is_nothrow_move_assignable_v<T>) {
    if (!error_ && !other.error_) {
      value_ = std::move(other.value_);
    } else if (!error_) {
      value_.~T();
    } else if (!other.error_) {
      std::construct_at(std::addressof(value_), std::move(other.value_));
    }
    error_ = other.error_;
    return *this;
  }
  ~Result() {
    if (!error_) value_.~T();
  }

  bool has_value() const noexcept { return !error_; }
  explicit operator bool() const noexcept { return has_value(); }

  T& value() & noexcept { return *checked(*this); }
  const T& value() const& noexcept { return *checked(*this); }
  T value() && { return std::move(*checked(*this)); }
  T value() const&& { return *checked(*this); }

  T& operator*() & noexcept { return value(); }
  const T& operator*() const& noexcept { return value(); }
  T operator*() && { return std::move(value()); }
  T operator*() const&& { return value(); }

  T* operator->() & noexcept { return checked(*this); }
  const T* operator->() const& noexcept { return checked(*this); }
  void operator->() const&&
    requires(!std::is_trivially_destructible_v<T>)
  = delete;

  // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, where `T` allows that
  T value_or(T fallback) const& { return has_value() ? value() : std::move(fallback); }
  T value_or(T fallback) && { return has_value() ? std::move(value()) : std::move(fallback); }

  const Error& error() const& noexcept {
    if (!error_) detail::abort_on_wrong_side(nullptr);
    return *error_;
  }
  Error error() const&& noexcept { return error(); }

 private:
  template <class Self>
  static auto* checked(Self& self) noexcept {
    if (self.error_) detail::abort_on_wrong_side(&*self.error_);
    return std::addressof(self.value_);
  }

  // No `std::variant`, which takes several times as long to compile for each `T`.
  std::optional<Error> error_;
  union {
    T value_;  ///< Alive unless there is an error.
  };
};

/// Success, written `{}`, or an `Error`.
template <>
class [[nodiscard]] Result<void> {
 public:
  using value_type = void;

  Result() noexcept = default;
  Result(Error error) noexcept : error_(std::move(error)) {}

  bool has_value() const noexcept { return !error_.has_value(); }
  explicit operator bool() const noexcept { return has_value(); }

  void value() const noexcept {
    if (error_) detail::abort_on_wrong_side(&*error_);
  }

  const Error& error() const& noexcept {
    if (!error_) detail::abort_on_wrong_side(nullptr);
    return *error_;
  }
  Error error() const&& noexcept { return error(); }

 private:
  std::optional<Error> error_;
};

}  // namespace onnxmap

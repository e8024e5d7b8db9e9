#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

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

  Result(const T& value) : state_(std::in_place_index<0>, value) {}
  Result(T&& value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) noexcept : state_(std::in_place_index<1>, std::move(error)) {}

  bool has_value() const noexcept { return state_.index() == 0; }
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
    const Error* error = std::get_if<1>(&state_);
    if (error == nullptr) detail::abort_on_wrong_side(nullptr);
    return *error;
  }
  Error error() const&& noexcept { return error(); }

 private:
  template <class Self>
  static auto* checked(Self& self) noexcept {
    auto* value = std::get_if<0>(&self.state_);
    if (value == nullptr) detail::abort_on_wrong_side(std::get_if<1>(&self.state_));
    return value;
  }

  std::variant<T, Error> state_;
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

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "cpu/compiler.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::checking {

using detail::concat;
using detail::quote;

/// A message that exists, or one of its fields.
struct Site {
  View message;
  std::string_view field{};
  std::optional<std::size_t> index{};
};

/// Turns broken rules into findings. A message may quote only the text of the part at fault, never
/// that of a parent, which a file could make long once and have repeated without end.
class Reporter {
 public:
  explicit Reporter(const std::function<void(const Finding&)>& handle) : handle_(&handle) {}

  ONNXMAP_COLD void add(Severity severity, FindingCode code, const Site& site, std::string message);
  void error(FindingCode code, const Site& site, std::string message) {
    add(Severity::error, code, site, std::move(message));
  }
  void warning(FindingCode code, const Site& site, std::string message) {
    add(Severity::warning, code, site, std::move(message));
  }
  void repeated(const Site& site, std::string_view what, std::string_view name,
                Severity severity = Severity::error) {
    add(severity, FindingCode::duplicate_name, site,
        concat("another ", what, " is named ", quote(name)));
  }

  /// Reports the failure of one of a tensor's own calls, and gives false.
  bool fail(const Error& error);
  template <class T>
  bool passes(const Result<T>& result) {
    return result || fail(result.error());
  }
  void damage(const Error& error);
  bool saw_damage() const noexcept { return saw_damage_; }

  /// While this is set, all but damage is a warning: for parts that ONNX's checker passes over.
  void set_lenient(bool lenient) noexcept { lenient_ = lenient; }

 private:
  const std::function<void(const Finding&)>* handle_;
  View last_message_;
  std::string last_path_;
  bool lenient_ = false;
  bool saw_damage_ = false;
};

}  // namespace onnxmap::checking

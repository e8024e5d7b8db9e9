#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <variant>

#include "onnxmap/bytes.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap {

/// What a field is given: a number, text or a message. An enum takes its enumerator, its number or
/// its name. A message takes its serialized bytes, or a view from any document, which is written
/// without edits.
struct FieldValue {
  template <class T>
    requires std::is_enum_v<T> || std::is_integral_v<T>
  FieldValue(T number) noexcept
      : held(static_cast<std::conditional_t<std::is_unsigned_v<T>, std::uint64_t, std::int64_t>>(
            number)) {}
  FieldValue(std::floating_point auto number) noexcept : held(static_cast<double>(number)) {}
  template <class T>
    requires std::is_convertible_v<const T&, std::string_view>
  FieldValue(const T& text) noexcept : held(std::string_view(text)) {}
  FieldValue(const View& message) noexcept : held(message) {}

  std::variant<std::int64_t, std::uint64_t, double, std::string_view, View> held;
};

struct WriteOptions {
  /// Writes this message alone, instead of the root.
  std::optional<View> part{};
  Progress progress{};
};

/// Records edits against a document's views, and writes the result. Views go on reading the
/// original. What was not edited is copied as it lies, so with no edits the bytes are the same.
///
/// Edits apply in the order given, and a refused one changes nothing. One below a message that is
/// dropped or replaced has no effect on the whole. A damaged document is never written.
class ONNXMAP_API Rewriter {
 public:
  /// Keeps the document alive.
  explicit Rewriter(const Document& document);
  Rewriter(Rewriter&& other) noexcept;
  Rewriter& operator=(Rewriter&& other) noexcept;
  ~Rewriter();

  /// Replaces every occurrence of a singular field, and the other members of its oneof.
  Result<void> set(const View& message, std::string_view field, const FieldValue& value);
  /// Removes every occurrence of a field, and whatever was set or appended so far.
  Result<void> clear(const View& message, std::string_view field);
  /// Adds an element at the end of a list.
  Result<void> append(const View& message, std::string_view field, const FieldValue& value);
  /// Adds an element before the one at `index`, or for the list's size, after its last. Indexes are
  /// those of the original list, whatever has been inserted or dropped. Refused once it is cleared.
  Result<void> insert(const View& message, std::string_view field, std::size_t index,
                      const FieldValue& value);
  /// Puts an element in place of the one at `index`, which is counted in the same way.
  Result<void> replace(const View& message, std::string_view field, std::size_t index,
                       const FieldValue& value);
  /// Removes a message from the list or field that holds it.
  Result<void> drop(const View& message);

  /// Makes these bytes the tensor's `raw_data`, in place of any other storage. They are not copied.
  Result<void> set_data(const TensorView& tensor, Memory data);
  /// The same, with a new type and shape.
  Result<void> set_data(const TensorView& tensor, Memory data, DataType type,
                        std::span<const std::int64_t> dims);

  /// How many bytes the calls below write. It reads no payload.
  Result<std::uint64_t> size(const WriteOptions& options = {}) const;
  /// Replaces the file whole, or leaves it as it was. It may be the document's own file, but not
  /// one that any model in its folder or above it keeps data in. From another folder, each location
  /// that was not edited must lead to the same file as before, or to a copy.
  Result<void> save(const std::filesystem::path& path, const WriteOptions& options = {}) const;
  Result<void> write(std::ostream& out, const WriteOptions& options = {}) const;
  /// `out` must be exactly `size()` long.
  Result<void> write(std::span<std::byte> out, const WriteOptions& options = {}) const;

 private:
  struct State;
  std::unique_ptr<State> edits_;
};

}  // namespace onnxmap

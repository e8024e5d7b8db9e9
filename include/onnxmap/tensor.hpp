#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/bytes.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/element.hpp"
#include "onnxmap/elements.hpp"
#include "onnxmap/entry.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap {

/// `TensorProto.DataLocation`.
enum class DataLocation : std::int32_t { in_model = 0, external = 1 };

/// Where a tensor's values are taken from.
enum class Storage : std::uint8_t {
  raw,       ///< `raw_data`, if it is present, even empty.
  typed,     ///< `float_data`, `int32_data` or whichever list suits the type.
  external,  ///< A data file, if `data_location` says so, whatever else is present.
};

/// A tensor's `external_data` entries, parsed.
struct ExternalData {
  std::string_view location{""};  ///< The model's own text, unchecked.
  std::uint64_t offset = 0;
  std::uint64_t length = 0;       ///< From the shape, where the entry is absent or zero.
  std::string_view checksum{""};  ///< The SHA-1 of the whole data file, or nothing.
};

/// Where some bytes lie on disk, for `pread` or DMA.
struct FileRange {
  /// Absolute, and valid while the model lives. Empty for a `Descriptor` or a `ByteSource`.
  std::string_view path{""};
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

/// Marks a tensor as one chunk of a larger one: elements [begin, end) of the flattened whole.
class SegmentView : public detail::TypedView<MessageType::segment> {
 public:
  using TypedView::TypedView;

  std::int64_t begin() const noexcept { return get<std::int64_t>("begin"); }
  bool has_begin() const noexcept { return has("begin"); }

  std::int64_t end() const noexcept { return get<std::int64_t>("end"); }
  bool has_end() const noexcept { return has("end"); }
};

/// A tensor. The accessors give the fields as written; the calls after them give its values,
/// however and wherever those are stored.
///
/// In a model that is read by ranges, `raw_data()` and the lists of numbers read a large payload on
/// first use, and the model then holds it. They cannot give an error, so a read that fails aborts,
/// as `Result::value` does. The calls that copy give the error, and hold nothing.
class TensorView : public detail::TypedView<MessageType::tensor> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  /// With none, the tensor has one element.
  List<std::int64_t> dims() const noexcept { return list<std::int64_t>("dims"); }
  std::int64_t dims(std::size_t i) const noexcept { return dims()[i]; }
  std::size_t dims_size() const noexcept { return dims().size(); }

  DataType data_type() const noexcept { return get<DataType>("data_type"); }
  bool has_data_type() const noexcept { return has("data_type"); }

  SegmentView segment() const noexcept { return get<SegmentView>("segment"); }
  bool has_segment() const noexcept { return has("segment"); }

  std::string_view raw_data() const noexcept { return payload("raw_data"); }
  bool has_raw_data() const noexcept { return has("raw_data"); }

  List<float> float_data() const noexcept { return list<float>("float_data"); }
  float float_data(std::size_t i) const noexcept { return float_data()[i]; }
  std::size_t float_data_size() const noexcept { return float_data().size(); }

  List<std::int32_t> int32_data() const noexcept { return list<std::int32_t>("int32_data"); }
  std::int32_t int32_data(std::size_t i) const noexcept { return int32_data()[i]; }
  std::size_t int32_data_size() const noexcept { return int32_data().size(); }

  List<std::string_view> string_data() const noexcept {
    return list<std::string_view>("string_data");
  }
  std::string_view string_data(std::size_t i) const noexcept { return string_data()[i]; }
  std::size_t string_data_size() const noexcept { return string_data().size(); }

  List<std::int64_t> int64_data() const noexcept { return list<std::int64_t>("int64_data"); }
  std::int64_t int64_data(std::size_t i) const noexcept { return int64_data()[i]; }
  std::size_t int64_data_size() const noexcept { return int64_data().size(); }

  List<double> double_data() const noexcept { return list<double>("double_data"); }
  double double_data(std::size_t i) const noexcept { return double_data()[i]; }
  std::size_t double_data_size() const noexcept { return double_data().size(); }

  List<std::uint64_t> uint64_data() const noexcept { return list<std::uint64_t>("uint64_data"); }
  std::uint64_t uint64_data(std::size_t i) const noexcept { return uint64_data()[i]; }
  std::size_t uint64_data_size() const noexcept { return uint64_data().size(); }

  DataLocation data_location() const noexcept { return get<DataLocation>("data_location"); }
  bool has_data_location() const noexcept { return has("data_location"); }

  List<StringStringEntryView> external_data() const noexcept {
    return list<StringStringEntryView>("external_data");
  }
  StringStringEntryView external_data(std::size_t i) const noexcept { return external_data()[i]; }
  std::size_t external_data_size() const noexcept { return external_data().size(); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  List<StringStringEntryView> metadata_props() const noexcept {
    return list<StringStringEntryView>("metadata_props");
  }
  StringStringEntryView metadata_props(std::size_t i) const noexcept { return metadata_props()[i]; }
  std::size_t metadata_props_size() const noexcept { return metadata_props().size(); }

  // Facts. None of these opens a data file.

  ONNXMAP_API Storage storage() const noexcept;
  /// The product of `dims`; for a chunk, the length of its segment.
  ONNXMAP_API Result<std::uint64_t> element_count() const;
  /// The size of those elements in `raw_data` layout. Strings have none.
  ONNXMAP_API Result<std::uint64_t> byte_size() const;
  ONNXMAP_API Result<ExternalData> external() const;

  // In place. These fail with `not_in_place` where the elements need decoding, or are read by
  // ranges. A data file is mapped on first use, and stays mapped while the model lives.

  /// The elements in `raw_data` layout: row-major, little-endian, sub-byte kinds packed.
  ONNXMAP_API Result<Bytes> bytes() const;
  /// Safe at any alignment and byte order. `T` must be the tensor's own type.
  template <Element T>
  Result<Elements<T>> elements() const;
  /// Fails if the elements are misaligned, as most inline ones are, or need their bytes swapped.
  template <AddressableElement T>
  Result<std::span<const T>> span() const;
  /// `string_data`, checked against the type and shape.
  ONNXMAP_API Result<List<std::string_view>> strings() const;
  /// Reads no data, and works for a tensor that is read by ranges too. Fails with `unsupported` if
  /// the bytes came from the caller's memory or a resolver.
  ONNXMAP_API Result<FileRange> file_range() const;
  /// Keeps `bytes()` valid after the model is gone. Null where the caller only lent the memory.
  ONNXMAP_API Result<Owner> owner() const;

  // Copying, from any storage form. `out` must be exactly as long as the result.

  /// Writes the elements in `raw_data` layout.
  ONNXMAP_API Result<void> copy_bytes(std::span<std::byte> out) const;
  /// The same, except that each sub-byte element gets a byte of its own, with its bit pattern in
  /// the low bits, as ml_dtypes holds it.
  ONNXMAP_API Result<void> unpack_bytes(std::span<std::byte> out) const;
  /// Converts any real type to `float` or `double`, rounding to nearest, and bool or an integer
  /// type to any integer type that holds all its values.
  template <ConversionTarget T>
  Result<void> convert(std::span<T> out) const {
    return convert_to(data_type_of<T>, std::as_writable_bytes(out));
  }

  // Residency. These act on the library's own mappings alone, and never change what is read.

  /// Starts reading the data from disk, without waiting.
  ONNXMAP_API Result<void> prefetch() const;
  /// Takes the data's pages out of this process. They come back when next touched.
  ONNXMAP_API Result<void> release() const;

 private:
  ONNXMAP_API Result<Bytes> bytes_of_type(DataType wanted) const;
  ONNXMAP_API Result<Bytes> native_bytes_of_type(DataType wanted, std::size_t alignment) const;
  ONNXMAP_API Result<void> convert_to(DataType target, std::span<std::byte> out) const;
};

template <Element T>
Result<Elements<T>> TensorView::elements() const {
  const Result<Bytes> data = bytes_of_type(data_type_of<T>);
  if (!data) return data.error();
  const Result<std::uint64_t> count = element_count();
  if (!count) return count.error();
  return Elements<T>(*data, *count);
}

template <AddressableElement T>
Result<std::span<const T>> TensorView::span() const {
  const Result<Bytes> data = native_bytes_of_type(data_type_of<T>, alignof(T));
  if (!data) return data.error();
  return std::span(reinterpret_cast<const T*>(data->data()), data->size() / sizeof(T));
}

}  // namespace onnxmap

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cpu/compiler.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/entry_decoder.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"
#include "wire/packed.hpp"

namespace onnxmap::detail {

/// The encoded entries of a tensor's typed list: each packed run, and each single number.
class TypedRuns {
 public:
  TypedRuns(const TensorView& tensor, const schema::ElementSpec& spec) noexcept;

  struct Run {
    Bytes held;  ///< Empty if it was left in the file.
    std::uint64_t size = 0;
  };

  /// Whole entries, valid until the next call. A run that was left in the file comes in pieces.
  /// Empty only after the last, or after a failure.
  Bytes next();
  /// Instead of `next`, without reading. Its size is zero only after the last.
  Run next_unread() noexcept;
  /// Of a read.
  const std::optional<Error>& failure() const noexcept { return failure_; }
  /// Where the record of the latest run starts.
  const std::byte* record() const noexcept { return record_; }

 private:
  explicit TypedRuns(const ListSite& list) noexcept;

  Bytes next_piece();

  const Source* source_;
  Records records_;
  const FieldSpec* field_;
  std::uint64_t records_left_;
  const std::byte* record_ = nullptr;
  Range unread_;
  std::vector<std::byte> piece_;
  std::optional<Error> failure_;
};

inline std::uint64_t entries_needed(const Layout& layout) noexcept {
  const unsigned entry_bits = layout.spec->entry_bits;
  return entry_bits < 8 ? layout.count : layout.size / (entry_bits / 8);
}

/// How many entries the list that holds this type has. Damage is noted in the source.
Result<std::uint64_t> count_entries(const TensorView& tensor, const schema::ElementSpec& spec);

/// Why a typed list does not give the layout: damage, which is noted in the source, or its length.
ONNXMAP_COLD Error explain_typed_field(const TensorView& tensor, const Layout& layout);

/// Decodes a tensor's typed list in one pass, a stretch at a time.
class TypedReader {
 public:
  TypedReader(const TensorView& tensor, const Layout& layout) noexcept;

  /// Fills `out`, which ends between two elements or at the end of the tensor. The read that
  /// reaches the end also checks that no entry is left.
  Result<void> read(std::span<std::byte> out);
  /// How far into the model decoding has come. Null before the first read. It means nothing
  /// in a model that is read by ranges.
  const std::byte* position() const noexcept { return run_.data(); }

 private:
  bool fill(std::span<std::byte> out);

  TensorView tensor_;
  Layout layout_;
  TypedRuns runs_;
  EntryDecoder decoder_;
  Bytes run_;
  std::uint64_t bytes_left_;
};

}  // namespace onnxmap::detail

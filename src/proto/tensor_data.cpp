#include "onnxmap/proto/tensor_data.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/try.hpp"
#include "io/fork_safe.hpp"
#include "onnxmap/proto/bridge.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "proto/access.hpp"
#include "proto/failure.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"

// A tensor's data, by the core's rules: the tensor is serialized, without its weights if they need
// no decoding, and read as a view.
namespace onnxmap::proto {

namespace detail {
namespace {

using onnxmap::detail::DataFile;

/// The model that the tensor came from, if it had external data then.
const Document* model_of(const TensorProto& tensor) noexcept {
  Deferred* const origin = Access::origin(tensor);
  return origin != nullptr ? &Payload::of(*origin).owner()->document() : nullptr;
}

Result<const DataFile*> data_file_of(const Document& model, std::string_view location) {
  return onnxmap::detail::data_file(onnxmap::detail::input_of(model), location);
}

using SharedFile = std::shared_ptr<const DataFile>;

struct Mappings {
  onnxmap::io::ForkSafeMutex mutex;
  onnxmap::io::PerProcess<std::map<std::string, std::weak_ptr<const DataFile>>> by_path;
};

bool is_untouched(const DataFile& mapped, const platform::FileStatus& now) {
  return mapped.file && mapped.file->is_untouched(now);
}

/// An earlier mapping of the same file, if that is still in use and the file is untouched. Without
/// this, each tensor that is given a folder would keep a mapping of its whole data file.
SharedFile earliest_mapping(const SharedFile& fresh) {
  const auto& file = fresh->file;
  if (!file) return fresh;
  const platform::FileStatus now = file->status();
  // It is never destroyed, since other threads and static destructors may still call.
  static Mappings& mappings = *new Mappings();
  const std::scoped_lock lock(mappings.mutex);
  auto& by_path = mappings.by_path.get();
  const auto [entry, is_new] = by_path.try_emplace(fresh->path);
  SharedFile earlier = entry->second.lock();
  if (earlier && is_untouched(*earlier, now)) return earlier;
  entry->second = fresh;
  if (is_new && std::has_single_bit(by_path.size())) {
    std::erase_if(by_path, [](const auto& each) { return each.second.expired(); });
  }
  return fresh;
}

/// Finds data files as `opener` does, and shares their mappings.
ExternalOptions data_files_of(const Document& opener, bool serves_one_tensor) {
  return {.resolver = [opener, serves_one_tensor](std::string_view location) -> Result<Memory> {
    ONNXMAP_TRY_SET(const DataFile* found, data_file_of(opener, location));
    SharedFile file = found->shared_from_this();
    if (serves_one_tensor) file = earliest_mapping(file);
    return Memory{file->content.region().bytes(), file};
  }};
}

/// Offsets into the serialized copy would mean nothing to the caller.
Error without_place(const Error& error) { return {error.code(), error.reason()}; }

Result<TensorDocument> open_serialized(const TensorProto& tensor, ExternalOptions external) {
  const auto bytes = std::make_shared<const std::string>(tensor.SerializeAsString());
  return TensorDocument::open(Memory{std::as_bytes(std::span(*bytes)), bytes},
                              {.external = std::move(external)});
}

TensorProto description_of(const TensorProto& tensor) {
  TensorProto description;
  description.set_name(tensor.name());
  description.set_data_type(tensor.data_type());
  description.set_data_location(tensor.data_location());
  *description.mutable_dims() = tensor.dims();
  *description.mutable_external_data() = tensor.external_data();
  if (tensor.has_segment()) *description.mutable_segment() = tensor.segment();
  return description;
}

bool is_aligned_enough(Bytes bytes, std::int32_t data_type) noexcept {
  const std::size_t bits = bit_width(static_cast<DataType>(data_type));
  const std::size_t alignment = std::clamp<std::size_t>(bits / 8, 1, 8);
  return !weights_are_aligned() || reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment == 0;
}

/// Weights that can stay in the input.
std::optional<Memory> bytes_in_place(const Payload* payload, const TensorProto& tensor) {
  if (payload == nullptr || !is_aligned_enough(payload->bytes(), tensor.data_type())) return {};
  return Memory{payload->bytes(), payload->owner()};
}

template <class T>
Memory bytes_of_list(const RepeatedField<T>& list, const TensorProto& tensor) {
  if (auto in_place = bytes_in_place(untouched(Access::list(list)), tensor)) return *in_place;
  return {std::as_bytes(std::span(list.data(), static_cast<std::size_t>(list.size())))};
}

/// The tensor's own bytes, where they are in `raw_data` layout already.
std::optional<Memory> own_bytes(const TensorProto& tensor) {
  if (tensor.has_raw_data()) {
    const RawData& raw = tensor.raw_data();
    if (auto in_place = bytes_in_place(Access::untouched(raw), tensor)) return in_place;
    return Memory{std::as_bytes(std::span(raw.str()))};
  }
  if constexpr (std::endian::native != std::endian::little) return std::nullopt;
  switch (tensor.data_type()) {
    case TensorProto::FLOAT:
    case TensorProto::COMPLEX64: return bytes_of_list(tensor.float_data(), tensor);
    case TensorProto::DOUBLE:
    case TensorProto::COMPLEX128: return bytes_of_list(tensor.double_data(), tensor);
    default: return std::nullopt;
  }
}

/// New memory for the tensor's elements, which `fill` writes.
template <class Fill>
Result<Memory> filled_memory(const TensorView& tensor, Fill fill) {
  const Result<std::uint64_t> size = tensor.byte_size();
  ONNXMAP_TRY(size);
  if (*size > std::numeric_limits<std::size_t>::max()) throw std::bad_alloc();
  const std::shared_ptr<void> memory(::operator new(static_cast<std::size_t>(*size)),
                                     [](void* held) { ::operator delete(held); });
  const std::span out(static_cast<std::byte*>(memory.get()), static_cast<std::size_t>(*size));
  ONNXMAP_TRY(fill(out));
  return Memory{out, memory};
}

Result<Memory> copy_of(const TensorView& tensor) {
  return filled_memory(tensor, [&](std::span<std::byte> out) { return tensor.copy_bytes(out); });
}

/// Reads from a data file that the model takes by ranges, or that could change under a pointer.
/// Nothing for any other.
std::optional<Result<Memory>> read_by_range(const TensorView& tensor, const Document& model) {
  const Result<ExternalData> place = tensor.external();
  if (!place) return std::nullopt;
  const Result<const DataFile*> file = data_file_of(model, place->location);
  if (!file && is_failed_read(onnxmap::detail::input_of(model), file.error())) {
    return onnxmap::detail::read_error(tensor, file.error());
  }
  if (!file || (*file)->content.can_lend()) return std::nullopt;
  const onnxmap::io::Content& content = (*file)->content;
  // Where the length is wrong, the usual way says so before it looks at the file.
  if (tensor.byte_size().value_or(0) != place->length) return std::nullopt;
  ONNXMAP_TRY(onnxmap::detail::require_held(tensor, *place, facts_of(**file)));
  return filled_memory(tensor,
                       [&](std::span<std::byte> out) { return content.read(place->offset, out); });
}

Result<Memory> data_in(const TensorView& tensor) {
  const Result<Bytes> bytes = tensor.bytes();
  if (!bytes) {
    return bytes.error().code() == ErrorCode::not_in_place ? copy_of(tensor) : bytes.error();
  }
  if (!is_aligned_enough(*bytes, static_cast<std::int32_t>(tensor.data_type()))) {
    return copy_of(tensor);
  }
  const Result<Owner> owner = tensor.owner();
  ONNXMAP_TRY(owner);
  return Memory{*bytes, *owner};
}

Result<Memory> find_data(const TensorProto& tensor,
                         const std::optional<ExternalOptions>& external) {
  const TensorProto description = description_of(tensor);
  const Result<TensorDocument> described =
      open_serialized(description, external.value_or(ExternalOptions()));
  ONNXMAP_TRY(described);
  if (described->view().storage() == Storage::external) {
    const Document* const model = external ? nullptr : model_of(tensor);
    const Document& opener = model != nullptr ? *model : *described;
    if (auto read = read_by_range(described->view(), opener)) return *std::move(read);
    const Result<TensorDocument> sharing =
        open_serialized(description, data_files_of(opener, model == nullptr));
    return sharing ? data_in(sharing->view()) : sharing.error();
  }

  const Result<std::uint64_t> size = described->view().byte_size();
  ONNXMAP_TRY(size);
  if (const std::optional<Memory> own = own_bytes(tensor); own && own->bytes.size() == *size) {
    return *own;
  }
  // What is left needs decoding, or an explanation of why its size is wrong.
  const Result<TensorDocument> whole = open_serialized(tensor, {});
  return whole ? data_in(whole->view()) : whole.error();
}

}  // namespace
}  // namespace detail

Result<Memory> data_of(const TensorProto& tensor, const std::optional<ExternalOptions>& external) {
  Result<Memory> data = detail::within_memory([&] { return detail::find_data(tensor, external); });
  return data ? std::move(data) : detail::without_place(data.error());
}

bool resolve_data(const TensorProto& tensor, TensorData* data, const std::string& base_folder) {
  std::optional<ExternalOptions> external;
  if (!base_folder.empty()) external = {.base_folder = base_folder};
  const Result<Memory> found = data_of(tensor, external);
  if (found) *data = {found->bytes.data(), found->bytes.size(), found->owner};
  return detail::succeeded(found);
}

}  // namespace onnxmap::proto

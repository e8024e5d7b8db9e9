#include "onnxmap/load.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "onnxmap/onnxmap.h"

struct onnxmap_hold {
  onnxmap::Owner buffer;
};

namespace onnxmap::c {

namespace {

Result<Loadable> loadable_from(const onnxmap_loadable& what) {
  ONNXMAP_TRY(require_no_reserved(what));
  if (what.segment_count != 0) {
    if (what.tensor.exists != 0 || what.range_count != 0) {
      return Error(ErrorCode::invalid_argument, "give segments with no tensor and no ranges");
    }
    ONNXMAP_TRY_SET(auto chunks, tensors_from(what.segments, what.segment_count));
    ONNXMAP_TRY_SET(Segments segments, Segments::of(std::move(chunks)));
    return Loadable(std::move(segments));
  }
  if (what.range_count != 0) {
    ONNXMAP_TRY_SET(Slice slice, slice_from(what.tensor, what.ranges, what.range_count));
    return Loadable(std::move(slice));
  }
  ONNXMAP_TRY_SET(const TensorView tensor, tensor_from(what.tensor));
  return Loadable(tensor);
}

Result<LoadRequest> request_from(const onnxmap_load_request& request) {
  ONNXMAP_TRY_SET(Loadable what, loadable_from(request.what));
  if (request.destination == nullptr && request.size != 0) {
    return Error(ErrorCode::invalid_argument, "the destination is null");
  }
  return LoadRequest{std::move(what), {static_cast<std::byte*>(request.destination), request.size}};
}

/// Says which element of an array an error is about.
template <class T>
Result<T> at_position(std::string_view array, std::size_t position, Result<T> result) {
  if (result) return result;
  const Error& error = result.error();
  return Error(error.code(), detail::concat(array, "[", position, "]: ", error.reason()),
               {error.file(), error.field_path(), error.offset()});
}

Result<LoadOptions> load_options_from(const onnxmap_load_options* given) {
  ONNXMAP_TRY_SET(const onnxmap_load_options known, sized_options(given));
  if (known.direct_io < 0 || known.direct_io > ONNXMAP_DIRECT_IO_ALWAYS || known.reserved != 0) {
    return unknown_option();
  }
  LoadOptions options{.threads = known.threads,
                      .direct_io = static_cast<DirectIo>(known.direct_io)};
  if (known.progress != nullptr) {
    options.progress = [known](std::uint64_t done, std::uint64_t total) {
      known.progress(known.context, done, total);
    };
  }
  if (known.cancelled != nullptr) {
    options.cancelled = [known] { return known.cancelled(known.context); };
  }
  return options;
}

OnStaged on_staged_for(onnxmap_on_staged on_ready, void* context) {
  return [on_ready, context](const StagedBuffer& ready) -> Result<void> {
    std::vector<onnxmap_staged_part> parts;
    parts.reserve(ready.parts.size());
    for (const auto& [item, offset, bytes] : ready.parts) {
      parts.push_back({item, offset, bytes.data(), bytes.size(), {}});
      store(parts.back().reserved, &ready);
    }
    const onnxmap_status status = on_ready(context, ready.buffer, parts.data(), parts.size());
    if (status == ONNXMAP_OK) return {};
    return callback_error("the staging callback", status);
  };
}

}  // namespace

extern "C" {

ONNXMAP_C_API onnxmap_status onnxmap_find_segments(onnxmap_view graph, onnxmap_string name,
                                                   onnxmap_view* segments, std::size_t capacity,
                                                   std::size_t* count, onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (count == nullptr) return missing_argument();
    *count = 0;
    ONNXMAP_TRY(array_from(segments, capacity));
    ONNXMAP_TRY_SET(const GraphView holder, view_from<GraphView>(graph, "a graph"));
    ONNXMAP_TRY_SET(const Segments found, Segments::of(holder, from_c(name)));
    *count = found.chunks().size();
    for (std::size_t i = 0; i < std::min(capacity, *count); ++i) {
      segments[i] = to_c(found.chunks()[i]);
    }
    return {};
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_loadable_byte_size(onnxmap_loadable what, std::uint64_t* size,
                                                        onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const Loadable item, loadable_from(what));
    return std::visit([&](const auto& each) { return deliver(each.byte_size(), size); }, item);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_load(const onnxmap_load_request* requests, std::size_t count,
                                          const onnxmap_load_options* options,
                                          onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const LoadOptions settings, load_options_from(options));
    ONNXMAP_TRY_SET(const auto given, array_from(requests, count));
    std::vector<LoadRequest> all;
    all.reserve(count);
    for (const onnxmap_load_request& request : given) {
      ONNXMAP_TRY_SET(LoadRequest checked,
                      at_position("requests", all.size(), request_from(request)));
      all.push_back(std::move(checked));
    }
    return onnxmap::load(all, settings);
  });
}

ONNXMAP_C_API onnxmap_hold* onnxmap_hold_buffer(const onnxmap_staged_part* part) {
  if (part == nullptr) return nullptr;
  return new (std::nothrow) onnxmap_hold{load<const StagedBuffer*>(part->reserved)->hold()};
}

ONNXMAP_C_API void onnxmap_give_back(onnxmap_hold* hold) { delete hold; }

ONNXMAP_C_API onnxmap_status onnxmap_load_staged(const onnxmap_loadable* items, std::size_t count,
                                                 const onnxmap_buffer* buffers,
                                                 std::size_t buffer_count,
                                                 onnxmap_on_staged on_ready, void* context,
                                                 const onnxmap_load_options* options,
                                                 onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (on_ready == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const LoadOptions settings, load_options_from(options));
    ONNXMAP_TRY_SET(const auto given_items, array_from(items, count));
    ONNXMAP_TRY_SET(const auto given_buffers, array_from(buffers, buffer_count));
    std::vector<Loadable> all;
    all.reserve(count);
    for (const onnxmap_loadable& what : given_items) {
      ONNXMAP_TRY_SET(Loadable checked, at_position("items", all.size(), loadable_from(what)));
      all.push_back(std::move(checked));
    }
    std::vector<std::span<std::byte>> staging;
    for (const auto& [data, size] : given_buffers) {
      ONNXMAP_TRY_SET(staging.emplace_back(), buffer_from(data, size));
    }
    return load_staged(all, staging, on_staged_for(on_ready, context), settings);
  });
}

}  // extern "C"

}  // namespace onnxmap::c

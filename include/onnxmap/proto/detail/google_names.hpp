#pragma once

// A missing file is the one error that stops the compiler at once.
#if defined(ONNXMAP_USE_LIBPROTOBUF) || defined(GOOGLE_PROTOBUF_VERSION)
#include "This file is on libprotobuf. Move its ONNX code to another file, or use onnxmap/proto.hpp"
#endif
#define ONNXMAP_USES_DROPIN

// Loaders lean on the standard headers that libprotobuf's happen to include. Without the first,
// a plain `abs` of a float would round it to an int.
#include <stdlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxmap/proto.hpp"

/// The release whose interface this follows.
#define GOOGLE_PROTOBUF_VERSION 3021012
#define GOOGLE_PROTOBUF_VERIFY_VERSION static_cast<void>(0)

namespace onnxmap {
namespace proto {
namespace detail {
namespace stubs {

constexpr std::int32_t kint32min = INT32_MIN;
constexpr std::int32_t kint32max = INT32_MAX;
constexpr std::int64_t kint64min = INT64_MIN;
constexpr std::int64_t kint64max = INT64_MAX;
constexpr std::uint32_t kuint32max = UINT32_MAX;
constexpr std::uint64_t kuint64max = UINT64_MAX;

/// There is nothing to shut down.
inline void ShutdownProtobufLibrary() {}

}  // namespace stubs
}  // namespace detail
}  // namespace proto
}  // namespace onnxmap

// Only names: no symbol is defined here, so the real library can share a program with these.
namespace google {
namespace protobuf {

using std::string;
using uint = unsigned int;
using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;

using ::onnxmap::proto::AllocatedRepeatedPtrFieldBackInserter;
using ::onnxmap::proto::Arena;
using ::onnxmap::proto::Descriptor;
using ::onnxmap::proto::EnumDescriptor;
using ::onnxmap::proto::EnumValueDescriptor;
using ::onnxmap::proto::FieldDescriptor;
using ::onnxmap::proto::Message;
using ::onnxmap::proto::MessageLite;
using ::onnxmap::proto::RepeatedField;
using ::onnxmap::proto::RepeatedFieldBackInserter;
using ::onnxmap::proto::RepeatedPtrField;
using ::onnxmap::proto::RepeatedPtrFieldBackInserter;
using ::onnxmap::proto::TextFormat;
using ::onnxmap::proto::UnsafeArenaAllocatedRepeatedPtrFieldBackInserter;
using namespace ::onnxmap::proto::detail::stubs;

namespace internal {
template <class Element>
using RepeatedPtrIterator = ::onnxmap::proto::detail::ElementIterator<Element>;
template <class Element>
using RepeatedIterator = Element*;
}  // namespace internal
namespace io {
using namespace ::onnxmap::proto::io;
}
namespace util {
using namespace ::onnxmap::proto::util;
}

}  // namespace protobuf
}  // namespace google

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/type.hpp"

namespace onnxmap {

class GraphView;

/// `AttributeProto.AttributeType`.
enum class AttributeType : std::int32_t {
  undefined = 0,
  float32 = 1,
  int64 = 2,
  string = 3,
  tensor = 4,
  graph = 5,
  floats = 6,
  ints = 7,
  strings = 8,
  tensors = 9,
  graphs = 10,
  sparse_tensor = 11,
  sparse_tensors = 12,
  type_proto = 13,
  type_protos = 14,
};

/// ONNX's name for the type, such as "INTS".
ONNXMAP_API std::string_view name_of(AttributeType type) noexcept;

/// A named constant of a node. `type` says which value field holds it; writers may omit a zero.
class AttributeView : public detail::TypedView<MessageType::attribute> {
 public:
  using TypedView::TypedView;

  std::string_view name() const noexcept { return text("name"); }
  bool has_name() const noexcept { return has("name"); }

  /// Absent in IR 1: see `value_type`.
  AttributeType type() const noexcept { return get<AttributeType>("type"); }
  bool has_type() const noexcept { return has("type"); }

  /// In a function's body: take the value from the caller's attribute of this name.
  std::string_view ref_attr_name() const noexcept { return text("ref_attr_name"); }
  bool has_ref_attr_name() const noexcept { return has("ref_attr_name"); }

  std::string_view doc_string() const noexcept { return text("doc_string"); }
  bool has_doc_string() const noexcept { return has("doc_string"); }

  float f() const noexcept { return get<float>("f"); }
  bool has_f() const noexcept { return has("f"); }

  std::int64_t i() const noexcept { return get<std::int64_t>("i"); }
  bool has_i() const noexcept { return has("i"); }

  std::string_view s() const noexcept { return text("s"); }
  bool has_s() const noexcept { return has("s"); }

  ONNXMAP_HOT TensorView t() const noexcept { return get<TensorView>("t"); }
  bool has_t() const noexcept { return has("t"); }

  GraphView g() const noexcept;
  bool has_g() const noexcept { return has("g"); }

  SparseTensorView sparse_tensor() const noexcept { return get<SparseTensorView>("sparse_tensor"); }
  bool has_sparse_tensor() const noexcept { return has("sparse_tensor"); }

  TypeView tp() const noexcept { return get<TypeView>("tp"); }
  bool has_tp() const noexcept { return has("tp"); }

  List<float> floats() const noexcept { return list<float>("floats"); }
  float floats(std::size_t i) const noexcept { return floats()[i]; }
  std::size_t floats_size() const noexcept { return floats().size(); }

  List<std::int64_t> ints() const noexcept { return list<std::int64_t>("ints"); }
  ONNXMAP_HOT std::int64_t ints(std::size_t i) const noexcept { return ints()[i]; }
  std::size_t ints_size() const noexcept { return ints().size(); }

  List<std::string_view> strings() const noexcept { return list<std::string_view>("strings"); }
  std::string_view strings(std::size_t i) const noexcept { return strings()[i]; }
  std::size_t strings_size() const noexcept { return strings().size(); }

  List<TensorView> tensors() const noexcept { return list<TensorView>("tensors"); }
  TensorView tensors(std::size_t i) const noexcept { return tensors()[i]; }
  std::size_t tensors_size() const noexcept { return tensors().size(); }

  List<GraphView> graphs() const noexcept { return list<GraphView>("graphs"); }
  GraphView graphs(std::size_t i) const noexcept;
  std::size_t graphs_size() const noexcept { return graphs().size(); }

  List<SparseTensorView> sparse_tensors() const noexcept {
    return list<SparseTensorView>("sparse_tensors");
  }
  SparseTensorView sparse_tensors(std::size_t i) const noexcept { return sparse_tensors()[i]; }
  std::size_t sparse_tensors_size() const noexcept { return sparse_tensors().size(); }

  List<TypeView> type_protos() const noexcept { return list<TypeView>("type_protos"); }
  TypeView type_protos(std::size_t i) const noexcept { return type_protos()[i]; }
  std::size_t type_protos_size() const noexcept { return type_protos().size(); }

  /// `type`, or where that is missing, the type of the value field that is set.
  ONNXMAP_API AttributeType value_type() const noexcept;

  /// The value, if `T` is what the accessor for its type returns: `float`, `List<std::int64_t>`...
  /// `std::string`, `std::vector<std::int64_t>` and `std::vector<float>` give copies. A reference
  /// to a function's attribute has no value, and an absent attribute gives `unknown_name`.
  template <class T>
  Result<T> value() const;

 private:
  ONNXMAP_API Result<void> expect(AttributeType wanted) const;

  template <class T>
  Result<T> checked(AttributeType wanted, T value) const {
    if (Result<void> matches = expect(wanted); !matches) return matches.error();
    return value;
  }

  template <class T, class Range>
  Result<T> copied(AttributeType wanted, const Range& range) const {
    if (Result<void> matches = expect(wanted); !matches) return matches.error();
    return T(range.begin(), range.end());
  }
};

template <class T>
Result<T> AttributeView::value() const {
  using enum AttributeType;
  using std::is_same_v;
  // clang-format off
  if constexpr (is_same_v<T, float>) return checked(float32, f());
  else if constexpr (is_same_v<T, std::int64_t>) return checked(int64, i());
  else if constexpr (is_same_v<T, std::string_view>) return checked(string, s());
  else if constexpr (is_same_v<T, TensorView>) return checked(tensor, t());
  else if constexpr (is_same_v<T, GraphView>) return checked(graph, get<T>("g"));
  else if constexpr (is_same_v<T, SparseTensorView>) return checked(sparse_tensor, this->sparse_tensor());
  else if constexpr (is_same_v<T, TypeView>) return checked(type_proto, tp());
  else if constexpr (is_same_v<T, List<float>>) return checked(floats, this->floats());
  else if constexpr (is_same_v<T, List<std::int64_t>>) return checked(ints, this->ints());
  else if constexpr (is_same_v<T, List<std::string_view>>) return checked(strings, this->strings());
  else if constexpr (is_same_v<T, List<TensorView>>) return checked(tensors, this->tensors());
  else if constexpr (is_same_v<T, List<GraphView>>) return checked(graphs, this->graphs());
  else if constexpr (is_same_v<T, List<SparseTensorView>>) return checked(sparse_tensors, this->sparse_tensors());
  else if constexpr (is_same_v<T, List<TypeView>>) return checked(type_protos, this->type_protos());
  else if constexpr (is_same_v<T, std::string>) return copied<T>(string, s());
  else if constexpr (is_same_v<T, std::vector<float>>) return copied<T>(floats, this->floats());
  else if constexpr (is_same_v<T, std::vector<std::int64_t>>) return copied<T>(ints, this->ints());
  else static_assert(sizeof(T) == 0, "no attribute has this type; integers are std::int64_t, and reals float");
  // clang-format on
}

}  // namespace onnxmap

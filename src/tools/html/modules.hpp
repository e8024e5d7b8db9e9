#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/model_view.hpp"

namespace onnxmap::html {

/// The tree of modules that a model's tensors belong to, as far as its names tell. The model must
/// outlive it.
class Modules {
 public:
  /// Each comes after its parent. The first is the whole model.
  struct Module {
    std::size_t parent = 0;
    std::string_view name{};
  };

  explicit Modules(const ModelView& model);

  /// `encoder.layer.0.weight` names its module. A name such as `onnx::MatMul_7` does not, so that
  /// of the node which reads it is asked, and failing that the node's operator stands in.
  std::size_t module_of(std::string_view tensor);

  std::span<const Module> all() const noexcept { return modules_; }

 private:
  using Path = std::vector<std::string_view>;

  /// What is kept of the first node that reads a value.
  struct Reader {
    std::string_view name;
    std::string_view op_type;
    std::string_view output;
  };

  Path path_of(std::string_view tensor) const;

  std::map<std::string_view, Reader> readers_;
  std::vector<Module> modules_{Module()};
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> children_;
};

}  // namespace onnxmap::html

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/model_view.hpp"
#include "onnxmap/parameters.hpp"
#include "parameters/uses.hpp"
#include "weights/weights.hpp"

// What an exporter's traces say of each weight.
namespace onnxmap::detail {

/// Names are searched and copied for each use of a weight, so a longer one is no evidence.
inline constexpr std::size_t longest_name = 1024;

/// One stored weight, on its way to being a parameter.
struct Candidate {
  bool is_a_matrix() const noexcept {
    return parameter.dims.size() == 2 && bit_width(parameter.data_type) >= 16;
  }

  const Weight* weight = nullptr;
  std::span<const Use> uses{};
  /// It starts as the exporter wrote it, with any quantizer's work undone.
  Parameter parameter{};
  /// The name that it has then.
  std::string_view exported_name{};
  /// The tensor that the file says it is. Those with the same are copies. It may be empty.
  std::string_view source{};
  /// ONNX Runtime's dynamic quantizer turns a Gemm into a MatMul, and its older releases transposed
  /// the matrix without renaming it. This is such a reader, in a file that may be from one of
  /// those.
  const Use* former_gemm = nullptr;
};

/// For weights that went through `torch.export`. False if the file has no trace of that. `unread`
/// gets the parameters that the module had, but that no node reads.
bool name_as_torch_export(const ModelView& model, std::span<Candidate> candidates,
                          std::vector<std::string>& unread);

/// For those of PyTorch's older exporter, which Optimum uses too.
void name_as_torchscript(const ModelView& model, std::span<Candidate> candidates);

/// Gives one axis to a vector that was shaped to broadcast. False if it is not that.
bool flatten(Parameter& parameter);

/// For values that are not, or may not be, those of the tensor whose name they have.
void disown(Candidate& candidate);

bool is_array_of_floats(const Parameter& parameter);

/// The first becomes its name, and any later one that is new is another.
void give_names(Parameter& parameter, std::vector<std::string> names);

inline bool is_digits(std::string_view text) noexcept {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Of a weight for inference: whether a Constant node has it.
inline bool is_a_constant(const Weight& weight) noexcept { return std::get<2>(weight.rank); }

/// By the older exporter, for a value that is no tensor of the module.
inline bool is_made_up(std::string_view name) {
  return name.starts_with("onnx::") || is_digits(name) ||
         (name.starts_with('/') && name.find("_output_") != std::string_view::npos);
}

/// Whether it is the stem and then digits.
inline bool is_numbered(std::string_view name, std::string_view stem) noexcept {
  return name.starts_with(stem) && is_digits(name.substr(stem.size()));
}

/// Without the `_2` that tells apart things of one name.
inline std::string_view without_count(std::string_view name) noexcept {
  const std::size_t last = name.rfind('_');
  return last != std::string_view::npos && is_digits(name.substr(last + 1)) ? name.substr(0, last)
                                                                            : name;
}

/// `a.b` and `c` of `a.b.c`.
inline std::string_view parent_of(std::string_view name) noexcept {
  const std::size_t last = name.rfind('.');
  return name.substr(0, last != std::string_view::npos ? last : 0);
}
inline std::string_view last_part_of(std::string_view name) noexcept {
  return name.substr(name.rfind('.') + 1);
}
inline std::string member_of(std::string_view module, std::string_view name) {
  return std::string(module).append(module.empty() || name.empty() ? "" : ".").append(name);
}

}  // namespace onnxmap::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"

// ONNX's structural rules. Operators are not checked, and no shape is inferred.
namespace onnxmap {

enum class Severity : std::uint8_t {
  warning,  ///< Suspect, or a trouble for some other reader, but the data can be read.
  error,
};

/// Which rule is broken. Names and numbers never change; later releases may add more.
enum class FindingCode : std::int32_t {
  damaged = 1,
  invalid_text = 2,
  more_findings = 3,  ///< Stands for those past `CheckOptions::max_findings`.
  too_large = 4,

  bad_ir_version = 10,
  bad_opset_import = 11,
  domain_not_imported = 12,

  missing_name = 20,
  duplicate_name = 21,
  shadowed_name = 22,
  undefined_input = 23,
  redefined_value = 24,
  undefined_output = 25,
  initializer_not_input = 26,

  incomplete_type = 30,
  bad_data_type = 31,
  data_type_too_new = 32,

  missing_op_type = 40,
  unconnected_node = 41,
  missing_attribute_type = 42,
  bad_attribute_value = 43,
  bad_attribute_reference = 44,

  bad_shape = 50,
  bad_segment = 51,
  wrong_data_field = 52,
  size_mismatch = 53,
  value_out_of_range = 54,
  bad_sparse_index = 55,
  not_finite = 56,
  values_not_checked = 57,

  bad_external_data = 60,
  forbidden_location = 61,
  unreadable_data_file = 62,
  data_file_too_short = 63,
  checksum_mismatch = 64,

  recursive_function = 70,
  function_limit = 71,

  bad_container = 80,
};

/// The enumerator's own name, such as "undefined_input".
ONNXMAP_API std::string_view name_of(FindingCode code) noexcept;
ONNXMAP_API std::string_view name_of(Severity severity) noexcept;

struct Finding {
  Severity severity = Severity::error;
  FindingCode code{};
  std::string field_path{};  ///< Such as `graph.node[3].input[1]`. Empty for the root message.
  std::string message{};     ///< Text from the model is already escaped.
};

struct CheckOptions {
  /// Holds external tensors against the real files, which are opened but not read.
  bool data_files = true;
  /// How many findings of each severity `check` keeps, since two bytes can earn one.
  std::size_t max_findings = 100'000;
};

/// What is wrong with a model, or with the content of a `.pb` file. It takes linear time, and reads
/// no weights but sparse indices and packed varints.
ONNXMAP_API std::vector<Finding> check(const Document& document, const CheckOptions& options = {});

/// The same, but hands over each finding as it is made, and so needs no limit on their number.
ONNXMAP_API void for_each_finding(const Document& document,
                                  const std::function<void(const Finding&)>& handle,
                                  const CheckOptions& options = {});

}  // namespace onnxmap

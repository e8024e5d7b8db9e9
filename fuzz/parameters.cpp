#include "onnxmap/parameters.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "driver/target.hpp"
#include "onnxmap/diff.hpp"
#include "onnxmap/model.hpp"
#include "support/encode.hpp"

// No two parameters have a name in common, and a parameter's rows are those of the whole.
namespace onnxmap::fuzz {
namespace {

void read_whole_and_by_rows(const Parameter& parameter) {
  const Result<std::uint64_t> size = parameter.byte_size();
  if (!size || *size > (1U << 20U)) return;
  std::vector<std::byte> whole(*size);
  if (!parameter.read(whole) || whole.empty() || parameter.dims.empty()) return;
  if (bit_width(parameter.data_type) < 8) return;
  const std::int64_t rows = parameter.dims[0];
  std::vector<std::byte> rest(whole.size() - whole.size() / static_cast<std::size_t>(rows));
  require(parameter.read_rows(1, rows, rest).has_value(), "what reads whole reads by rows");
  require(std::ranges::equal(rest, std::span(whole).last(rest.size())), "both agree");
}

void read_parameters(std::string_view input) {
  OpenOptions options;
  options.limits.max_dense_bytes = 1U << 20U;
  const Result<Model> model = Model::open(test::in_memory(input), options);
  if (!model) return;
  const std::vector<Parameter> all = parameters(*model).value();
  std::set<std::string_view> names;
  for (const Parameter& each : all) {
    // A tensor may be named as another's field path.
    require(names.insert(each.name).second || each.name.ends_with(']') ||
                each.name.find("].") != std::string::npos,
            "names are unique");
    for (const std::string& name : each.other_names) {
      require(names.insert(name).second, "other names are unique");
    }
    read_whole_and_by_rows(each);
    for (const Parameter& copy : each.copies) read_whole_and_by_rows(copy);
  }
  const auto differences = diff(*model, *model, {.weights_only = true});
  require(!differences || differences->empty(), "a model has its own parameters");
}

const Target parameters_target{"parameters", read_parameters};

}  // namespace
}  // namespace onnxmap::fuzz

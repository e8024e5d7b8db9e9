#include "overview/small_tensors.hpp"

#include <concepts>
#include <cstddef>

#include "base/sizes.hpp"
#include "onnxmap/statistics.hpp"
#include "print/wording.hpp"
#include "tensor/numbers.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::overview {

std::vector<SmallElement> small_elements(const TensorView& tensor) {
  constexpr std::uint64_t most_elements = 8;
  if (!has_statistics(tensor.data_type()) || tensor.storage() == Storage::external) return {};
  const std::uint64_t count = detail::product_of(tensor.dims()).value_or(0);
  if (count == 0 || count > most_elements || tensor.has_segment()) return {};
  const Result<detail::Layout> layout = detail::layout_of(tensor);
  if (!layout) return {};
  std::vector<std::byte> bytes(detail::held_size(layout->size));
  if (!tensor.copy_bytes(bytes)) return {};
  std::vector<SmallElement> elements;
  detail::for_each_number(*layout->spec, bytes.data(), detail::held_size(layout->count),
                          [&]<class T>(std::size_t /*index*/, T number) {
                            if constexpr (std::floating_point<T> || sizeof(T) == 8) {
                              elements.emplace_back(number);
                            } else {
                              elements.emplace_back(std::int64_t{number});
                            }
                          });
  return elements;
}

std::string elements_suffix(std::span<const SmallElement> elements) {
  const auto spell = []<class T>(T number) {
    if constexpr (std::floating_point<T>) {
      return printing::real_text(number);
    } else {
      return std::to_string(number);
    }
  };
  std::string text;
  for (const SmallElement& element : elements) {
    text.append(text.empty() ? " {" : ", ").append(std::visit(spell, element));
  }
  return text.empty() ? text : text + '}';
}

}  // namespace onnxmap::overview

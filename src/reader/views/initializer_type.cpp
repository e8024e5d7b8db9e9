#include "views/initializer_type.hpp"

#include <memory>
#include <vector>

#include "schema/tensor_type.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

std::optional<TypeView> type_of(const TensorView& elements,
                                const List<std::int64_t>& dims) noexcept {
  if (!elements.exists()) return std::nullopt;
  using Encoded = std::shared_ptr<const Source>;
  const Extent& tensor = Access::extent(elements);
  const Encoded* type = tensor.source->memo().find_or_build<Encoded>({tensor, Topic::type}, [&] {
    std::vector<schema::Dimension> shape;
    for (const std::int64_t dim : dims) shape.emplace_back(dim);
    return tensor.source->source_for(schema::encode_tensor_type(elements.data_type(), shape),
                                     MessageType::type);
  });
  if (type == nullptr) return std::nullopt;
  return TypeView((*type)->root());
}

}  // namespace onnxmap::detail

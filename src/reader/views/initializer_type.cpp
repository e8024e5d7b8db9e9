#include "views/initializer_type.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "onnxmap/document.hpp"
#include "schema/tensor_type.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

std::optional<TypeView> type_of(const TensorView& elements,
                                const List<std::int64_t>& dims) noexcept {
  if (!elements.exists()) return std::nullopt;
  using Opened = Result<DocumentOf<TypeView>>;
  const Extent& tensor = Access::extent(elements);
  const Opened* type = tensor.source->memo().find_or_build<Opened>({tensor, Topic::type}, [&] {
    std::vector<schema::Dimension> shape;
    for (const std::int64_t dim : dims) shape.emplace_back(dim);
    const auto bytes = std::make_shared<const std::string>(
        schema::encode_tensor_type(elements.data_type(), shape));
    return DocumentOf<TypeView>::open(Memory{std::as_bytes(std::span(*bytes)), bytes});
  });
  if (type == nullptr || !*type) return std::nullopt;
  return (*type)->view();
}

}  // namespace onnxmap::detail

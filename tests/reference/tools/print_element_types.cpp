#include <cstdio>

#include "schema/element_types.hpp"

int main() {
  for (const auto& row : onnxmap::schema::element_types) {
    constexpr const char* kinds[] = {"float", "complex", "int", "uint", "bool", "object"};
    std::printf("%d %s %u %s %u\n", static_cast<int>(row.type), kinds[static_cast<int>(row.kind)],
                onnxmap::bit_width(row.type), row.typed_field.data(), row.entry_bits);
  }
}

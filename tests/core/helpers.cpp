#include "core/helpers.hpp"

#include <cstdlib>
#include <new>
#include <sstream>

#include "support/wire_cases.hpp"

namespace onnxmap::test {
namespace {

thread_local std::size_t allocations = 0;

void print(std::ostream& out, const MessageView& view) { out << '{' << describe(view) << '}'; }
void print(std::ostream& out, std::string_view text) { out << escape(text); }
template <class Number>
void print(std::ostream& out, Number number) {
  out << number;
}
template <class T>
void print(std::ostream& out, const List<T>& list) {
  for (char before = '['; const T element : list) {
    print(out << std::exchange(before, ','), element);
  }
  out << ']';
}

}  // namespace

std::size_t allocation_count() noexcept { return allocations; }

std::string describe(const MessageView& view) {
  std::ostringstream out;
  const char* gap = "";
  for (const Field field : view.set_fields()) {
    out << std::exchange(gap, " ") << field.name() << '=';
    view.visit(field, [&](const auto& value) { print(out, value); });
  }
  for (const UnknownField& field : view.unknown_fields()) {
    if (field.number == padding_number) continue;
    out << std::exchange(gap, " ") << '?' << field.number << ':' << int{field.wire_type};
  }
  return out.str();
}

}  // namespace onnxmap::test

// All the forms that share one `delete` are replaced together, and rest on malloc, so that
// AddressSanitizer still watches every block.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++onnxmap::test::allocations;
  return std::malloc(size == 0 ? 1 : size);
}
void* operator new(std::size_t size) {
  if (void* block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

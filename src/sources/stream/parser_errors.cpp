#include <utility>

#include "base/text.hpp"
#include "stream/parser.hpp"
#include "views/errors.hpp"

namespace onnxmap::stream {

Error Parser::damaged(wire::Fault fault, ErrorSite site) {
  refusal_ = Refusal::input;
  return {fault == wire::Fault::too_deep ? ErrorCode::limit_exceeded : ErrorCode::malformed,
          detail::explain(fault, limits_), std::move(site)};
}

Error Parser::damaged(wire::Fault fault) {
  return damaged(fault, {name_, open_.path_to(record_.step), record_.offset});
}

/// Only the place is taken from the views, which would call the end of this message the file's.
Error Parser::damaged(const detail::Extent& shown, detail::Damage damage) {
  const Error found = detail::error_for(*shown.source, damage);
  Error error = damaged(damage.fault, {name_, found.field_path(), found.offset()});
  if (found.code() == ErrorCode::zero_padded) refusal_ = Refusal::zeros;
  return error;
}

Error too_much_to_hold(std::uint64_t limit, ErrorSite site) {
  return {ErrorCode::limit_exceeded,
          detail::concat("a message needs more than ", limit,
                         " bytes apart from its tensor data; raise the record limit (--max-record) "
                         "if you trust the stream"),
          std::move(site)};
}

Error Parser::too_large() {
  refusal_ = Refusal::input;
  return too_much_to_hold(max_record_, {name_, open_.path_to(record_.step), record_.offset});
}

Error Parser::cut_short(std::string_view sizes) {
  refusal_ = Refusal::input;
  ErrorSite site{name_, {}, outermost_.offset};
  extend_path(site.field_path, outermost_.step);
  return {ErrorCode::truncated,
          detail::concat("the stream is cut short: ", sizes, "; download or copy it again"), site};
}

Result<void> Parser::check_end() {
  using detail::concat;
  if (offset_ < outermost_.end) {
    return cut_short(concat("expected at least ", outermost_.end, " bytes, found ", offset_));
  }
  if (partial_size_ != 0 || !groups_.empty()) {
    return cut_short(concat("it ends in the middle of a record, after ", offset_, " bytes"));
  }
  if (open_.innermost().type != MessageType::model || root_has("graph")) return {};
  return detail::no_graph_error(name_);
}

bool Parser::root_has(std::string_view field) const noexcept {
  const Level& root = open_.innermost();
  return root.identity.records[detail::index_of(root.type, field)] != 0;
}

}  // namespace onnxmap::stream

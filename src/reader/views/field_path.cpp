#include "views/field_path.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "onnxmap/reflection.hpp"
#include "views/access.hpp"
#include "views/list_access.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

/// The end counts, so that an empty message reaches its own start.
bool reaches(const Extent& message, const std::byte* at) noexcept {
  if (message.begin == nullptr || at < message.begin) return false;
  if (!message.merged) return at <= message.end;
  const std::span<const Bytes> pieces = pieces_of(message);
  const auto later = std::ranges::upper_bound(pieces, at, {}, &Bytes::data);
  return later != pieces.begin() && at <= later[-1].data() + later[-1].size();
}

bool descend_toward(Enclosure& enclosure, const std::byte* at) {
  const Extent parent = enclosure.message;
  const MessageView view(parent);
  for (const Field field : fields_of(parent.type)) {
    const std::size_t position = Access::position(field);
    const Slot slot = Access::slot(view, position);
    if (field.type() != FieldType::message || slot.data == nullptr) continue;

    const FieldRef ref(parent.type, position);
    std::optional<std::size_t> index;
    Extent child;
    if (!field.is_repeated()) {
      child = Access::extent(singular_value<View>(parent, ref, slot));
    } else if (const auto element = last_element_from({parent, position, slot}, at)) {
      index = element->index;
      child = parent.child(ref.child, element->payload);
    }
    if (reaches(child, at)) {
      enclosure.message = child;
      extend_path(enclosure.path, field.name(), index);
      return true;
    }
  }
  return false;
}

}  // namespace

void extend_path(std::string& path, std::string_view name, std::optional<std::size_t> index) {
  if (!path.empty()) path += '.';
  path += name;
  if (index) path += concat("[", *index, "]");
}

Result<View> message_at(const View& root, std::string_view path) {
  MessageView at(root);
  for (std::size_t begin = 0; begin < path.size();) {
    const std::string_view step = path.substr(begin, path.find('.', begin) - begin);
    begin += step.size() + 1;
    const std::string_view name = step.substr(0, step.find('['));
    const std::optional<Field> field = find_field(at.message_type(), name);
    std::size_t index = 0;
    if (name != step) std::from_chars(&step[name.size()] + 1, step.data() + step.size(), index);
    const bool is_list = field && field->is_repeated();
    if (field && step == (is_list ? concat(name, "[", index, "]") : name)) {
      at = is_list ? at.list<MessageView>(*field)[index] : at.get<MessageView>(*field);
      if (at.exists()) continue;
    }
    return Error(ErrorCode::unknown_name,
                 concat("there is no message at ", quote(path.substr(0, begin - 1)),
                        "; a field path looks like graph.node[3].attribute[0]"));
  }
  return View(at);
}

Enclosure innermost_message(const Source& source, const std::byte* at) {
  Enclosure enclosure{source.root(), source.excerpts() != nullptr ? source.excerpts()->path() : ""};
  while (enclosure.message.begin != at && descend_toward(enclosure, at)) {
  }
  return enclosure;
}

}  // namespace onnxmap::detail

#include "views/field_path.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "onnxmap/reflection.hpp"
#include "views/access.hpp"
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

/// Goes one level down, if a child reaches `at`.
std::optional<PathStep> descend_toward(Extent& message, const std::byte* at) {
  const Extent parent = message;
  if (parent.begin == at) return std::nullopt;
  const MessageView view(parent);
  for (const Field field : fields_of(parent.type)) {
    const std::size_t position = Access::position(field);
    const Slot slot = Access::slot(view, position);
    if (field.type() != FieldType::message || slot.data == nullptr) continue;

    const FieldRef ref(parent.type, position);
    std::size_t index = 0;
    Extent child;
    if (!field.is_repeated()) {
      child = Access::extent(singular_value<View>(parent, ref, slot));
    } else if (const auto element = last_element_from({parent, position, slot}, at)) {
      index = element->index;
      child = parent.child(ref.child, element->payload);
    }
    if (reaches(child, at)) {
      message = child;
      return PathStep{&Access::spec(field), index};
    }
  }
  return std::nullopt;
}

}  // namespace

void extend_path(std::string& path, std::string_view name, std::optional<std::size_t> index) {
  if (!path.empty()) path += '.';
  path += name;
  if (index) path += concat("[", *index, "]");
}

FieldPath path_to(const View& message) {
  FieldPath path;
  if (!message.exists()) return path;
  const Extent& end = Access::extent(message);
  Extent at = end.source->root();
  while (const auto step = descend_toward(at, end.begin)) path.emplace_back(*step, View(at));
  return path;
}

FieldPath follow_path(const View& root, std::string_view& text) {
  FieldPath path;
  for (MessageView at(root); !text.empty();) {
    const std::string_view step = text.substr(0, text.find('.'));
    const std::string_view name = step.substr(0, step.find('['));
    const std::optional<Field> field = find_field(at.message_type(), name);
    std::size_t index = 0;
    if (name != step) std::from_chars(&step[name.size()] + 1, step.data() + step.size(), index);
    if (!field || step != (field->is_repeated() ? concat(name, "[", index, "]") : name)) break;
    at = field->is_repeated() ? at.list<MessageView>(*field)[index] : at.get<MessageView>(*field);
    if (!at.exists()) break;
    path.emplace_back(PathStep{&Access::spec(*field), index}, at);
    text.remove_prefix(std::min(step.size() + 1, text.size()));
  }
  return path;
}

Result<View> message_at(const View& root, std::string_view path) {
  std::string_view rest = path;
  const FieldPath steps = follow_path(root, rest);
  if (rest.empty()) return steps.empty() ? root : steps.back().second;
  return Error(ErrorCode::unknown_name,
               concat("there is no message at ",
                      quote(path.substr(0, path.find('.', path.size() - rest.size()))),
                      "; a field path looks like graph.node[3].attribute[0]"));
}

Enclosure innermost_message(const Source& source, const std::byte* at) {
  Enclosure enclosure{source.root(), source.payloads().root_path()};
  while (const auto step = descend_toward(enclosure.message, at))
    extend_path(enclosure.path, *step);
  return enclosure;
}

}  // namespace onnxmap::detail

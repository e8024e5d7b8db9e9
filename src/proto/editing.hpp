#pragma once

#include <memory>
#include <string>

#include "proto/access.hpp"
#include "proto/layout.hpp"

// Setting a singular field, or adding to a list, by its member. The parsers have quicker ways too.
namespace onnxmap::proto::detail {

/// A singular one is the same as before, if there was one.
MessageLite& add_child(MessageLite& message, const Member& member);
/// It is empty.
std::string& add_text(MessageLite& message, const Member& member);

/// The input beside which its data files are, or null.
void set_origin(TensorProto& tensor, const std::shared_ptr<const InputOwner>& input);

template <Number T>
void add_number(MessageLite& message, const Member& member, T number) {
  if (member.is_list()) return field<RepeatedField<T>>(message, member).Add(number);
  Access::mark(message, member);
  field<T>(message, member) = number;
}

}  // namespace onnxmap::proto::detail

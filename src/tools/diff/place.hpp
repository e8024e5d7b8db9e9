#pragma once

#include <memory>
#include <string>
#include <utility>

namespace onnxmap::diffing {

/// Where in a model two things are compared. Places below one name share it, however long it is.
class Place {
 public:
  Place() = default;

  /// One step further: a field's name, or an index in brackets.
  Place then(std::string step) const { return {last_, std::move(step), false}; }
  /// The element of that name, in the list that is here.
  Place named(std::string name) const { return {last_, std::move(name), true}; }

  /// Such as `graph.node['fc1'].attribute[0]`.
  std::string path() const;
  /// The last name in the path, or nothing.
  std::string name() const;

 private:
  struct Step {
    std::shared_ptr<const Step> outer;
    std::string text;
    bool is_name;
  };

  Place(std::shared_ptr<const Step> outer, std::string text, bool is_name)
      : last_(std::make_shared<const Step>(Step{std::move(outer), std::move(text), is_name})) {}

  std::shared_ptr<const Step> last_;
};

}  // namespace onnxmap::diffing

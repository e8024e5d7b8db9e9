#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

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
  std::string path() const {
    std::vector<const Step*> steps;
    for (const Step* step = last_.get(); step != nullptr; step = step->outer.get()) {
      steps.push_back(step);
    }
    std::string path;
    for (; !steps.empty(); steps.pop_back()) {
      const Step& step = *steps.back();
      if (step.is_name) {
        path.append("['").append(step.text).append("']");
      } else {
        path.append(path.empty() || step.text.starts_with('[') ? "" : ".").append(step.text);
      }
    }
    return path;
  }

  /// The last name in the path, or nothing.
  std::string name() const {
    const Step* step = last_.get();
    while (step != nullptr && !step->is_name) step = step->outer.get();
    return step != nullptr ? step->text : "";
  }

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

#include "diff/place.hpp"

#include <vector>

namespace onnxmap::diffing {

std::string Place::path() const {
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

std::string Place::name() const {
  const Step* step = last_.get();
  while (step != nullptr && !step->is_name) step = step->outer.get();
  return step != nullptr ? step->text : "";
}

}  // namespace onnxmap::diffing

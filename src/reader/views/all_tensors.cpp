#include "onnxmap/all_tensors.hpp"

#include "views/constants.hpp"
#include "views/walk.hpp"

namespace onnxmap {

class AllTensors::Walk {
 public:
  explicit Walk(const View& root) : walk_(root, detail::set_of(MessageType::tensor)) {}

  FoundTensor next() {
    if (!walk_.next()) return {};
    const TensorView tensor = walk_.message().as<TensorView>().value_or(TensorView());
    return {tensor, detail::constant_output(walk_).value_or(tensor.name())};
  }

 private:
  detail::Walk walk_;
};

AllTensors::AllTensors(const View& root)
    : walk_(std::make_unique<Walk>(root)), current_(walk_->next()) {}

AllTensors::AllTensors(AllTensors&& other) noexcept = default;
AllTensors& AllTensors::operator=(AllTensors&& other) noexcept = default;
AllTensors::~AllTensors() = default;

void AllTensors::advance() { current_ = walk_->next(); }

}  // namespace onnxmap

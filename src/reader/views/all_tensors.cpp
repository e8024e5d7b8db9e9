#include "onnxmap/all_tensors.hpp"

#include "views/access.hpp"
#include "views/tensor_walk.hpp"

namespace onnxmap {

class AllTensors::Walk {
 public:
  explicit Walk(const View& root) : walk_(root, detail::TensorWalk::Stops::tensors) {}

  FoundTensor next() {
    const View found = walk_.next();
    if (!found.exists()) return {};
    const TensorView tensor(detail::Access::extent(found));
    return {tensor, walk_.constant_output(tensor).value_or(tensor.name())};
  }

 private:
  detail::TensorWalk walk_;
};

AllTensors::AllTensors(const View& root)
    : walk_(std::make_unique<Walk>(root)), current_(walk_->next()) {}

AllTensors::AllTensors(AllTensors&& other) noexcept = default;
AllTensors& AllTensors::operator=(AllTensors&& other) noexcept = default;
AllTensors::~AllTensors() = default;

void AllTensors::advance() { current_ = walk_->next(); }

}  // namespace onnxmap

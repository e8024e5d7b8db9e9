// Uploads a model's initializers to the first OpenCL device through a ring of pinned buffers, so
// that the disk fills some while the device drains others. With OUTPUT, it then reads them all back
// from the device into that file, one after another.
//
//   opencl_upload MODEL [OUTPUT]
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstddef>
#include <fstream>
#include <iostream>
#include <onnxmap/onnxmap.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "must.hpp"

namespace {

constexpr std::size_t staging_size = std::size_t{8} << 20U;
constexpr std::size_t staging_count = 8;

void require(cl_int status, const std::string& what) {
  if (status != CL_SUCCESS) fail("cannot " + what + ": OpenCL error " + std::to_string(status));
}

/// Owns everything that it hands out.
class Device {
 public:
  Device() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    require(clGetPlatformIDs(1, &platform, nullptr), "find a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "find a device");
    cl_int status = CL_SUCCESS;
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    require(status, "make a context");
    queue_ = clCreateCommandQueue(context_, device, 0, &status);
    require(status, "make a queue");
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  ~Device() {
    for (const auto& [memory, address] : pinned_) {
      clEnqueueUnmapMemObject(queue_, memory, address, 0, nullptr, nullptr);
    }
    clFinish(queue_);
    for (cl_mem memory : allocated_) clReleaseMemObject(memory);
    clReleaseCommandQueue(queue_);
    clReleaseContext(context_);
  }

  cl_command_queue queue() const { return queue_; }

  cl_mem allocate(std::size_t size, cl_mem_flags flags = CL_MEM_READ_ONLY) {
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context_, flags, size, nullptr, &status);
    require(status, "allocate " + std::to_string(size) + " bytes");
    return allocated_.emplace_back(memory);
  }

  /// Host memory that the device can read by DMA.
  std::span<std::byte> allocate_pinned(std::size_t size) {
    cl_mem memory = allocate(size, CL_MEM_ALLOC_HOST_PTR);
    cl_int status = CL_SUCCESS;
    void* const address = clEnqueueMapBuffer(queue_, memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                             size, 0, nullptr, nullptr, &status);
    require(status, "map pinned memory");
    pinned_.push_back({memory, address});
    return {static_cast<std::byte*>(address), size};
  }

  /// Lets go of it, on a thread of the driver's, once all that is in the queue has been done.
  void keep_until_done(onnxmap::Owner hold) {
    const auto let_go = [](cl_event done, cl_int /*status*/, void* kept) {
      delete static_cast<onnxmap::Owner*>(kept);
      clReleaseEvent(done);
    };
    cl_event done = nullptr;
    require(clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &done), "mark the queue");
    require(clSetEventCallback(done, CL_COMPLETE, let_go, new onnxmap::Owner(std::move(hold))),
            "watch the queue");
    require(clFlush(queue_), "start the queue");
  }

 private:
  struct Pinned {
    cl_mem memory;
    void* address;
  };

  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  std::vector<cl_mem> allocated_;
  std::vector<Pinned> pinned_;
};

struct Weight {
  cl_mem memory;
  std::size_t size;
};

std::vector<Weight> upload(const onnxmap::GraphView& graph, Device& device) {
  std::vector<onnxmap::Loadable> items;
  std::vector<Weight> weights;
  for (const onnxmap::TensorView tensor : graph.initializer()) {
    if (tensor.data_type() == onnxmap::DataType::string) continue;
    const auto size = static_cast<std::size_t>(must(tensor.byte_size()));
    if (size == 0) continue;  // OpenCL has no empty buffer.
    items.emplace_back(tensor);
    weights.push_back({device.allocate(size), size});
  }

  std::vector<std::span<std::byte>> staging(staging_count);
  for (std::span<std::byte>& buffer : staging) buffer = device.allocate_pinned(staging_size);
  const auto send = [&](const onnxmap::StagedBuffer& ready) -> onnxmap::Result<void> {
    for (const auto& [item, offset, bytes] : ready.parts) {
      require(clEnqueueWriteBuffer(device.queue(), weights[item].memory, CL_FALSE, offset,
                                   bytes.size(), bytes.data(), 0, nullptr, nullptr),
              "start an upload");
    }
    device.keep_until_done(ready.hold());
    return {};
  };
  must(onnxmap::load_staged(items, staging, send));
  require(clFinish(device.queue()), "upload");
  return weights;
}

void read_back(const std::vector<Weight>& weights, const Device& device, const std::string& path) {
  std::ofstream out(path, std::ios::binary);
  for (const auto& [memory, size] : weights) {
    std::string bytes(size, '\0');
    require(clEnqueueReadBuffer(device.queue(), memory, CL_TRUE, 0, size, bytes.data(), 0, nullptr,
                                nullptr),
            "read from the device");
    out << bytes;
  }
  if (!out.flush()) fail("cannot write " + path);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) fail("usage: opencl_upload MODEL [OUTPUT]");
  const onnxmap::Model model = must(onnxmap::Model::open(argv[1]));
  Device device;
  const std::vector<Weight> weights = upload(model.graph(), device);
  std::cout << "uploaded " << weights.size() << " tensors\n";
  if (argc == 3) read_back(weights, device, argv[2]);
}

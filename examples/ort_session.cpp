// Gives ONNX Runtime a model without a copy of its weights, and compares that with an ordinary
// session, with prepacking off and on. LENGTH is used for each dimension that the model leaves
// open.
//
//   ort_session MODEL [LENGTH]
#include <onnxruntime_cxx_api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <onnxmap/onnxmap.hpp>
#include <onnxmap/repack.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "must.hpp"

// Older releases ignore the folder, and take the weights from the working folder.
static_assert(ORT_API_VERSION >= 21, "a skeleton in memory needs ONNX Runtime 1.21 or later");

namespace {

/// The whole recipe. ONNX Runtime maps the files itself, so the model need not stay open.
Ort::Session session_from_skeleton(const Ort::Env& env, const char* path,
                                   Ort::SessionOptions& options) {
  const onnxmap::Model model = must(onnxmap::Model::open(path));
  const onnxmap::Skeleton skeleton = must(onnxmap::make_skeleton(model));
  options.AddConfigEntry("session.model_external_initializers_file_folder_path",
                         skeleton.folder.c_str());
  return {env, skeleton.bytes.data(), skeleton.bytes.size(), options};
}

/// Alternate zeros and ones, which serve as features, token numbers and masks alike.
template <class T>
Ort::Value made_up_tensor(const std::vector<std::int64_t>& shape) {
  Ort::Value value =
      Ort::Value::CreateTensor<T>(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
  T* const data = value.GetTensorMutableData<T>();
  const std::size_t count = value.GetTensorTypeAndShapeInfo().GetElementCount();
  for (std::size_t i = 0; i < count; ++i) data[i] = static_cast<T>(i % 2);
  return value;
}

Ort::Value made_up_input(const Ort::TypeInfo& type, std::int64_t length) {
  const auto tensor = type.GetTensorTypeAndShapeInfo();
  std::vector<std::int64_t> shape = tensor.GetShape();
  std::ranges::replace(shape, -1, length);
  switch (tensor.GetElementType()) {
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT: return made_up_tensor<float>(shape);
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64: return made_up_tensor<std::int64_t>(shape);
    default: fail("only FLOAT and INT64 inputs can be made up");
  }
}

template <class Work>
double milliseconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// What this process holds that no file backs, and so the kernel can neither share nor drop.
double anonymous_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "RssAnon:") continue;
  double kibibytes = 0;
  if (!(status >> kibibytes)) fail("/proc/self/status has no RssAnon");
  return kibibytes * 1024 / 1e6;
}

void measure(const char* path, bool skeleton, bool prepacking, std::int64_t length) {
  Ort::Env env(ORT_LOGGING_LEVEL_ERROR);
  env.DisableTelemetryEvents();
  Ort::SessionOptions options;
  // Prepacking copies each matrix into the layout that the kernels like best.
  options.AddConfigEntry("session.disable_prepacking", prepacking ? "0" : "1");
  Ort::Session session(nullptr);
  const double ready = milliseconds_for([&] {
    session =
        skeleton ? session_from_skeleton(env, path, options) : Ort::Session(env, path, options);
  });

  Ort::IoBinding binding(session);
  for (std::size_t i = 0; const std::string& name : session.GetInputNames()) {
    binding.BindInput(name.c_str(), made_up_input(session.GetInputTypeInfo(i++), length));
  }
  for (const std::string& name : session.GetOutputNames()) {
    binding.BindOutput(name.c_str(),
                       Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault));
  }
  std::array<double, 4> runs{};
  for (double& run : runs) run = milliseconds_for([&] { session.Run(Ort::RunOptions(), binding); });
  const double memory = anonymous_megabytes();

  std::size_t hash = 0;
  double magnitude = 0;
  for (const Ort::Value& output : binding.GetOutputValues()) {
    const std::string_view bytes(output.GetTensorData<char>(), output.GetTensorSizeInBytes());
    hash = hash * 31 + std::hash<std::string_view>()(bytes);
    if (output.GetTensorTypeAndShapeInfo().GetElementType() ==
        ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
      const std::span values(output.GetTensorData<float>(), bytes.size() / sizeof(float));
      for (const float value : values) magnitude += std::abs(value);
    }
  }
  std::printf("%-8s  %-10s  %12.1f  %8.1f  %12.1f  %11.1f  %016zx  %g\n",
              skeleton ? "skeleton" : "ordinary", prepacking ? "on" : "off", memory, ready, runs[0],
              std::ranges::min(runs), hash, magnitude);
}

/// In a process of its own, so that no session inherits another's memory.
bool measure_apart(const char* path, bool skeleton, bool prepacking, std::int64_t length) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    try {
      measure(path, skeleton, prepacking, length);
    } catch (const Ort::Exception& error) {
      fail(onnxmap::escape(error.what()));
    }
    std::exit(0);
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::int64_t length = argc == 3 ? std::strtoll(argv[2], nullptr, 10) : 8;
  if (argc < 2 || argc > 3 || length < 1) fail("usage: ort_session MODEL [LENGTH]");
  std::puts(
      "session   prepacking  anonymous_MB  ready_ms  first_run_ms  best_run_ms  "
      "output_hash       output_magnitude");
  for (const bool prepacking : {false, true}) {
    for (const bool skeleton : {true, false}) {
      if (!measure_apart(argv[1], skeleton, prepacking, length)) return 1;
    }
  }
}

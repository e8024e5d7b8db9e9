// Usage: opencv file|buffer MODEL DIMENSION...
//
// Imports a model with one float input of that shape, runs it once, and prints a hash of its
// output.
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <opencv2/dnn.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace {

cv::dnn::Net import_from_a_buffer(const char* path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<char> bytes(file.tellg());
  file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return cv::dnn::readNetFromONNX(bytes.data(), bytes.size());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  std::vector<int> shape;
  for (int i = 3; i < argc; ++i) shape.push_back(std::atoi(argv[i]));
  cv::setNumThreads(0);
  cv::Mat input(shape, CV_32F);
  cv::RNG(1).fill(input, cv::RNG::UNIFORM, 0, 1);
  try {
    cv::dnn::Net net = std::string_view(argv[1]) == "file" ? cv::dnn::readNetFromONNX(argv[2])
                                                           : import_from_a_buffer(argv[2]);
    net.setInput(input);
    const cv::Mat output = net.forward();
    const std::string_view bytes(output.ptr<char>(), output.total() * output.elemSize());
    std::cout << std::hash<std::string_view>()(bytes) << '\n';
  } catch (const cv::Exception& refusal) {
    std::cout << refusal.err << '\n';
    return 1;
  }
}

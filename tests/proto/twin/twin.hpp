#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

// program.cpp is compiled twice: on libprotobuf, and on the drop-in. Each call gives a transcript
// of all that it saw, and the two must be the same. A type is named as in "onnx.TypeProto.Map".
namespace onnxmap::test {

enum class Route {
  ifstream,
  coded_ifstream,
  descriptor,
  unguarded_descriptor,
  string,
  stringstream,
  own_stream,
};
inline constexpr int route_count = 7;

struct Handling {
  std::string model;  ///< It has two initializers or more.
  std::string file;   ///< Where to put it.
  Route route;
  bool is_aligned;  ///< Whether the drop-in has been left to align weights.
  std::uint64_t seed;
  int steps;
};

struct Twin {
  /// Every enum's names and numbers, every field's number, and the descriptors.
  std::string (*constants)();
  /// Parses, and then reads every accessor, prints and serializes.
  std::string (*read)(const std::string& type, const std::string& bytes);
  /// Parses and serializes by every call and stream, some through the file `scratch`.
  std::string (*transfer)(const std::string& type, const std::string& bytes,
                          const std::string& scratch);
  /// Makes every edit of every field, each to the message as it was parsed.
  std::string (*edit_each)(const std::string& type, const std::string& bytes);
  /// Makes one edit after another, at any depth, and checks that a copy stays as it was.
  std::string (*edit_randomly)(const std::string& type, const std::string& bytes,
                               std::uint64_t seed, int edits);
  /// Parses, takes pointers, writes, copies, swaps, releases and serializes, in a random order.
  std::string (*handle_weights)(const Handling& how);
  /// Parses from a stream that is no file, and serializes.
  std::string (*read_stream)(const std::string& type, const std::string& bytes);
  /// Prints the text form, single values and JSON, and parses them. Its strings must be UTF-8.
  std::string (*print)(const std::string& type, const std::string& bytes);
  std::string (*read_text)(const std::string& type, const std::string& text);
  std::string (*read_json)(const std::string& type, const std::string& json);
};

extern const Twin on_libprotobuf;
extern const Twin on_dropin;

/// Empty if the two transcripts agree. Otherwise, the place where they part.
template <class Call, class... Arguments>
std::string twins_differ(Call Twin::* call, const Arguments&... arguments) {
  const std::string theirs = (on_libprotobuf.*call)(arguments...);
  const std::string ours = (on_dropin.*call)(arguments...);
  if (theirs == ours) return {};
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(theirs, ours).in1 - theirs.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 200);
  return "libprotobuf: " + theirs.substr(from, 300) + "\ndrop-in: " + ours.substr(from, 300);
}

}  // namespace onnxmap::test

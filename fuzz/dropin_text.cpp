#include <functional>
#include <string>
#include <string_view>

#include "driver/target.hpp"
#include "onnxmap/proto.hpp"

// Whatever the drop-in takes as text or as JSON prints and parses to the same message again.
namespace onnxmap::fuzz {
namespace {

void read_as_text(std::string_view input) {
  namespace util = proto::util;
  proto::ModelProto first;
  proto::ModelProto second;
  // A model's own text starts the fuzzer off, and the input's last byte picks what to damage.
  std::string text(input);
  std::string json(input);
  if (!input.empty() && first.ParseFromString(text.substr(0, text.size() - 1))) {
    text = first.ShortDebugString();
    json.clear();
    util::MessageToJsonString(first, &json);
    const std::size_t place = std::hash<std::string_view>()(input);
    if (!text.empty()) text[place % text.size()] = input.back();
    json[place % json.size()] = input.back();
  }
  if (proto::TextFormat::ParseFromString(text, &first)) {
    require(proto::TextFormat::ParseFromString(first.DebugString(), &second) &&
                second.DebugString() == first.DebugString(),
            "text does not survive printing");
  }
  if (util::JsonStringToMessage(json, &first).ok()) {
    json.clear();
    util::MessageToJsonString(first, &json);
    require(util::JsonStringToMessage(json, &second).ok() &&
                second.DebugString() == first.DebugString(),
            "JSON does not survive printing");
  }
}

const Target dropin_text_target{"dropin_text", read_as_text};

}  // namespace
}  // namespace onnxmap::fuzz

#include "safetensors/index.hpp"

#include <utility>

#include "base/text.hpp"
#include "safetensors/json_reader.hpp"

namespace onnxmap::safetensors {

namespace {

/// Takes RapidJSON's events, and passes over all but the `weight_map`.
class IndexBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, IndexBuilder> {
 public:
  bool StartObject() {
    if (depth_ != 1 || key_ != "weight_map") return StartArray();
    is_in_map_ = has_map = true;
    ++depth_;
    return true;
  }
  bool StartArray() { return Default() && ++depth_ <= deepest; }
  bool EndObject(rapidjson::SizeType members) { return EndArray(members); }
  bool EndArray(rapidjson::SizeType /*elements*/) {
    is_in_map_ = false;
    --depth_;
    return true;
  }

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_.assign(text, size);
    return true;
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (!is_in_map_) return true;
    index[std::string(text, size)].insert(key_);
    return names_.insert(key_).second;
  }
  bool RawNumber(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) const {
    return Default();
  }
  bool Default() const { return !is_in_map_; }

  ShardIndex index;
  bool has_map = false;

 private:
  /// The reader recurses.
  static constexpr int deepest = 32;

  int depth_ = 0;
  bool is_in_map_ = false;
  std::string key_;
  std::set<std::string> names_;
};

}  // namespace

Result<std::optional<ShardIndex>> read_index(std::string_view json) {
  IndexBuilder builder;
  rapidjson::MemoryStream stream(json.data(), json.size());
  const rapidjson::ParseResult parsed =
      rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, builder);
  if (!builder.has_map) return std::optional<ShardIndex>();
  if (!parsed.IsError() && !builder.index.empty()) return std::optional(std::move(builder.index));
  return Error(ErrorCode::malformed,
               detail::concat("the index is damaged at byte ", stream.Tell(),
                              "; its weight_map must give one file for each tensor"));
}

}  // namespace onnxmap::safetensors

#include <memory>
#include <stdexcept>

#include "contest/contest.hpp"
#include "current/upb_walk.hpp"
#include "peers/plain_mapping.hpp"

namespace onnxmap::bench {

/// upb at its best: its strings point into the mapping.
Digest upb_arena::read_fields(const path& file) {
  const PlainMapping mapping(file);
  const std::unique_ptr<upb_Arena, void (*)(upb_Arena*)> arena(upb_Arena_New(), upb_Arena_Free);
  const onnx_ModelProto* parsed =
      onnx_ModelProto_parse_ex(mapping.text().data(), mapping.text().size(), nullptr,
                               kUpb_DecodeOption_AliasString, arena.get());
  if (parsed == nullptr) throw std::runtime_error("upb cannot parse " + file.string());
  return model(parsed);
}

namespace {

const Contests current_contests([] {
  add_fields_contests("current",
                      {{"upb", upb_arena::read_fields}, {"dropin", dropin::read_fields}});
});

}  // namespace

}  // namespace onnxmap::bench

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "onnxmap/message_type.hpp"
#include "support/encode.hpp"

// Protobuf's rules for odd and damaged encodings, one case each. The core's tests hold onnxmap to
// the expected text, and the reference tests hold libprotobuf to the same reading.
namespace onnxmap::test {

struct WireCase {
  std::string rule;
  MessageType type;
  std::string bytes;
  std::optional<std::string> expected{};  ///< As `describe` puts it; nothing if it must be refused.
};

/// An unknown field that `describe` leaves out, long enough to make any message a large one.
inline constexpr std::uint32_t padding_number = 1000;
inline std::string padding() { return bytes_field(padding_number, std::string(1100, '.')); }

/// Every message of every case begins with `pad`.
inline std::vector<WireCase> wire_cases(const std::string& pad) {
  using enum MessageType;
  using namespace std::string_literals;
  const auto i = int_field;
  const auto s = bytes_field;
  const auto m = [&](std::uint32_t number, const std::string& records) {
    return bytes_field(number, pad + records);
  };
  const std::string one = little_endian(0x3F800000U);
  const std::string two = little_endian(0x40000000U);
  const std::string ones(9, '\xFF');

  // A type nests through its sequence member, two levels at a time.
  const auto nested_types = [&](int levels) {
    std::string bytes;
    for (int level = levels; level > 0; --level) bytes = m(level % 2 != 0 ? 4 : 1, bytes);
    return bytes;
  };
  std::string deep_text;
  for (int pair = 0; pair < 50; ++pair) deep_text += "sequence_type={elem_type={";
  deep_text.append(100, '}');
  const auto nested_groups = [](int levels) {
    std::string bytes;
    for (int level = 0; level < levels; ++level) bytes = group_field(50, bytes);
    return bytes;
  };

  // clang-format off
  std::vector<WireCase> cases = {
    {"last number wins", attribute, i(3, 1) + i(3, 2), "i=2"},
    {"last float wins", attribute, float_field(2, 1) + s(1, "a") + float_field(2, 2), "name=a f=2"},
    {"last raw_data wins, even empty", tensor, s(9, "abcd") + s(8, "w") + s(9, ""), "name=w raw_data="},
    {"any order", node, s(4, "Add") + s(2, "y") + s(1, "a") + s(3, "n") + s(1, "b"), "input=[a,b] output=[y] name=n op_type=Add"},
    {"graphs merge", model, m(7, m(1, s(3, "a")) + s(2, "g")) + i(1, 8) + m(7, m(1, s(3, "b")) + s(2, "h")), "ir_version=8 graph={node=[{name=a},{name=b}] name=h}"},
    {"tensors merge", attribute, m(5, i(1, 2)) + m(5, i(1, 3)), "t={dims=[2,3]}"},
    {"merging recurses", attribute, m(5, m(3, i(1, 4))) + s(1, "a") + m(5, m(3, i(2, 9))), "name=a t={segment={begin=4 end=9}}"},
    {"empty pieces merge", attribute, m(5, "") + m(5, s(8, "w")) + m(5, ""), "t={name=w}"},
    {"joined files merge", model, i(1, 7) + m(7, s(2, "g")) + m(8, i(2, 13)) + i(1, 8) + m(7, m(1, "")) + m(8, i(2, 17)), "ir_version=8 graph={node=[{}] name=g} opset_import=[{version=13},{version=17}]"},

    {"last member wins", dimension, i(1, 3) + s(2, "n"), "dim_param=n"},
    {"last member wins, reversed", dimension, s(2, "n") + i(1, 3), "dim_value=3"},
    {"A then A merges", type, m(1, i(1, 7)) + m(1, m(2, "")), "tensor_type={elem_type=7 shape={}}"},
    {"A, B, A keeps the final A", type, m(1, i(1, 7)) + m(4, "") + m(1, m(2, "")), "tensor_type={shape={}}"},
    {"A, B, A, A", type, m(1, i(1, 7)) + m(4, "") + m(1, m(2, m(1, ""))) + m(1, m(2, m(1, ""))), "tensor_type={shape={dim=[{},{}]}}"},
    {"a member is chosen across pieces", value_info, m(2, m(1, i(1, 7))) + m(2, m(9, "")), "type={optional_type={}}"},
    {"a discarded member must be sound", type, m(1, tag(1, 0)) + m(4, "")},

    {"packed, though not declared", attribute, s(7, one + two) + s(8, "\x01\x80\x01"), "floats=[1,2] ints=[1,128]"},
    {"unpacked, though declared", tensor, float_field(4, 1) + float_field(4, 2) + i(7, -1) + double_field(10, 3), "float_data=[1,2] int64_data=[-1] double_data=[3]"},
    {"runs and records mix", tensor, s(1, "\x01\x02") + i(2, 1) + i(1, 3) + s(1, "") + s(8, "w") + s(1, "\x04"), "dims=[1,2,3,4] data_type=1 name=w"},
    {"split floats", tensor, s(4, one) + i(1, 3) + s(4, "") + float_field(4, 2) + s(4, one), "dims=[3] float_data=[1,2,1]"},
    {"an empty run is no element", tensor, s(1, "") + s(4, "") + s(7, ""), ""},
    {"ragged floats", tensor, s(4, "12345")},
    {"ragged doubles", tensor, s(10, "123456789012")},
    {"a run ends inside a varint", attribute, s(8, "\x01\x80")},
    {"a varint spans two runs", tensor, s(1, "\x80") + s(1, "\x01")},
    {"a float spans two runs", attribute, s(7, "12") + s(7, "34")},
    {"an 11-byte varint in a run", attribute, s(8, varint(1, 11))},

    {"wrong wire type is unknown", attribute, s(1, "a") + i(1, 5) + i(3, 2) + s(3, "x"), "name=a i=2 ?1:0 ?3:2"},
    {"wrong wire type keeps the member", dimension, i(1, 3) + i(2, 4), "dim_value=3 ?2:0"},
    {"wrong wire type in a list", tensor, i(1, 2) + float_field(1, 1) + i(1, 3) + double_field(4, 1), "dims=[2,3] ?1:5 ?4:1"},
    {"wrong wire type between pieces", attribute, m(5, i(1, 2)) + group_field(5, i(1, 9)) + m(5, i(1, 3)), "t={dims=[2,3]} ?5:3"},
    {"unknown fields are not entered", node, s(99, "\xFF\xFF") + s(3, "n") + i(0x1FFFFFFF, 1), "name=n ?99:2 ?536870911:0"},
    {"a group keeps its records", node, s(1, "a") + group_field(50, s(1, "x") + group_field(3, "")) + s(1, "b"), "input=[a,b] ?50:3"},
    {"unclosed group", node, tag(50, 3) + s(1, "x")},
    {"a group closed outside its message", graph, m(1, tag(50, 3)) + tag(50, 4)},
    {"wrongly numbered group end", node, tag(50, 3) + tag(51, 4)},
    {"stray group end", node, s(3, "n") + tag(50, 4)},
    {"stray group end, nested", graph, m(1, tag(1, 4))},
    {"wire type 6", node, tag(3, 6) + "ab"},
    {"wire type 7", node, tag(50, 7) + "ab"},

    {"the last valid enum stands", tensor, i(14, 1) + i(14, 2), "data_location=1 ?14:0"},
    {"an unknown enum alone is absent", tensor, i(14, 2), "?14:0"},
    {"unknown attribute types", attribute, i(20, 14) + i(20, 15) + i(20, -1), "type=14 ?20:0 ?20:0"},
    {"unknown status", operator_entry, i(3, 2), "?3:0"},
    {"data_type keeps any number", tensor, i(2, 99), "data_type=99"},
    {"a value padded to 10 bytes", attribute, tag(3, 0) + varint(5, 10), "i=5"},
    {"a value of 11 bytes", attribute, tag(3, 0) + varint(5, 11)},
    {"bits beyond 64 are dropped", attribute, tag(3, 0) + ones + "\x7F" + s(8, ones + "\x02"), "i=-1 ints=[9223372036854775807]"},
    {"int32 and enums keep 32 bits", tensor, i(2, 0x100000001) + s(5, varint(0x100000002)) + i(14, 0x100000001), "data_type=1 int32_data=[2] data_location=1"},
    {"negative int32 in 10 and 5 bytes", tensor, i(5, -2) + i(5, 0xFFFFFFFE), "int32_data=[-2,-2]"},
    {"the largest uint64", tensor, i(11, -1), "uint64_data=[18446744073709551615]"},
    {"a tag padded to 5 bytes", node, s(1, "a") + varint(10, 5) + "\x01" "b" + varint(10, 2) + "\x01" "c", "input=[a,b,c]"},
    {"a tag of 6 bytes", node, varint(10, 6) + "\x01" "b"},
    {"tag bits beyond 32 are dropped", attribute, varint(0x100000018) + "\x07", "i=7"},
    {"a length padded to 5 bytes", node, tag(1, 2) + varint(1, 5) + "a" + tag(3, 2) + varint(1, 2) + "n", "input=[a] name=n"},
    {"a length of 6 bytes", node, tag(3, 2) + varint(1, 6) + "n"},
    {"a length overruns its parent", graph, m(1, tag(3, 2) + "\x03" "n") + s(2, "graph")},
    {"a length that wraps around", node, tag(3, 2) + varint(~0ULL) + "n"},
    {"field zero", node, i(0, 1)},
    {"field zero in a group", node, group_field(50, i(0, 1))},
    {"trailing zeros", model, m(7, "") + "\0\0"s},
    {"a trailing zero, nested", graph, m(1, s(3, "n") + '\0')},
    {"any bytes make a string", node, s(3, "a\0\xFF"s), "name=a\\x00\\xff"},

    {"100 levels", type, nested_types(100), deep_text},
    {"101 levels", type, nested_types(101)},
    {"100 groups", node, nested_groups(100), "?50:3"},
    {"101 groups", node, nested_groups(101)},
    {"99 groups in a message", graph, m(1, nested_groups(99)), "node=[{?50:3}]"},
    {"100 groups in a message", graph, m(1, nested_groups(100))},

    {"no bytes", graph, "", ""},
    {"cut between records", model, i(1, 8) + m(7, ""), "ir_version=8 graph={}"},
    {"cut after a tag", node, s(1, "a") + tag(3, 2)},
    {"cut inside a tag", attribute, "\xA0"},
    {"cut inside a float", attribute, tag(2, 5) + "123"},
    {"a newer IR version", model, i(1, 99) + m(7, s(77, "new")), "ir_version=99 graph={?77:2}"},
    {"zeros and empty strings are present", dimension, i(1, 0) + s(3, ""), "dim_value=0 denotation="},
    {"an empty name keeps its place", node, s(1, "a") + s(1, "") + s(1, "c") + s(1, ""), "input=[a,,c,]"},
  };
  // clang-format on
  for (WireCase& each : cases) each.bytes.insert(0, pad);
  return cases;
}

}  // namespace onnxmap::test

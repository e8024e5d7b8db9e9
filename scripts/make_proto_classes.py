#!/usr/bin/env python3
"""Write protobuf's classes and the drop-in's headers, from the descriptors of the onnx package.

build/venv/bin/python scripts/make_proto_classes.py [FOLDER]

They go into the repository, or into the same places below FOLDER. While they compile, they are held
against the schema table.
"""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from onnx import onnx_data_pb2, onnx_ml_pb2, onnx_operators_ml_pb2

BANNER = "// Written by scripts/make_proto_classes.py. Do not edit.\n// clang-format off\n"
SCHEMAS = [each.DESCRIPTOR for each in (onnx_ml_pb2, onnx_data_pb2, onnx_operators_ml_pb2)]

NUMBER_TYPES = {
    FieldDescriptor.TYPE_INT32: "std::int32_t",
    FieldDescriptor.TYPE_INT64: "std::int64_t",
    FieldDescriptor.TYPE_UINT64: "std::uint64_t",
    FieldDescriptor.TYPE_FLOAT: "float",
    FieldDescriptor.TYPE_DOUBLE: "double",
}
TEXT_TEMPLATE = "template <class Text = const std::string&, class... Size>"


def with_nested(messages: Iterable[Descriptor]) -> Iterator[Descriptor]:
    for message in messages:
        yield message
        yield from with_nested(message.nested_types)


MESSAGES = [each for file in SCHEMAS for each in with_nested(file.message_types_by_name.values())]
ENUMS = [each for owner in (*SCHEMAS, *MESSAGES) for each in owner.enum_types_by_name.values()]


def schema_name(described: Descriptor | EnumDescriptor) -> str:
    return str(described.full_name).removeprefix("onnx.")


def cpp_name(described: Descriptor | EnumDescriptor) -> str:
    return schema_name(described).replace(".", "_")


def camel_case(name: str) -> str:
    return name.title().replace("_", "")


def lines(items: Iterable[str], indent: int = 0) -> str:
    return textwrap.indent("\n".join(items), " " * indent)


def filled(items: Iterable[str], indent: int) -> str:
    """The items with commas between them, as many to a line as fit."""
    rows: list[str] = []
    for item in items:
        if rows and indent + len(f"{rows[-1]} {item},") <= 100:
            rows[-1] += f" {item},"
        else:
            rows.append(f"{item},")
    return lines(rows, indent)


# Enums


def value_names(enum: EnumDescriptor) -> list[str]:
    names = {value.number: value.name for value in enum.values}
    if sorted(names) != list(range(len(names))):
        raise ValueError(f"the values of {enum.full_name} do not count up from zero")
    return [names[number] for number in sorted(names)]


def constant_prefix(enum: EnumDescriptor) -> str:
    return f"{cpp_name(enum)}_" if enum.containing_type else ""


def constant_names(enum: EnumDescriptor) -> list[str]:
    return [*value_names(enum), *(f"{enum.name}_{each}" for each in ("MIN", "MAX", "ARRAYSIZE"))]


def enum_declaration(enum: EnumDescriptor) -> str:
    name, prefix, values = cpp_name(enum), constant_prefix(enum), value_names(enum)
    return f"""\
enum {name} : int {{
{lines((f"{prefix}{value} = {number}," for number, value in enumerate(values)), 2)}
}};
constexpr {name} {prefix}{enum.name}_MIN = {prefix}{values[0]};
constexpr {name} {prefix}{enum.name}_MAX = {prefix}{values[-1]};
constexpr int {prefix}{enum.name}_ARRAYSIZE = {len(values)};

namespace detail {{
ONNXMAP_API const EnumNames& names_of_{name}();
}}
inline bool {name}_IsValid(int value) {{ return value >= 0 && value < {len(values)}; }}
/// Empty for a number that has no name.
template <class Number>
const std::string& {name}_Name(Number value) {{
  return detail::names_of_{name}().name_of(static_cast<int>(value));
}}
inline bool {name}_Parse(const std::string& name, {name}* value) {{
  return detail::names_of_{name}().parse(name, value);
}}
"""


def nested_enum_base(enum: EnumDescriptor) -> str:
    """The base class through which a message has its enum's names.

    Before C++17 a constant whose address is taken needs a definition, and only a template's may
    stand in a header.
    """
    name = cpp_name(enum)
    constants = [
        ("int" if each.endswith("_ARRAYSIZE") else "Enum", each) for each in constant_names(enum)
    ]
    declared = (f"static constexpr {type} {each} = {name}_{each};" for type, each in constants)
    defined = (
        f"template <class Enum> constexpr {type} {name}_Nested<Enum>::{each};"
        for type, each in constants
    )
    return f"""\
namespace detail {{
template <class Enum>
struct {name}_Nested {{
  using {enum.name} = Enum;
{lines(declared, 2)}
  static bool {enum.name}_IsValid(int value) {{ return {name}_IsValid(value); }}
  template <class Number>
  static const std::string& {enum.name}_Name(Number value) {{ return {name}_Name(value); }}
  static bool {enum.name}_Parse(const std::string& name, Enum* value) {{
    return {name}_Parse(name, value);
  }}
}};
#ifndef ONNXMAP_PROTO_CXX17
{lines(defined)}
#endif
}}  // namespace detail
"""


def enum_definition(enum: EnumDescriptor) -> str:
    quoted = (f'"{name}"' for name in value_names(enum))
    return f"""\
const detail::EnumNames& detail::names_of_{cpp_name(enum)}() {{
  static const EnumNames names = lasting_names({{
{filled(quoted, 6)}
  }});
  return names;
}}
"""


# Fields


@dataclass(frozen=True)
class Field:
    described: FieldDescriptor
    position: int
    """Its row in the schema table, and its bit of presence."""

    @property
    def name(self) -> str:
        return "operator_" if self.described.name == "operator" else str(self.described.name)

    @property
    def is_number(self) -> bool:
        return self.described.type in NUMBER_TYPES or self.described.enum_type is not None

    @property
    def is_text(self) -> bool:
        return self.described.type in (FieldDescriptor.TYPE_STRING, FieldDescriptor.TYPE_BYTES)

    @property
    def type(self) -> str:
        """Of one value."""
        if named := self.described.message_type or self.described.enum_type:
            return cpp_name(named)
        return "std::string" if self.is_text else NUMBER_TYPES[self.described.type]

    @property
    def storage(self) -> str:
        if self.described.is_repeated:
            return f"{'RepeatedField' if self.is_number else 'RepeatedPtrField'}<{self.type}>"
        if self.is_text:
            return "RawData" if self.name == "raw_data" else "detail::StringField"
        if self.described.message_type:
            return f"detail::MessageField<{self.type}>"
        return "std::int32_t" if self.described.enum_type else self.type

    @property
    def mark(self) -> str:
        """The call that makes it present."""
        return f"{'choose' if self.described.containing_oneof else 'mark'}({self.position});"


def fields_of(message: Descriptor) -> list[Field]:
    by_number = sorted(message.fields, key=lambda field: field.number)
    return [Field(field, position) for position, field in enumerate(by_number)]


def number_accessors(field: Field) -> Iterator[str]:
    name, type = field.name, field.type
    value = f"static_cast<{type}>({name}_)" if field.described.enum_type else f"{name}_"
    aligns = field.described.full_name == "onnx.TensorProto.data_type"
    then = " raw_data_.align_for(value);" if aligns else ""
    yield f"{type} {name}() const {{ return {value}; }}"
    yield f"void set_{name}({type} value) {{ {field.mark} {name}_ = value;{then} }}"


def owned_accessors(field: Field) -> Iterator[str]:
    """Of a single message or string."""
    name, type, unmark = field.name, field.type, f"unmark({field.position})"
    if field.storage == "RawData":
        yield f"const RawData& {name}() const {{ return {name}_; }}"
        edit = "mutable_str"
        setting = [f"{name}_.set(std::forward<Text>(text), size...);", field.mark]
    else:
        yield f"const {type}& {name}() const {{ return {name}_.get(); }}"
        edit = "edit"
        setting = [f"detail::assign(*mutable_{name}(), std::forward<Text>(text), size...);"]
    if field.is_text:
        yield TEXT_TEMPLATE
        yield f"void set_{name}(Text&& text, Size... size) {{\n{lines(setting, 2)}\n}}"
    yield f"""\
{type}* mutable_{name}() {{ {field.mark} return {name}_.{edit}(); }}
{type}* release_{name}() {{ return {unmark} ? {name}_.release() : nullptr; }}
void set_allocated_{name}({type}* value) {{
  {field.mark}
  {name}_.reset(value);
  if (value == nullptr) {unmark};
}}"""


def list_accessors(field: Field) -> Iterator[str]:
    name, type, storage = field.name, field.type, field.storage
    yield f"int {name}_size() const {{ return {name}_.size(); }}"
    yield f"void clear_{name}() {{ {name}_.Clear(); }}"
    yield f"const {storage}& {name}() const {{ return {name}_; }}"
    if field.is_number:
        yield f"{storage}* mutable_{name}() {{ {name}_.Reserve(0); return &{name}_; }}"
        yield f"{type} {name}(int index) const {{ return {name}_.Get(index); }}"
        yield f"void set_{name}(int index, {type} value) {{ {name}_.Set(index, value); }}"
        yield f"void add_{name}({type} value) {{ {name}_.Add(value); }}"
        return
    yield f"{storage}* mutable_{name}() {{ return &{name}_; }}"
    yield f"const {type}& {name}(int index) const {{ return {name}_.Get(index); }}"
    yield f"{type}* mutable_{name}(int index) {{ return {name}_.Mutable(index); }}"
    yield f"{type}* add_{name}() {{ return {name}_.Add(); }}"
    if field.is_text:
        yield f"""\
{TEXT_TEMPLATE}
void set_{name}(int index, Text&& text, Size... size) {{
  detail::assign(*mutable_{name}(index), std::forward<Text>(text), size...);
}}
{TEXT_TEMPLATE}
void add_{name}(Text&& text, Size... size) {{
  detail::assign(*add_{name}(), std::forward<Text>(text), size...);
}}"""


def accessors(field: Field) -> Iterator[str]:
    if field.described.is_repeated:
        yield from list_accessors(field)
        return
    yield f"bool has_{field.name}() const {{ return is_marked({field.position}); }}"
    yield f"void clear_{field.name}() {{ clear_field({field.position}); }}"
    yield from number_accessors(field) if field.is_number else owned_accessors(field)


def oneof_accessors(oneof: str, fields: list[Field]) -> Iterator[str]:
    """No message has more than one oneof."""
    choices = [field for field in fields if field.described.containing_oneof]
    enum, unset = f"{camel_case(oneof)}Case", f"{oneof.upper()}_NOT_SET"
    cases = (f"k{camel_case(each.name)} = {each.described.number}" for each in choices)
    yield f"enum {enum} {{ {', '.join(cases)}, {unset} = 0 }};"
    yield f"{enum} {oneof}_case() const {{"
    yield from (f"  if (has_{each.name}()) return k{camel_case(each.name)};" for each in choices)
    yield f"  return {unset};\n}}"
    yield f"void clear_{oneof}() {{ {' '.join(f'clear_{each.name}();' for each in choices)} }}"


# Classes


def class_declaration(message: Descriptor) -> str:
    name, fields = cpp_name(message), fields_of(message)
    enum_bases = (f"detail::{cpp_name(e)}_Nested<{cpp_name(e)}>" for e in message.enum_types)
    nested = "".join(f"  using {each.name} = {cpp_name(each)};\n" for each in message.nested_types)
    numbers = (f"k{camel_case(each.name)}FieldNumber = {each.described.number}," for each in fields)
    groups = [accessors(field) for field in fields]
    groups += [oneof_accessors(oneof.name, fields) for oneof in message.oneofs]
    methods = "\n\n".join(lines(group, 2) for group in groups)
    # Four-byte members come first, where they fill the end of the base class.
    narrow_first = sorted(fields, key=lambda each: each.storage not in ("std::int32_t", "float"))
    members = [f"{field.storage} {field.name}_{{}};" for field in narrow_first]
    if name == "TensorProto":
        members.append("detail::PayloadShare origin_;  ///< Knows where data files are.")
    return f"""\
class ONNXMAP_API {name} : public {", public ".join(["Message", *enum_bases])} {{
 public:
  {name}() noexcept;
  {name}(const {name}& other) : {name}() {{ MergeFrom(other); }}
  {name}({name}&& other) noexcept : {name}() {{ Swap(&other); }}
  {name}& operator=(const {name}& other) {{
    if (this != &other) CopyFrom(other);
    return *this;
  }}
  {name}& operator=({name}&& other) noexcept {{ Swap(&other); return *this; }}
  ~{name}() override;

  static const {name}& default_instance();
  MessageType message_type() const noexcept override;
  {name}* New() const {{ return new {name}; }}
  void Swap({name}* other) noexcept {{ swap_fields(*other); }}
  friend void swap({name}& a, {name}& b) noexcept {{ a.Swap(&b); }}
{nested}
  enum : int {{
{lines(numbers, 4)}
  }};

{methods}

 private:
  friend struct detail::Access;
  friend struct detail::Placement<{name}>;

{lines(members, 2)}
}};
"""


def class_definition(message: Descriptor) -> str:
    name = cpp_name(message)
    offsets = (
        f'{{"{field.described.name}", offsetof(Class, {field.name}_)}}'
        for field in fields_of(message)
    )
    return f"""\
template <>
struct detail::Placement<{name}> {{
  using Class = {name};
  static constexpr MessageType type = type_named("{schema_name(message)}");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({{
{filled(offsets, 6)}
  }}));
  static constexpr Layout layout = lay_out<Class>(type, members);
}};
{name}::{name}() noexcept = default;
{name}::~{name}() = default;
MessageType {name}::message_type() const noexcept {{ return detail::Placement<{name}>::type; }}
const {name}& {name}::default_instance() {{ return detail::lasting_instance<{name}>(); }}
"""


# Files


def classes_header() -> str:
    return f"""\
#pragma once

// Protoc's classes for ONNX's schemas.

#include <cstdint>
#include <string>
#include <utility>

#include "onnxmap/proto/message.hpp"
#include "onnxmap/proto/raw_data.hpp"
#include "onnxmap/proto/repeated_field.hpp"
#include "onnxmap/proto/repeated_ptr_field.hpp"

namespace onnxmap {{
namespace proto {{

namespace detail {{
template <class Class>
struct Placement;
}}

{lines(f"class {cpp_name(message)};" for message in MESSAGES)}

{lines(map(enum_declaration, ENUMS))}
{lines(nested_enum_base(enum) for enum in ENUMS if enum.containing_type)}
{lines(map(class_declaration, MESSAGES))}
}}  // namespace proto
}}  // namespace onnxmap
"""


def classes_source() -> str:
    return f"""\
#include "onnxmap/proto/messages.hpp"

#include <array>
#include <cstddef>

#include "onnxmap/version.hpp"
#include "proto/placement.hpp"

// Every compiler gives the offsets of a class that has no virtual base.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#endif

namespace onnxmap::proto {{

static_assert(IR_VERSION == newest_ir_version, "run scripts/make_proto_classes.py");

{lines(map(enum_definition, ENUMS))}
{lines(map(class_definition, MESSAGES))}
constinit const detail::Layouts detail::layouts = in_order_of_type({{
{filled((f"&Placement<{cpp_name(message)}>::layout" for message in MESSAGES), 4)}
}});

}}  // namespace onnxmap::proto

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
"""


def names_header() -> str:
    names = [cpp_name(message) for message in MESSAGES]
    for enum in ENUMS:
        names += [cpp_name(enum) + suffix for suffix in ("", "_IsValid", "_Name", "_Parse")]
        names += [constant_prefix(enum) + constant for constant in constant_names(enum)]
    return f"""\
#pragma once

// The classes, in the namespace of protoc's.

#ifndef ONNX_NAMESPACE
#define ONNX_NAMESPACE onnx
#endif

#include "onnxmap/proto/detail/google_names.hpp"

namespace ONNX_NAMESPACE {{
{lines(f"using ::onnxmap::proto::{name};" for name in names)}
}}
"""


def dropin_headers() -> Iterator[tuple[str, str]]:
    """The headers that loaders include. All of a kind are the same."""
    classes = '#include "onnxmap/proto/detail/onnx_names.hpp"\n'
    for schema in ("onnx", "onnx-ml", "onnx-data", "onnx-operators", "onnx-operators-ml"):
        yield f"{schema}.pb.h", classes
        yield f"onnx/{schema}.pb.h", classes
    # ONNX's own wrappers, for a loader that has none of ONNX's source.
    for schema in ("onnx", "onnx-data", "onnx-operators"):
        yield f"onnx/{schema}_pb.h", classes + "#ifndef ONNX_API\n#define ONNX_API\n#endif\n"
    # `arena` and `descriptor` declare no more than the rest: only using them fails.
    for header in (
        *("arena", "descriptor", "message", "message_lite", "repeated_field", "repeated_ptr_field"),
        *("text_format", "io/coded_stream", "io/zero_copy_stream", "io/zero_copy_stream_impl"),
        *("io/zero_copy_stream_impl_lite", "stubs/common", "stubs/port"),
        "util/delimited_message_util",
    ):
        yield f"google/protobuf/{header}.h", '#include "onnxmap/proto/detail/google_names.hpp"\n'


def write_all(folder: Path) -> None:
    files = {
        "include/onnxmap/proto/messages.hpp": classes_header(),
        "include/onnxmap/proto/detail/onnx_names.hpp": names_header(),
        "generated/messages.cpp": classes_source(),
        **{f"include/onnxmap/dropin/{name}": text for name, text in dropin_headers()},
    }
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(BANNER + text, newline="\n")


if __name__ == "__main__":
    write_all(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent)

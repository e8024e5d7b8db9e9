#!/usr/bin/env python3
"""Write protobuf's classes and the drop-in's headers, from the descriptors of the onnx package.

build/venv/bin/python scripts/make_proto_classes.py [FOLDER]

They go into the repository, or into the same places below FOLDER. While they compile, they are held
against the schema table.
"""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from onnx import onnx_data_pb2, onnx_ml_pb2, onnx_operators_ml_pb2

ROOT = Path(__file__).resolve().parent.parent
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

# The classes stand twice. Those in onnxmap::proto hold the fields. Those in ONNX_NAMESPACE derive
# from them, and only declare again what names another class or an enum.
OWN = "::onnxmap::proto"
DETAIL = f"{OWN}::detail"
TAGGED = "ONNXMAP_TAGGED "

SCHEMA_TABLE = (ROOT / "include/onnxmap/detail/schema.hpp").read_text()
MESSAGE_TYPES = {name: type for type, name in re.findall(r'{M::(\w+), "([\w.]+)"', SCHEMA_TABLE)}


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


def message_type(message: Descriptor) -> str:
    return f"MessageType::{MESSAGE_TYPES[schema_name(message)]}"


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


def enum_declaration(enum: EnumDescriptor, tag: str = "") -> str:
    name, prefix, values = cpp_name(enum), constant_prefix(enum), value_names(enum)
    return f"""\
enum {name} : int {{
{lines((f"{prefix}{value} = {number}," for number, value in enumerate(values)), 2)}
}};
constexpr {name} {prefix}{enum.name}_MIN = {prefix}{values[0]};
constexpr {name} {prefix}{enum.name}_MAX = {prefix}{values[-1]};
constexpr int {prefix}{enum.name}_ARRAYSIZE = {len(values)};

{tag}inline const {OWN}::EnumDescriptor* {name}_descriptor() {{
  return {DETAIL}::enum_descriptor({ENUMS.index(enum)});
}}
{tag}inline bool {name}_IsValid(int value) {{ return value >= 0 && value < {len(values)}; }}
/// Empty for a number that has no name.
template <class Number>
{tag}const std::string& {name}_Name(Number value) {{
  return {DETAIL}::name_in({name}_descriptor(), static_cast<int>(value));
}}
{tag}inline bool {name}_Parse(const std::string& name, {name}* value) {{
  return {DETAIL}::parse_in({name}_descriptor(), name, value);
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
    declared = (
        f"static constexpr {type} {each} = static_cast<{type}>({name}_{each});"
        for type, each in constants
    )
    defined = (
        f"template <class Enum, class Base> constexpr {type} {name}_Nested<Enum, Base>::{each};"
        for type, each in constants
    )
    return f"""\
namespace detail {{
template <class Enum, class Base>
struct {name}_Nested : Base {{
  using Base::Base;
  using {enum.name} = Enum;
{lines(declared, 2)}
  static const EnumDescriptor* {enum.name}_descriptor() {{ return {name}_descriptor(); }}
  static bool {enum.name}_IsValid(int value) {{ return {name}_IsValid(value); }}
  template <class Number>
  static const std::string& {enum.name}_Name(Number value) {{
    return name_in({name}_descriptor(), static_cast<int>(value));
  }}
  static bool {enum.name}_Parse(const std::string& name, Enum* value) {{
    return parse_in({name}_descriptor(), name, value);
  }}
}};
#ifndef ONNXMAP_PROTO_CXX17
{lines(defined)}
#endif
}}  // namespace detail
"""


def with_nested_enums(message: Descriptor, base: str) -> str:
    for enum in message.enum_types:
        base = f"{DETAIL}::{cpp_name(enum)}_Nested<{cpp_name(enum)}, {base}>"
    return base


def enum_definition(enum: EnumDescriptor) -> str:
    values = (f'{{"{value.name}", {value.number}}}' for value in enum.values)
    return f"""\
inline constexpr EnumValue values_of_{cpp_name(enum)}[] = {{
{filled(values, 4)}
}};"""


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
            return "detail::MessageField"
        return "std::int32_t" if self.described.enum_type else self.type

    @property
    def member(self) -> str:
        """A union keeps a member's destructor from running: the base class frees every field."""
        declared = f"{self.storage} {self.name}_{{}};"
        has_destructor = self.described.is_repeated or self.storage == "RawData"
        return f"union {{ {declared} }};" if has_destructor else declared

    def if_chosen(self, value: str, default: str) -> str:
        """The members of a oneof share their memory."""
        is_choice = self.described.containing_oneof
        return f"is_marked({self.position}) ? {value} : {default}" if is_choice else value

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
    yield f"{type} {name}() const {{ return {field.if_chosen(value, '0')}; }}"
    yield f"void set_{name}({type} value) {{ {field.mark} {name}_ = value; }}"


def owned_accessors(field: Field) -> Iterator[str]:
    """Of a single message or string."""
    name, type, unmark = field.name, field.type, f"unmark({field.position})"
    get = field.if_chosen(f"{name}_.get()", "detail::empty_string()")
    edit, release = f"{name}_.edit()", f"{name}_.release()"
    setting = [f"detail::assign(*mutable_{name}(), std::forward<Text>(text), size...);"]
    given = type
    if child := field.described.message_type:
        default = f"detail::default_message({message_type(child)})"
        get = field.if_chosen(f"{name}_.get({message_type(child)})", default)
        get = f"*detail::as<{type}>({get})"
        edit = f"detail::as<{type}>({name}_.edit({message_type(child)}))"
        release = f"detail::as<{type}>({release})"
    elif field.storage == "RawData":
        given, get, edit = "RawData", f"{name}_", f"{name}_.mutable_str()"
        setting = [f"{name}_.set(std::forward<Text>(text), size...);", field.mark]
    yield f"const {given}& {name}() const {{ return {get}; }}"
    if field.is_text:
        yield TEXT_TEMPLATE
        yield f"void set_{name}(Text&& text, Size... size) {{\n{lines(setting, 2)}\n}}"
    yield f"""\
{type}* mutable_{name}() {{ {field.mark} return {edit}; }}
{type}* release_{name}() {{ return {unmark} ? {release} : nullptr; }}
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
    yield f"{storage}* mutable_{name}() {{ return &{name}_; }}"
    if field.is_number:
        yield f"{type} {name}(int index) const {{ return {name}_.Get(index); }}"
        yield f"void set_{name}(int index, {type} value) {{ {name}_.Set(index, value); }}"
        yield f"void add_{name}({type} value) {{ {name}_.Add(value); }}"
        return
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
    yield f"void clear_{oneof}() {{ clear_choice(); }}"


def retyped_accessors(field: Field) -> Iterator[str]:
    """Those of a class in ONNX_NAMESPACE, which give the classes and enums of that namespace."""
    name, type = field.name, field.type

    def reader(result: str, parameter: str = "", argument: str = "") -> str:
        value = f"*{DETAIL}::as<{result}>(&Fields::{name}({argument}))"
        return f"const {result}& {name}({parameter}) const {{ return {value}; }}"

    def giver(verb: str, result: str, parameter: str = "", argument: str = "") -> str:
        value = f"{DETAIL}::as<{result}>(Fields::{verb}_{name}({argument}))"
        return f"{result}* {verb}_{name}({parameter}) {{ return {value}; }}"

    if field.described.enum_type:
        yield f"{type} {name}() const {{ return static_cast<{type}>(Fields::{name}()); }}"
        stored = f"static_cast<{OWN}::{type}>(value)"
        yield f"void set_{name}({type} value) {{ Fields::set_{name}({stored}); }}"
    elif field.described.message_type and field.described.is_repeated:
        whole = f"{OWN}::{field.storage}"
        yield from (reader(whole), reader(type, "int index", "index"), giver("mutable", whole))
        yield from (giver("mutable", type, "int index", "index"), giver("add", type))
    elif field.described.message_type:
        yield from (reader(type), giver("mutable", type), giver("release", type))


# Classes


def nested_names(message: Descriptor) -> str:
    return "".join(f"  using {each.name} = {cpp_name(each)};\n" for each in message.nested_types)


def class_declaration(message: Descriptor) -> str:
    name, fields = cpp_name(message), fields_of(message)
    base, type = with_nested_enums(message, "Message"), message_type(message)
    numbers = (f"k{camel_case(each.name)}FieldNumber = {each.described.number}," for each in fields)
    groups = [accessors(field) for field in fields]
    groups += [oneof_accessors(oneof.name, fields) for oneof in message.oneofs]
    methods = "\n\n".join(lines(group, 2) for group in groups)
    # Four-byte members come first, where they fill the end of the base class.
    narrow_first = sorted(fields, key=lambda each: each.storage not in ("std::int32_t", "float"))
    members = [field.member for field in narrow_first if not field.described.containing_oneof]
    if choices := [field for field in fields if field.described.containing_oneof]:
        first, *others = (f"{field.storage} {field.name}_" for field in choices)
        members += ["union {", f"  {first}{{}};", *(f"  {other};" for other in others), "};"]
    if name == "TensorProto":
        members.append("detail::Deferred* origin_{};  ///< Knows where data files are.")
    return f"""\
class {name} : public {base} {{
 public:
  {name}() noexcept : {base}({type}) {{}}
  {name}(const {name}& other) : {name}() {{ MergeFrom(other); }}
  {name}({name}&& other) noexcept : {name}() {{ Swap(&other); }}
  {name}& operator=(const {name}& other) {{
    if (this != &other) CopyFrom(other);
    return *this;
  }}
  {name}& operator=({name}&& other) noexcept {{ Swap(&other); return *this; }}
  ~{name}() {{}}

  static const {name}& default_instance() {{
    return *detail::as<{name}>(detail::default_message({type}));
  }}
  static const Descriptor* descriptor() {{ return detail::descriptor_of({type}); }}
  static const Descriptor* GetDescriptor() {{ return descriptor(); }}
  {name}* New(Arena* = nullptr) const {{ return new {name}; }}
  void Swap({name}* other) noexcept {{ swap_fields(*other); }}
  friend void swap({name}& a, {name}& b) noexcept {{ a.Swap(&b); }}
{nested_names(message)}
  enum : int {{
{lines(numbers, 4)}
  }};

{methods}

 private:
  friend struct detail::Access;
  friend struct detail::Placement<{type}>;

{lines(members, 2)}
}};
"""


def derived_class(message: Descriptor) -> str:
    name = cpp_name(message)
    methods = [
        f"{name}() = default;",
        f"{name}(const {name}&) = default;",
        f"{name}({name}&&) = default;",
        f"{name}& operator=(const {name}&) = default;",
        f"{name}& operator=({name}&&) = default;",
        f"~{name}() = default;",
        f"static const {name}& default_instance() {{ "
        f"return *{DETAIL}::as<{name}>(&Fields::default_instance()); }}",
        f"{name}* New({OWN}::Arena* = nullptr) const {{ return new {name}; }}",
        *(each for field in fields_of(message) for each in retyped_accessors(field)),
    ]
    return f"""\
class {name} final : public {with_nested_enums(message, f"{OWN}::{name}")} {{
  using Fields = {OWN}::{name};

 public:
{nested_names(message)}{lines((TAGGED + each for each in methods), 2)}
}};
"""


def placement(message: Descriptor) -> str:
    def row(field: Field) -> str:
        described = field.described
        enum = f", {ENUMS.index(described.enum_type)}" if described.enum_type else ""
        return f'{{"{described.name}", offsetof(Class, {field.name}_), {described.index}{enum}}}'

    return f"""\
template <>
struct Placement<{message_type(message)}> {{
  using Class = {cpp_name(message)};
  static constexpr auto members = place({message_type(message)}, std::to_array<FieldPlace>({{
{filled(map(row, fields_of(message)), 6)}
  }}));
}};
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
template <MessageType Type>
struct Placement;
}}

{lines(f"class {cpp_name(message)};" for message in MESSAGES)}

{lines(map(enum_declaration, ENUMS))}
{lines(nested_enum_base(enum) for enum in ENUMS if enum.containing_type)}
{lines(map(class_declaration, MESSAGES))}
}}  // namespace proto
}}  // namespace onnxmap
"""


def placements_header() -> str:
    enums = (f'{{"{schema_name(enum)}", values_of_{cpp_name(enum)}}}' for enum in ENUMS)
    return f"""\
#pragma once

#include <array>
#include <cstddef>

#include "onnxmap/proto/messages.hpp"
#include "onnxmap/version.hpp"
#include "proto/member.hpp"

// Every compiler gives the offsets of a class that has no virtual base.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#endif

namespace onnxmap::proto::detail {{

static_assert(IR_VERSION == newest_ir_version, "run scripts/make_proto_classes.py");

{lines(map(enum_definition, ENUMS))}
inline constexpr EnumSpec enum_specs[] = {{
{filled(enums, 4)}
}};

{lines(map(placement, MESSAGES))}
}}  // namespace onnxmap::proto::detail

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
"""


def onnx_classes_header() -> str:
    return f"""\
#pragma once

// The classes in the namespace of protoc's, where a program may have declared them ahead.

#ifndef ONNX_NAMESPACE
#define ONNX_NAMESPACE onnx
#endif

#include "onnxmap/proto/detail/google_names.hpp"

// If that namespace is onnxmap::proto, it has them already.
#define ONNXMAP_STARTS_WITH_onnxmap ~, 1,
#define ONNXMAP_SECOND(first, second, ...) second
#define ONNXMAP_SECOND_OF(...) ONNXMAP_SECOND(__VA_ARGS__)
#define ONNXMAP_STARTS_WITH(name) ONNXMAP_STARTS_WITH_##name
#define ONNXMAP_IS_OURS(name) ONNXMAP_SECOND_OF(ONNXMAP_STARTS_WITH(name), 0, ~)
#if !ONNXMAP_IS_OURS(ONNX_NAMESPACE)

// The tag keeps each function's symbol apart from that of protoc's function of the same name.
#ifdef __GNUC__
#define ONNXMAP_TAGGED __attribute__((abi_tag("onnxmap")))
#else
#define ONNXMAP_TAGGED
#endif

namespace ONNX_NAMESPACE {{

{lines(f"class {cpp_name(message)};" for message in MESSAGES)}

{lines(enum_declaration(enum, TAGGED) for enum in ENUMS)}
{lines(map(derived_class, MESSAGES))}
}}

#undef ONNXMAP_TAGGED
#endif
"""


GOOGLE_HEADERS = [
    *("arena", "descriptor", "message", "message_lite", "repeated_field", "repeated_ptr_field"),
    *("text_format", "io/coded_stream", "io/zero_copy_stream", "io/zero_copy_stream_impl"),
    *("io/zero_copy_stream_impl_lite", "stubs/common", "stubs/port"),
    *("util/delimited_message_util", "util/json_util"),
]


def google_header(name: str) -> str:
    return f"""\
#if defined(ONNXMAP_USE_LIBPROTOBUF) && defined(__GNUC__)
#pragma GCC system_header
#include_next <google/protobuf/{name}>
#else
#include "onnxmap/proto/detail/google_names.hpp"
#endif
"""


def libprotobuf_header(name: str) -> str:
    """Protoc's output starts with it, so a file that gets here is one for the real library."""
    return f"""\
#if !defined(__GNUC__)
#include "This file needs libprotobuf. Move it to a target that does not link to onnxmap-dropin"
#elif defined(ONNXMAP_USES_DROPIN)
#include "This file needs libprotobuf. Define ONNXMAP_USE_LIBPROTOBUF for it, and keep \
ONNX code in other files"
#endif
#pragma GCC system_header
#ifndef ONNXMAP_USE_LIBPROTOBUF
#define ONNXMAP_USE_LIBPROTOBUF
#endif
#include_next <google/protobuf/{name}>
"""


def dropin_headers() -> Iterator[tuple[str, str]]:
    """The headers that loaders include. All of a kind are the same."""
    yield "onnxmap_classes.h", onnx_classes_header()
    classes = '#include "onnxmap/dropin/onnxmap_classes.h"\n'
    for schema in ("onnx", "onnx-ml", "onnx-data", "onnx-operators", "onnx-operators-ml"):
        yield f"{schema}.pb.h", classes
        yield f"onnx/{schema}.pb.h", classes
    # ONNX's own wrappers, for a loader that has none of ONNX's source.
    for schema in ("onnx", "onnx-data", "onnx-operators"):
        yield f"onnx/{schema}_pb.h", classes + "#ifndef ONNX_API\n#define ONNX_API\n#endif\n"
    for header in GOOGLE_HEADERS:
        yield f"google/protobuf/{header}.h", google_header(f"{header}.h")
    for header in ("port_def.inc", "runtime_version.h"):
        yield f"google/protobuf/{header}", libprotobuf_header(header)


def write_all(folder: Path) -> None:
    files = {
        "include/onnxmap/proto/messages.hpp": classes_header(),
        "generated/placements.hpp": placements_header(),
        **{f"include/onnxmap/dropin/{name}": text for name, text in dropin_headers()},
    }
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(BANNER + text, newline="\n")


if __name__ == "__main__":
    write_all(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT)

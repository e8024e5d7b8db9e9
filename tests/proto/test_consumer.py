"""A loader that was written for libprotobuf, built on an installed copy of the drop-in."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

HERE = Path(__file__).parent
LOADER = HERE / "consumer/loader.cpp"
VALUES = np.arange(70_000, dtype=np.float32)
COMPILER = [os.environ["CXX"], *shlex.split(os.environ["CXXFLAGS"])]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def starts_in(path):
    return [
        found.start() for found in re.finditer(re.escape(VALUES.tobytes()[:64]), path.read_bytes())
    ]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Its four tensors start at each place within four bytes, and are large enough to map."""
    tensors = [onnx.numpy_helper.from_array(VALUES, name) for name in "abcd"]
    nodes = [onnx.helper.make_node(op, [], []) for op in ("Relu", "Add", "Mul")]
    path = tmp_path_factory.mktemp("model") / "model.onnx"
    onnx.save(onnx.helper.make_model(onnx.helper.make_graph(nodes, "g", [], [], tensors)), path)
    assert {start % 4 for start in starts_in(path)} == {0, 1, 2, 3}
    return path


def expected_output(misaligned=0):
    return f"4 FLOAT Add Mul Relu, {misaligned} misaligned\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", os.environ["ONNXMAP_BUILD"], "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def flags(prefix):
    (package,) = prefix.rglob("onnxmap-dropin.pc")
    only_ours = os.environ | {"PKG_CONFIG_LIBDIR": str(package.parent)}
    given = output_of("pkg-config", "--cflags", "--libs", "onnxmap-dropin", env=only_ours)
    return [*shlex.split(given), f"-Wl,-rpath,{package.parents[1]}"]


def test_cmake_component(prefix, model, tmp_path):
    output_of("cmake", "-S", LOADER.parent, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    assert output_of(tmp_path / "loader", model) == expected_output()
    commands = (tmp_path / "compile_commands.json").read_text()
    assert re.findall(r"-std=\S+", commands) == ["-std=c++11"]

    # The loader's own operator is all that could meet a symbol of libprotobuf or of libonnx.
    symbols = output_of("nm", "--extern-only", "--just-symbols", tmp_path / "loader").split()
    theirs = [name for name in symbols if re.match(r"_Z(T[VIS]|GVZ|Z)?NK?(4onnx|6google)", name)]
    assert len(theirs) > 10
    assert [name for name in theirs if "B7onnxmap" not in name] == [
        "_ZN4onnxlsERSoRKNS_9NodeProtoE"
    ]


@pytest.mark.parametrize(
    "options",
    [
        "-std=c++20 -DONNX_NAMESPACE=vendor_onnx -DONNXMAP_UNALIGNED_WEIGHTS",
        "-std=c++17 -DONNX_NAMESPACE=onnxmap::proto",
    ],
)
def test_pkg_config_and_build_options(flags, model, tmp_path, options):
    output_of(*COMPILER, *options.split(), LOADER, *flags, "-o", tmp_path / "loader")
    misaligned = sum(start % 16 != 0 for start in starts_in(model)) * ("UNALIGNED" in options)
    assert output_of(tmp_path / "loader", model) == expected_output(misaligned)


def test_another_schema_on_libprotobuf_in_the_same_target(flags, tmp_path):
    (tmp_path / "other.proto").write_text('syntax = "proto3"; message Other { int32 n = 1; }')
    output_of("protoc", "--cpp_out=.", "other.proto", cwd=tmp_path)
    text, other, ours = "<google/protobuf/text_format.h>", '"other.pb.h"', "<onnx/onnx_pb.h>"

    def source(name, headers, code=""):
        path = tmp_path / f"{name}.cpp"
        path.write_text("".join(f"#include {header}\n" for header in headers) + code)
        return path

    parse = "google::protobuf::TextFormat::ParseFromString"
    theirs = f'int other() {{ Other o; {parse}("n: 3", &o); return o.n(); }}'
    main = f"""int other();
    int main() {{
      onnx::ModelProto m; {parse}("ir_version: 4", &m); return m.ir_version() * other();
    }}"""
    files = (
        source("theirs", [other, text, '"other.pb.cc"'], theirs),
        source("main", [text, ours], main),
    )
    output_of(*COMPILER, *files, *flags, "-lprotobuf", "-o", tmp_path / "both")
    assert subprocess.run(tmp_path / "both").returncode == 12

    def errors(headers, *options):
        command = [*COMPILER, "-E", "-o", os.devnull, *options, source("mixed", headers), *flags]
        return re.findall(
            r"error: .*", subprocess.run(command, capture_output=True, text=True).stderr
        )

    for headers, remedy in [
        ([ours, other], "keep ONNX code in other files"),
        ([other, ours], "Move its ONNX code to another file"),
        ([text, other], "Define ONNXMAP_USE_LIBPROTOBUF"),
    ]:
        (error,) = errors(headers)
        assert remedy in error
    assert errors([text, other], "-DONNXMAP_USE_LIBPROTOBUF") == []


BESIDE_THE_WHEEL = """
import ctypes, ctypes.util, os, sys
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
import onnx
library, model = sys.argv[1:]
ctypes.CDLL(ctypes.util.find_library("protobuf"), os.RTLD_GLOBAL)
arguments = (ctypes.c_char_p * 2)(b"loader", model.encode())
assert ctypes.CDLL(library, os.RTLD_GLOBAL).main(2, arguments) == 0
assert len(onnx.shape_inference.infer_shapes(onnx.parser.parse_model(
    '<ir_version: 8, opset_import: ["": 21]> g (float[2] x) => (y) { h = Neg(x) y = Neg(h) }'
)).graph.value_info) > 0
"""


@pytest.mark.skipif("-fsanitize" in os.environ["CXXFLAGS"], reason="Python is not sanitized")
def test_beside_the_onnx_wheel_and_libprotobuf(flags, model, tmp_path):
    library = tmp_path / "loader.so"
    output_of(*COMPILER, "-shared", "-fPIC", LOADER, *flags, "-o", library)
    assert output_of(sys.executable, "-c", BESIDE_THE_WHEEL, library, model) == expected_output()


def test_what_is_left_out_does_not_compile(flags):
    uses = {
        "GetReflection": "model.GetReflection()",
        "Arena": "google::protobuf::Arena arena",
        "Printer": "google::protobuf::TextFormat::Printer printer",
    }
    command = [*COMPILER, "-fsyntax-only", f"-DUSE={';'.join(uses.values())}", LOADER, *flags]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    assert [name for name in uses if not re.search(rf"error: .*\b{name}\b", errors)] == []

import re
import shutil
import subprocess

import pytest
from consumers import COMPILERS, ROOT, output_of, require_working
from released.releases import LAST, unpack_sources


def library_in(prefix):
    (library,) = prefix.glob("lib*/libonnxmap.so")
    return library


def links_to(prefix):
    return [library_in(prefix), f"-Wl,-rpath,{library_in(prefix).parent}"]


def versions_by_symbol(prefix):
    symbols = output_of("nm", "--dynamic", "--defined-only", library_in(prefix))
    return dict(re.findall(r"^\w+ [^A] (.*)@@(.*)$", symbols, re.M))


def marked_in(folder, macro):
    """The names of the classes and functions that a folder's headers mark for export."""
    text = "".join(path.read_text() for path in folder.rglob("*.h*"))
    text = re.sub(r"#define .*", "", text)
    classes = re.findall(rf"(?:class|struct) {macro} (\w+)", text)
    return {*classes, *re.findall(rf"{macro} [^;{{}}]*?(\w+)(?:\[\])?\(", text)}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_it_has_a_soname_and_exports_only_its_interface(hosts, compiler):
    prefix = hosts.installed("shared", compiler)
    dynamic = output_of("readelf", "--dynamic", library_in(prefix))
    assert "Library soname: [libonnxmap.so.1]" in dynamic
    needed = set(re.findall(r"Shared library: \[lib(.*?)\.so", dynamic))
    assert needed <= {"stdc++", "m", "gcc_s", "c"}

    symbols = output_of("nm", "--dynamic", "--defined-only", "--demangle", library_in(prefix))
    exports = re.findall(r"^\w+ [^A] (.*)@@(.*)$", symbols, re.M)
    assert len(exports) == len(re.findall(r"^\w+ [^A] ", symbols, re.M))
    c_calls = {name for name, _ in exports if name.startswith("onnxmap_")}
    assert c_calls == marked_in(prefix / "include", "ONNXMAP_C_API")

    public = marked_in(prefix / "include", "ONNXMAP_API")
    internal = marked_in(prefix.parent / compiler / "_deps/onnxmap-src/src", "ONNXMAP_API")
    for name, version in exports:
        if name not in c_calls:
            scopes = re.match(r"(?:(?:vtable|typeinfo|typeinfo name) for )?onnxmap::([\w:]+)", name)
            assert scopes, name
            assert set(scopes[1].split("::")) & (internal if "PRIVATE" in version else public), name


def test_it_lives_beside_libprotobuf_and_libonnx(hosts, tmp_path):
    prefix = hosts.installed("shared", "gcc")
    source = ROOT / "tests/package/host/beside_libonnx.cpp"
    flags = ["-std=c++20", "-DONNX_ML", "-DONNX_NAMESPACE=onnx", f"-I{prefix}/include"]
    links = [*links_to(prefix), "-lonnx", "-lonnx_proto", "-lprotobuf"]
    output_of("g++", *flags, source, *links, "-o", tmp_path / "both")
    output_of(tmp_path / "both", ROOT / "examples/sample.onnx")


def test_it_keeps_the_c_interface_of_the_last_release(hosts, tmp_path):
    prefix = hosts.installed("shared", "gcc")
    sources = unpack_sources(LAST, tmp_path)
    calls = marked_in(sources / "include", "ONNXMAP_C_API")
    assert "onnxmap_open" in calls
    versions = versions_by_symbol(prefix)
    assert {call: versions.get(call) for call in calls} == dict.fromkeys(calls, "ONNXMAP_1")

    source = sources / "examples/list_tensors.c"
    output_of("gcc", f"-I{sources}/include", source, *links_to(prefix), "-o", tmp_path / "from_c")
    require_working(tmp_path / "from_c")


def test_cpp_symbols_belong_to_one_minor_release(hosts):
    project = re.search(
        r"project\(onnxmap VERSION (\d+\.\d+)", (ROOT / "CMakeLists.txt").read_text()
    )
    versions = versions_by_symbol(hosts.installed("shared", "gcc"))
    of_cpp = {version for symbol, version in versions.items() if not symbol.startswith("onnxmap_")}
    assert {re.sub(r"ONNXMAP_[A-Z]+_(\d+\.\d+).*", r"\1", each) for each in of_cpp} == {project[1]}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_program_with_another_schema_is_refused(hosts, tmp_path, compiler):
    """A change to the schema table renames the namespace, as tests/reference makes sure."""
    prefix = hosts.installed("shared", "gcc")
    include = shutil.copytree(prefix / "include", tmp_path / "include")
    header = include / "onnxmap/detail/extent.hpp"
    header.write_text(re.sub(r"\bschema_\d+", "schema_1", header.read_text()))
    flags = ["-std=c++20", "-O2", "-ffunction-sections", "-Wl,--gc-sections", f"-I{include}"]
    source = ROOT / "tests/package/consumer/main.cpp"
    build = [COMPILERS[compiler][1], *flags, source, *links_to(prefix), "-o", tmp_path / "program"]
    done = subprocess.run(build, capture_output=True, text=True)
    assert done.returncode > 0
    assert re.search("undefined.*onnxmap::detail::schema_1::", done.stderr)

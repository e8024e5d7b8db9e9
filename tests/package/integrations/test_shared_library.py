import re

import pytest
from consumers import ROOT, output_of


def library_in(prefix):
    (library,) = prefix.glob("lib*/libonnxmap.so")
    return library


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
    library = library_in(prefix)
    source = ROOT / "tests/package/host/beside_libonnx.cpp"
    flags = ["-std=c++20", "-DONNX_ML", "-DONNX_NAMESPACE=onnx", f"-I{prefix}/include"]
    links = [library, f"-Wl,-rpath,{library.parent}", "-lonnx", "-lonnx_proto", "-lprotobuf"]
    output_of("g++", *flags, source, *links, "-o", tmp_path / "both")
    output_of(tmp_path / "both", ROOT / "examples/sample.onnx")

"""With `EMBEDDINGS`, these rows hold every pair of route, linkage, compiler and flags."""

import os
import shlex

import pytest
from consumers import BARE, COMPILERS, EMBEDDINGS, ROOT, output_of, require_working

OTHER = {"gcc": "clang", "clang": "gcc"}


@pytest.mark.parametrize("row", EMBEDDINGS, ids=" ".join)
def test_building_it_inside_another_project(hosts, row):
    _, linkage, compiler, _ = row
    prefix = hosts.installed(linkage, compiler)
    library = "libonnxmap.so" if linkage == "shared" else "libonnxmap.a"
    assert [path.name for path in prefix.glob("lib*/libonnxmap.*[ao]")] == [library]
    assert not (prefix / "bin").exists()


@pytest.mark.parametrize(
    ("linkage", "compiler", "flags", "languages"),
    [
        ("shared", "gcc", "", "C;CXX"),
        ("static", "clang", BARE, "C;CXX"),
        ("static", "gcc", "", "C"),
    ],
)
def test_find_package(hosts, linkage, compiler, flags, languages):
    folder = hosts.build(
        f"find-{linkage}-{compiler}",
        compiler,
        flags,
        ROUTE="find_package",
        LANGUAGES=languages,
        CMAKE_PREFIX_PATH=hosts.installed(linkage, OTHER[compiler]),
        CMAKE_DISABLE_FIND_PACKAGE_Boost="ON",
    )
    headers = output_of("ninja", "-C", folder, "-t", "deps")
    assert "/onnxmap/onnxmap.h" in headers
    assert "/boost/" not in headers


@pytest.mark.parametrize(
    ("linkage", "compiler", "flags"), [("static", "gcc", ""), ("shared", "clang", BARE)]
)
def test_pkg_config(hosts, tmp_path, linkage, compiler, flags):
    (libraries,) = hosts.installed(linkage, OTHER[compiler]).glob("lib*")
    only_ours = os.environ | {"PKG_CONFIG_LIBDIR": str(libraries / "pkgconfig")}
    given = shlex.split(output_of("pkg-config", "--cflags", "--libs", "onnxmap", env=only_ours))
    assert all(word.startswith(("-I", "-L", "-l")) for word in given)

    c_compiler, cpp_compiler = COMPILERS[compiler]
    given.append(f"-Wl,-rpath,{libraries}")
    c_source, cpp_source = (
        ROOT / "examples/list_tensors.c",
        ROOT / "tests/package/consumer/main.cpp",
    )
    output_of(c_compiler, "-std=c99", "-pedantic-errors", c_source, *given, "-o", tmp_path / "c")
    output_of(
        cpp_compiler, "-std=c++20", *flags.split(), cpp_source, *given, "-o", tmp_path / "cpp"
    )
    require_working(tmp_path / "c", tmp_path / "cpp")

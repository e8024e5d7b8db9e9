"""The source, against the table of layers in docs/design.md."""

import graphlib
import re

from blocks import ROOT

ROWS = re.findall(r"^\| ((?:`\w+`(?:, )?)+) \|", (ROOT / "docs/design.md").read_text(), re.M)
RANK = {layer: at for at, row in enumerate(ROWS) for layer in re.findall(r"\w+", row)}
SOURCES = sorted((ROOT / "src").rglob("*.?pp"))


def layer_of(path):
    """The innermost folder that the table names."""
    return [name for name in path.relative_to(ROOT).parent.parts if name in RANK][-1]


def test_includes_run_one_way():
    assert RANK.keys() == set(map(layer_of, SOURCES))
    upward = [
        (path.relative_to(ROOT), used)
        for path in SOURCES
        for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.M)
        if used not in (layer_of(path), "onnxmap") and RANK[used] >= RANK[layer_of(path)]
    ]
    assert upward == []


# What C++ and the libraries that work on every system bring. Few standard headers have a `.h`.
PORTABLE = (
    r"(?!csignal>)\w+>|stdlib\.h>"
    r"|(onnxmap|embedded|CLI|curl|fmt|rapidjson|openssl|boost/iostreams|nanobind|numpy)/"
)
EXTENSIONS = r"\b__(builtin_|int128|declspec|forceinline|attribute|extension|asm)|\[\[\w+::"
UNPORTABLE = re.compile(
    rf"^ *# *include <(?!{PORTABLE}).*|^ *# *pragma (?!once).*|{EXTENSIONS}", re.M
)


def test_only_the_platform_layer_knows_the_system_and_the_compiler():
    for sample in ("#include <unistd.h>", "__builtin_trap()", "__int128 x;", "[[gnu::cold]]"):
        assert UNPORTABLE.search(sample)
    headers = [path for path in (ROOT / "include").rglob("*.hpp") if path.name != "api.hpp"]
    others = [path for path in SOURCES if layer_of(path) != "platform"]
    found = [
        (path.relative_to(ROOT), match[0])
        for path in (*headers, *others, *(ROOT / "python/src").glob("*.?pp"))
        for match in UNPORTABLE.finditer(path.read_text())
    ]
    assert found == []


def test_python_modules_import_in_no_circle():
    """Imports for type checkers count too."""
    imports = {
        path.stem: re.findall(r"^ *from \.(\w+) import", path.read_text(), re.M)
        for path in (ROOT / "python/onnxmap").glob("*.py")
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order[-1] == "__init__"

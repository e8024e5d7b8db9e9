"""The source, against the table of layers in docs/design.md."""

import graphlib
import re

from blocks import ROOT

ROWS = re.findall(
    r"^\| ((?:`[\w/]+`(?:, )?)+) \|.*\|(.*)\|$", (ROOT / "docs/design.md").read_text(), re.M
)
FOLDERS = {name: at for at, (row, _) in enumerate(ROWS) for name in re.findall(r"[\w/]+", row)}
PUBLIC = {name: at for at, (_, row) in enumerate(ROWS) for name in re.findall(r"`(.*?)`", row)}
READER = max(at for name, at in FOLDERS.items() if name.startswith("reader/"))

INCLUDE = ROOT / "include/onnxmap"
SOURCES = sorted((ROOT / "src").rglob("*.?pp"))
HEADERS = sorted(set(INCLUDE.rglob("*.h*")) - set(INCLUDE.glob("dropin/**/*")))
SEARCHED = [ROOT / "include", *(ROOT / "src").glob("**/")]


def layer_of(path):
    """The innermost folder that the table names."""
    folders = (folder.as_posix() for folder in path.relative_to(ROOT / "src").parents)
    return next(name for name in folders if name in FOLDERS)


def rank_of(path):
    """A public header that the table does not name is a view's, unless its folder is named."""
    if not path.is_relative_to(INCLUDE):
        return FOLDERS[layer_of(path)]
    return PUBLIC.get(path.relative_to(INCLUDE).parts[0], FOLDERS["reader/views"])


def included_by(path):
    for name in re.findall(r'^#include "(\S+)"', path.read_text(), re.M):
        found = (folder / name for folder in (path.parent, *SEARCHED))
        yield from [each for each in found if each.exists()][:1]


def is_allowed(path, used):
    if rank_of(path) <= READER and used.is_relative_to(INCLUDE):
        return rank_of(used) <= READER
    if path.is_relative_to(INCLUDE):
        return used.is_relative_to(INCLUDE) and rank_of(used) <= rank_of(path)
    if used.is_relative_to(INCLUDE):
        return rank_of(used) <= rank_of(path)
    return layer_of(used) == layer_of(path) or rank_of(used) < rank_of(path)


def test_includes_run_one_way():
    assert FOLDERS.keys() == set(map(layer_of, SOURCES))
    assert all((INCLUDE / name).exists() for name in PUBLIC)
    assert not is_allowed(INCLUDE / "tensor.hpp", INCLUDE / "model.hpp")
    upward = [
        (path.relative_to(ROOT).as_posix(), used.relative_to(ROOT).as_posix())
        for path in (*SOURCES, *HEADERS)
        for used in included_by(path)
        if not is_allowed(path, used)
    ]
    assert upward == []


def test_the_reader_knows_no_file_thread_or_flag():
    outside = re.compile(
        r"#include <(filesystem|\w*stream|thread|mutex|future|condition_variable|\w+/.*)>"
        r'|"[^"\n]*--[a-z]+[^"\n]*"'
    )
    assert outside.search("#include <boost/any.hpp>") and outside.search('"raise it (--most)"')
    reader = [path for path in (*SOURCES, *HEADERS) if rank_of(path) <= READER]
    assert INCLUDE / "tensor.hpp" in reader
    assert [(path, m[0]) for path in reader for m in outside.finditer(path.read_text())] == []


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
    headers = [path for path in HEADERS if path.suffix == ".hpp" and path.name != "api.hpp"]
    others = [path for path in SOURCES if not {"platform", "cpu"} & set(path.parts)]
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

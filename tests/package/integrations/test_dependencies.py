"""Versions of what onnxmap is built with, other than Debian's."""

import json
import shlex
from pathlib import Path

from consumers import ROOT, output_of
from support.needs import lacking


def test_a_current_rapidjson_is_found_and_compiles(tmp_path):
    prefix = ROOT / "build/conda"
    found = list(prefix.glob("lib*/cmake/RapidJSON"))
    if not found:
        lacking("a current RapidJSON is not installed, which takes micromamba")
    options = [f"-DRapidJSON_DIR={found[0]}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    output_of("cmake", "-GNinja", "-S", ROOT, "-B", tmp_path, *options)
    entries = json.loads((tmp_path / "compile_commands.json").read_text())
    (reader,) = (each for each in entries if "other_tools" in each["file"])
    listed = tmp_path / "headers"
    output_of(*shlex.split(reader["command"]), "-fsyntax-only", "-MD", "-MF", listed, cwd=tmp_path)
    assert f"{prefix.name}/include/rapidjson/reader.h" in listed.read_text()


def test_a_boost_without_files_for_cmake_is_found(tmp_path):
    """As Red Hat's is."""
    hidden = ";".join(map(str, Path("/usr/lib").glob("*/cmake/Boost-*")))
    hidden += ";" + hidden.replace("/usr/lib", "/lib")
    output_of("cmake", "-GNinja", "-S", ROOT, "-B", tmp_path, f"-DCMAKE_IGNORE_PATH={hidden}")
    assert "Boost_DIR:PATH=Boost_DIR-NOTFOUND" in (tmp_path / "CMakeCache.txt").read_text()
    assert "libboost_iostreams" in (tmp_path / "build.ninja").read_text()

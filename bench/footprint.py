#!/usr/bin/env python3
"""Measure what embedding costs, beside libprotobuf's lite runtime with ONNX's generated code."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import onnx

COMPILER = ["g++", "-std=c++20", "-O2", "-DNDEBUG"]


def compile_with(*arguments: object) -> str:
    command = [*COMPILER, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def stripped_size(scratch: Path, *inputs: object) -> int:
    library = scratch / "library.so"
    compile_with("-shared", "-fPIC", "-s", "-o", library, *inputs)
    return library.stat().st_size


def seconds_to_include(header: str, folder: Path, scratch: Path) -> float:
    source = scratch / "includes.cpp"
    source.write_text(f"#include <{header}>\n")
    start = time.perf_counter()
    compile_with("-c", "-I", folder, "-o", scratch / "includes.o", source)
    return time.perf_counter() - start


def measure(core: Path, scratch: Path) -> dict[str, dict[str, float]]:
    package = Path(onnx.__file__).parent
    protoc = ["protoc", f"--proto_path={package}", f"--cpp_out={scratch}", "onnx-ml.proto"]
    subprocess.run(protoc, check=True)
    runtime = Path(compile_with("-print-file-name=libprotobuf-lite.so")).stat().st_size
    include = Path(__file__).parent.parent / "include"
    rounds = [
        (
            seconds_to_include("onnxmap/onnxmap.hpp", include, scratch),
            seconds_to_include("onnx-ml.pb.h", scratch, scratch),
        )
        for _ in range(5)
    ]
    whole = ["-Wl,--whole-archive", core, "-Wl,--no-whole-archive", "-Wl,--gc-sections"]
    return {
        "onnxmap": {
            "bytes": stripped_size(scratch, *whole),
            "seconds": statistics.median(ours for ours, _ in rounds),
        },
        "libprotobuf": {
            "bytes": runtime + stripped_size(scratch, scratch / "onnx-ml.pb.cc"),
            "seconds": statistics.median(theirs for _, theirs in rounds),
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("core", type=Path, help="the release build's libonnxmap.a")
    core = parser.parse_args().core
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(core, Path(scratch))))


if __name__ == "__main__":
    main()

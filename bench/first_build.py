#!/usr/bin/env python3
"""Time a consumer's first build of the README's example, with onnxmap as its subdirectory."""

import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_SECONDS = 40
PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
add_subdirectory("{root}" onnxmap)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE {target})
"""


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_build(target: str, folder: Path) -> float:
    example = re.findall(r"```cpp\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[0]
    (folder / "example.cpp").write_text(example)
    (folder / "CMakeLists.txt").write_text(PROJECT.format(root=ROOT.as_posix(), target=target))
    before = seconds_of_children()
    for step in (
        ["-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"],
        ["--build", "build"],
    ):
        subprocess.run(["cmake", *step], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return seconds_of_children() - before


def main() -> int:
    print("| A first release build | Seconds of CPU |\n|---|--:|")
    seconds = {}
    for target in ("onnxmap::reader", "onnxmap::onnxmap"):
        with tempfile.TemporaryDirectory() as folder:
            seconds[target] = first_build(target, Path(folder))
        print(f"| `{target}` | {seconds[target]:.0f} |")
    return int(seconds["onnxmap::reader"] > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Compare the Python package with onnx, onnx-ir and safetensors, and print a Markdown table.

Each figure is the median of runs in fresh processes, taken in turn, with the files in the page
cache and the imports outside the timing. onnx-ir, which is slow and in no target, runs once.
The exit code is 1 if a target is missed. `onnxmap` must be importable: install it, or put
build/release/python on PYTHONPATH.
"""

import argparse
import importlib
import multiprocessing
import os
import re
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

ROUNDS = 27

# Each is given its package and a file. It returns what a user would hold on to, and a count that
# must agree with its peers'.
Work = Callable[[Any, Path], tuple[object, int]]


def our_arrays(onnxmap: Any, path: Path) -> tuple[object, int]:
    arrays = [tensor.numpy() for tensor in onnxmap.open(path).graph.initializer]
    return arrays, len(arrays)


def our_weights(onnxmap: Any, path: Path) -> tuple[object, int]:
    """More than the peers do: this also searches every node for Constants and subgraphs."""
    arrays = [tensor.numpy() for tensor in onnxmap.open(path).weights.values()]
    return arrays, len(arrays)


def onnx_arrays(onnx: Any, path: Path) -> tuple[object, int]:
    model = onnx.load(path)
    arrays = [onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer]
    return (model, arrays), len(arrays)


def ir_arrays(onnx_ir: Any, path: Path) -> tuple[object, int]:
    model = onnx_ir.load(path)
    arrays = [value.const_value.numpy() for value in model.graph.initializers.values()]
    return (model, arrays), len(arrays)


def safetensors_shapes(safetensors: Any, path: Path) -> tuple[object, int]:
    file = safetensors.safe_open(path, framework="numpy")
    shapes = [file.get_slice(name).get_shape() for name in file.keys()]  # noqa: SIM118
    return file, len(shapes)


def read_nodes(model: Any) -> tuple[object, int]:
    """Every node, attribute and list, into a sum that any missed value would change."""
    total = 0.0
    for node in model.graph.node:
        total += len(node.op_type) + len(node.name)
        total += sum(map(len, node.input)) + sum(map(len, node.output))
        for attribute in node.attribute:
            total += len(attribute.name) + attribute.type + attribute.i + attribute.f
            total += sum(attribute.ints) + sum(attribute.floats)
            total += len(attribute.s) + sum(map(len, attribute.strings))
    return model, round(total)


def our_nodes(onnxmap: Any, path: Path) -> tuple[object, int]:
    return read_nodes(onnxmap.open(path))


def onnx_nodes(onnx: Any, path: Path) -> tuple[object, int]:
    return read_nodes(onnx.load(path))


class Contender(NamedTuple):
    label: str
    package: str
    work: Work
    file: str
    runs: int = ROUNDS


class Figures(NamedTuple):
    milliseconds: float
    megabytes: float
    tally: int


ARRAYS = [
    Contender("`onnxmap.open`", "onnxmap", our_arrays, "embedded.onnx"),
    Contender("`onnxmap.open`, through `weights`", "onnxmap", our_weights, "embedded.onnx"),
    Contender("`onnx.load`", "onnx", onnx_arrays, "embedded.onnx", runs=3),
    Contender("`onnx_ir.load`", "onnx_ir", ir_arrays, "embedded.onnx", runs=1),
    Contender(
        "`safe_open`, shapes alone", "safetensors", safetensors_shapes, "embedded.safetensors"
    ),
]
NODES = {
    workload: [
        Contender("`onnxmap.open`", "onnxmap", our_nodes, f"{workload}.onnx", runs=3),
        Contender("`onnx.load`", "onnx", onnx_nodes, f"{workload}.onnx", runs=3),
    ]
    for workload in ("graph", "trees", "piper")
}


def anonymous_megabytes() -> float:
    (kibibytes,) = re.findall(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def measure(contender: Contender, folder: Path) -> Figures:
    importlib.import_module("numpy")
    package = importlib.import_module(contender.package)
    path = folder / contender.file
    memory = anonymous_megabytes()
    start = time.perf_counter()
    _held, tally = contender.work(package, path)
    seconds = time.perf_counter() - start
    return Figures(seconds * 1000, anonymous_megabytes() - memory, tally)


def in_a_fresh_process(function: Callable[..., Any], *args: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def write_twin(model: Path, twin: Path) -> None:
    weights = importlib.import_module("onnxmap").open(model).weights
    partial = twin.with_suffix(".partial")
    arrays = {name: tensor.numpy() for name, tensor in weights.items()}
    importlib.import_module("safetensors.numpy").save_file(arrays, partial)
    partial.rename(twin)


def load_into_cache(path: Path) -> None:
    """As one read from disk leaves it. A file that was just written is cheaper to map."""
    with path.open("rb", buffering=0) as file:
        os.fdatasync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        while file.read(128 << 10):
            pass


def contest(contenders: list[Contender], folder: Path) -> list[Figures]:
    for file in {contender.file for contender in contenders}:
        load_into_cache(folder / file)
    runs: list[list[Figures]] = [[] for _ in contenders]
    for turn in range(ROUNDS):
        for contender, figures in zip(contenders, runs, strict=True):
            if turn % (ROUNDS // contender.runs) == 0:
                figures.append(in_a_fresh_process(measure, contender, folder))
    if len({run.tally for figures in runs for run in figures}) != 1:
        sys.exit(f"the readers disagree about {contenders[0].file}")
    return [Figures(*map(statistics.median, zip(*figures, strict=True))) for figures in runs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where make_workloads.py wrote the models")
    folder = parser.parse_args().folder
    twin = folder / "embedded.safetensors"
    if not twin.exists():
        in_a_fresh_process(write_twin, folder / "embedded.onnx", twin)
    arrays = contest(ARRAYS, folder)
    nodes = {workload: contest(readers, folder) for workload, readers in NODES.items()}

    print("| Work | Reader | Time, ms | More anonymous memory, MB |\n|---|---|--:|--:|")
    for work, contenders, medians in (
        ("`embedded`: open, and take every array", ARRAYS, arrays),
        *((f"`{name}`: open, and read every node", NODES[name], nodes[name]) for name in NODES),
    ):
        for contender, (milliseconds, megabytes, _) in zip(contenders, medians, strict=True):
            print(f"| {work} | {contender.label} | {milliseconds:,.2f} | {megabytes:,.1f} |")

    ours, _, onnx, _, safetensors = arrays
    faster = onnx.milliseconds / ours.milliseconds
    slower = ours.milliseconds / safetensors.milliseconds
    targets = [
        ("`embedded`: x `onnx.load`'s speed", faster, "at least 200", faster >= 200),
        ("`embedded`: x `safe_open`'s time", slower, "at most 3", slower <= 3),
        ("`embedded`: more anonymous memory, MB", ours.megabytes, "under 10", ours.megabytes < 10),
    ]
    for workload, (mapped, parsed) in nodes.items():
        times = parsed.milliseconds / mapped.milliseconds
        targets.append((f"`{workload}`: x `onnx.load`'s speed", times, "at least 5", times >= 5))
    print("\n| Figure | Measured | Target | Met |\n|---|--:|---|---|")
    for figure, measured, target, met in targets:
        print(f"| {figure} | {measured:,.2f} | {target} | {'yes' if met else 'NO'} |")
    return 0 if all(met for *_, met in targets) else 1


if __name__ == "__main__":
    sys.exit(main())

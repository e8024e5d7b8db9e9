#!/usr/bin/env python3
"""Time `onnxmap tensors --stats` against NumPy and `memcpy`, warm, and print Markdown tables.

The command is timed as a whole process. NumPy works on onnxmap's arrays, in a process that has
already imported it, and must give the same answers. Each time is the median of runs taken in turn.
The exit code is 1 if a target is missed. `onnxmap` must be on the PATH, and importable.
"""

import argparse
import ctypes
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from onnx import helper, numpy_helper
from python_peers import load_into_cache

import onnxmap

KEYS = ("min", "max", "mean", "std", "zeros", "nan", "inf")
# NumPy is quickest on parts that stay in the processor's cache.
PART = 1 << 15


def with_the_command(path: Path) -> list[list[float]]:
    line = ["onnxmap", "tensors", str(path), "--stats", "--json"]
    rows = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)
    return [[row["stats"][key] for key in KEYS] for row in rows]


def plain_statistics(array: Any) -> list[Any]:
    """As one would write it, with a pass for each figure."""
    finite = np.isfinite(array)
    values = array if finite.all() else array[finite]
    nan = np.count_nonzero(np.isnan(array)) if values is not array else 0
    counts = [np.count_nonzero(array == 0), nan, array.size - values.size - nan]
    if values.size == 0:
        return [None] * 4 + counts
    spread = [values.mean(dtype=np.float64), values.std(dtype=np.float64)]
    return [values.min(), values.max(), *spread, *counts]


def tuned_statistics(array: Any) -> list[Any]:
    """The quickest way that we found: one pass, by parts, with a cheaper formula for deviation."""
    low, high, count, total, squares, zeros, nan, inf = np.inf, -np.inf, 0, 0.0, 0.0, 0, 0, 0
    flat = array.reshape(-1)
    for start in range(0, flat.size, PART):
        part = flat[start : start + PART].astype(np.float64)
        if not np.isfinite(part_sum := part.sum()):
            nan += int(np.count_nonzero(np.isnan(part)))
            inf += int(np.count_nonzero(np.isinf(part)))
            part = part[np.isfinite(part)]
            part_sum = part.sum()
        low, high = part.min(initial=low), part.max(initial=high)
        count, total = count + part.size, total + part_sum
        squares += np.einsum("i,i", part, part)
        zeros += int(np.count_nonzero(part == 0))
    if count == 0:
        return [None] * 4 + [zeros, nan, inf]
    mean = total / count
    return [low, high, mean, np.sqrt(max(squares / count - mean**2, 0)), zeros, nan, inf]


def with_numpy(path: Path, of: Callable[[Any], list[Any]]) -> list[list[float]]:
    with onnxmap.open(path) as model, np.errstate(invalid="ignore"):
        return [of(tensor.numpy()) for _, tensor in model.all_tensors()]


def write_weights(source: Path, output: Path, dtype: type, copies: int) -> Path:
    """The source's float32 weights, so many times over."""
    with onnxmap.open(source) as model, np.errstate(over="ignore"):
        tensors = [
            numpy_helper.from_array(tensor.numpy().astype(dtype), f"{copy}.{name}")
            for copy in range(copies)
            for name, tensor in model.weights.items()
            if tensor.dtype == np.float32
        ]
    graph = helper.make_graph([], "weights", [], [], tensors)
    output.write_bytes(helper.make_model(graph).SerializeToString())
    return output


def timed(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def memcpy_time(size: int) -> float:
    """On one thread, between buffers that have been touched."""
    source, target = np.ones(size, np.uint8), np.ones(size, np.uint8)
    line = (ctypes.memmove, target.ctypes.data, source.ctypes.data, size)
    return statistics.median(timed(*line)[0] for _ in range(5))


def contest(path: Path, rounds: int) -> list[float]:
    """The times of the command, plain NumPy, tuned NumPy and `memcpy`."""
    copying = memcpy_time(path.stat().st_size)
    load_into_cache(path)
    ours: list[tuple[float, Any]] = []
    plain: list[tuple[float, Any]] = []
    tuned: list[tuple[float, Any]] = []
    for turn in range(rounds):
        ours.append(timed(with_the_command, path))
        tuned.append(timed(with_numpy, path, tuned_statistics))
        if turn == 0 or plain[0][0] < 5:  # On float16, it takes half a minute.
            plain.append(timed(with_numpy, path, plain_statistics))
    found = np.array(ours[0][1], float)
    for runs in (plain, tuned):
        if not np.allclose(found, np.array(runs[0][1], float), 1e-6, 1e-6, equal_nan=True):
            sys.exit(f"NumPy disagrees about {path}")
    return [*(statistics.median(run[0] for run in runs) for runs in (ours, plain, tuned)), copying]


def peak_megabytes(path: Path) -> float:
    """By GNU time, since a child of this process would start with this process's peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        line = ["time", "-f%M", "-o", report.name, "onnxmap", "tensors", str(path), "--stats"]
        subprocess.run(line, stdout=subprocess.DEVNULL, check=True)
        return int(report.read()) * 1024 / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where make_workloads.py wrote the models")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each reader")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        kokoro = options.folder / "kokoro.onnx"
        workloads = {
            "float32 Kokoro": kokoro,
            "float32 Kokoro x 4": write_weights(kokoro, Path(scratch, "32.onnx"), np.float32, 4),
            "float16 Kokoro x 4": write_weights(kokoro, Path(scratch, "16.onnx"), np.float16, 4),
            # Its weights are random bits, so one in 32 is NaN.
            "float16 `embedded`": options.folder / "embedded.onnx",
        }
        results = {kind: contest(path, options.rounds) for kind, path in workloads.items()}

    print("| Weights, ms | `tensors --stats` | Plain NumPy | Tuned NumPy | `memcpy` |")
    print("|---|--:|--:|--:|--:|")
    figures = []
    for kind, times in results.items():
        print(f"| {kind} |", " | ".join(f"{1000 * seconds:,.0f}" for seconds in times), "|")
        plain, tuned, copying = (seconds / times[0] for seconds in times[1:])
        figures += [
            (f"{kind}: x the speed of plain NumPy", plain, "at least 5", plain >= 5),
            (f"{kind}: x the speed of tuned NumPy", tuned, "goal: 5", tuned >= 5),
            (f"{kind}: x the speed of `memcpy`", copying, "goal: 0.5", copying >= 0.5),
        ]
    peak = peak_megabytes(options.folder / "external.onnx")
    figures.append(("`external`: peak resident MB", peak, "under 128", peak < 128))

    print("\n| Figure | Measured | Target | Met |\n|---|--:|---|---|")
    for figure, value, target, met in figures:
        print(f"| `--stats`, {figure} | {value:,.2f} | {target} | {'yes' if met else 'NO'} |")
    return 0 if all(met or target.startswith("goal") for *_, target, met in figures) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Compare `load`, `save` and `inference_session` with the usual calls, and print Markdown tables.

Each figure is the median of runs in fresh processes, taken in turn, with the files in the page
cache and the imports outside the timing. Memory is how far the peak of all resident pages rose,
mapped ones included. The exit code is 1 if a target is missed. `onnxmap` must be importable.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from python_load import touch_and_free
from python_peers import in_a_fresh_process, load_into_cache

import onnxmap

PACKAGES: dict[str, Any] = {"onnxmap": onnxmap, "onnx": onnx}
SESSIONS = "`InferenceSession`", "`inference_session`", "`inference_session`, saving memory"


class Cost(NamedTuple):
    seconds: float
    peak: float
    best_run: float = 0


def resident(kind: str) -> int:
    (kibibytes,) = re.findall(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024


def start_measuring() -> Callable[[], Cost]:
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from here.
    before, start = resident("VmRSS"), time.perf_counter()
    return lambda: Cost(time.perf_counter() - start, resident("VmHWM") - before)


def loading(package: str, path: Path) -> Cost:
    touch_and_free(2 * sum(weight_sizes(path)))
    cost = start_measuring()
    _held = PACKAGES[package].load(path)
    return cost()


def saving(package: str, path: Path) -> Cost:
    proto = onnxmap.load(path)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        cost = start_measuring()
        PACKAGES[package].save(proto, f"{folder}/out.onnx")
        with open(f"{folder}/out.onnx", "rb") as file:
            os.fsync(file)
        return cost()


def starting(kind: str, path: Path, from_bytes: bool) -> Cost:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The first session of a process also sets up the runtime.
    onnxruntime.InferenceSession(Path(__file__).parents[1] / "examples/sample.onnx", options)
    source = path.read_bytes() if from_bytes else path
    data_files = path.parent.glob(f"{path.name}_data") if from_bytes else ()
    data = {file.name: file.read_bytes() for file in data_files}

    cost = start_measuring()
    if kind == SESSIONS[0]:
        if data:
            sizes = [len(each) for each in data.values()]
            options.add_external_initializers_from_files_in_memory([*data], [*data.values()], sizes)
        session = onnxruntime.InferenceSession(source, options)
    else:
        resolver = data.get if from_bytes else None
        small = kind == SESSIONS[2]
        session = onnxmap.inference_session(source, options, save_memory=small, resolver=resolver)
    ready = cost().seconds
    feed = {each.name: np.ones((1, 8), np.int64) for each in session.get_inputs()}
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        session.run(None, feed)
        runs.append(time.perf_counter() - start)
    return Cost(ready, cost().peak, min(runs))


def weight_sizes(path: Path) -> list[int]:
    return [tensor.nbytes for tensor in onnxmap.open(path).weights.values()]


def contest(work: Callable[..., Cost], who: Any, rounds: int, path: Path, *more: Any) -> list[Cost]:
    for file in path.parent.glob(f"{path.name}*"):
        load_into_cache(file)
    runs = [[in_a_fresh_process(work, each, path, *more) for each in who] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*x, strict=True))) for x in zip(*runs, strict=True)]


def show(work: str, call: str, cost: Cost) -> None:
    best_run = f"{cost.best_run * 1000:,.1f}" if cost.best_run else ""
    print(f"| {work} | {call} | {cost.seconds:.2f} | {cost.peak / 1e6:,.1f} | {best_run} |")


Target = tuple[str, float, str, bool]


def compare_loads(folder: Path, rounds: int) -> list[Target]:
    path = folder / "embedded.onnx"
    ours, theirs = contest(loading, PACKAGES, rounds, path)
    show("`embedded`", "`onnxmap.load`", ours)
    show("`embedded`", "`onnx.load`", theirs)
    faster, peak = theirs.seconds / ours.seconds, ours.peak / sum(weight_sizes(path))
    return [
        ("`load`: x `onnx.load`'s speed", faster, "at least 2.5", faster >= 2.5),
        ("`load`: peak, x the weights", peak, "at most 1.15", peak <= 1.15),
    ]


def compare_saves(folder: Path, rounds: int) -> list[Target]:
    path = folder / "embedded.onnx"
    ours, theirs = contest(saving, PACKAGES, rounds, path)
    show("`embedded`", "`onnxmap.save`", ours)
    show("`embedded`", "`onnx.save`, and `fsync`", theirs)
    beyond = (ours.peak - max(weight_sizes(path))) / 1e6
    return [("`save`: MB beyond the largest tensor", beyond, "at most 128", beyond <= 128)]


def compare_sessions(folder: Path, rounds: int) -> list[Target]:
    targets = []
    for path in filter(Path.exists, (folder / "minilm.onnx", folder / "bart.onnx")):
        for from_bytes in False, True:
            work = f"`{path.stem}`, from {'bytes' if from_bytes else 'a path'}"
            costs = contest(starting, SESSIONS, rounds, path, from_bytes)
            for call, cost in zip(SESSIONS, costs, strict=True):
                show(work, call, cost)
        share = costs[2].peak / sum(weight_sizes(path))
        targets.append((f"{work}, saving memory: x the weights", share, "under 0.1", share < 0.1))
    return targets


def main() -> int:
    parts = {"load": compare_loads, "save": compare_saves, "session": compare_sessions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where make_workloads.py wrote the models")
    parser.add_argument("--part", action="append", choices=parts)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Model | Call | Seconds | Adds, MB | Best run, ms |\n|---|---|--:|--:|--:|")
    targets = [
        x for part in options.part or parts for x in parts[part](options.folder, options.rounds)
    ]
    print("\n| Figure | Measured | Target | Met |\n|---|--:|---|---|")
    for figure, measured, target, met in targets:
        print(f"| {figure} | {measured:,.2f} | {target} | {'yes' if met else 'NO'} |")
    return 0 if all(met for *_, met in targets) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Time `load_weights` against Run:ai's Model Streamer and safetensors, and print Markdown tables.

Every reader starts from a path, and ends with all weights in memory of its own. Each figure is the
median of runs in fresh processes, in random order, with the imports outside the timing. The exit
code is 1 if a target is missed. `onnxmap` must be importable: install it, or put
build/release/python on PYTHONPATH.
"""

import argparse
import importlib
import os
import random
import re
import statistics
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from python_peers import in_a_fresh_process, load_into_cache, write_twin

TWIN = "embedded.safetensors"
# Memory that the allocator already held can take this much without the process growing.
SLACK = 32e6


def with_onnxmap(onnxmap: Any, path: Path) -> Any:
    with onnxmap.open(path) as model:
        return model.load_weights()


def with_the_streamer(runai: Any, path: Path) -> Any:
    with runai.SafetensorsStreamer() as streamer:
        streamer.stream_file(str(path), owned=True)
        return dict(streamer.get_tensors())


def with_safetensors(safetensors: Any, path: Path) -> Any:
    """Its NumPy loader copies. Its torch loader would only map the file."""
    return safetensors.load_file(path)


def with_safetensors_pread(safetensors: Any, path: Path) -> Any:
    return safetensors.load_file(path, backend="pread")


class Contender(NamedTuple):
    label: str
    package: str
    load: Callable[[Any, Path], Any]
    files: tuple[str, ...]
    """The first is the one to open."""
    most_runs: int = sys.maxsize
    """A reader that is several times slower needs few runs to show it."""


OURS = [
    Contender("`load_weights`, `embedded`", "onnxmap", with_onnxmap, ("embedded.onnx",)),
    Contender(
        "`load_weights`, `split`", "onnxmap", with_onnxmap, ("split.onnx", "split.onnx_data")
    ),
]
PEERS = [
    Contender("Run:ai Model Streamer", "runai_model_streamer", with_the_streamer, (TWIN,)),
    Contender("safetensors", "safetensors.numpy", with_safetensors, (TWIN,), 3),
    Contender("safetensors, `pread`", "safetensors.numpy", with_safetensors_pread, (TWIN,), 3),
]


class Run(NamedTuple):
    seconds: float
    extra_bytes: float
    """Memory of the process's own that it holds afterwards, beyond the weights."""
    digest: int


def own_memory() -> int:
    found = re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", Path("/proc/self/status").read_text())
    return sum(map(int, found)) * 1024


def evict(path: Path) -> None:
    with path.open("rb") as file:
        os.fdatasync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def touch_and_free(size: int) -> None:
    """A virtual machine is slow to touch memory that it has given back to its host."""
    np.empty(size, np.uint8)[::4096] = 1


def digest_of(arrays: dict[str, Any]) -> int:
    """Covers every element, at a fraction of the cost of hashing them."""
    digest = 0
    for name, array in sorted(arrays.items()):
        sums = np.atleast_2d(array.view(np.uint16)).sum(axis=0, dtype=np.uint16)
        digest = zlib.crc32(f"{name} {array.shape}".encode() + sums.tobytes(), digest)
    return digest


def measure(contender: Contender, folder: Path, cold: bool) -> Run:
    package = importlib.import_module(contender.package)
    paths = [folder / file for file in contender.files]
    size = sum(path.stat().st_size for path in paths)
    if cold:
        for path in paths:
            evict(path)
    # A cold read may also fill the page cache.
    touch_and_free(2 * size if cold else size)
    memory = own_memory()
    start = time.perf_counter()
    weights = contender.load(package, paths[0])
    seconds = time.perf_counter() - start
    grown = own_memory() - memory
    arrays = {name: np.asarray(weight) for name, weight in weights.items()}
    return Run(seconds, grown - sum(array.nbytes for array in arrays.values()), digest_of(arrays))


def contest(folder: Path, cold: bool, rounds: int) -> dict[Contender, list[Run]]:
    runs: dict[Contender, list[Run]] = {contender: [] for contender in OURS + PEERS}
    every_file = {folder / file for contender in runs for file in contender.files}
    for _ in range(rounds):
        for contender, its_runs in random.sample(list(runs.items()), len(runs)):
            if len(its_runs) == contender.most_runs:
                continue
            # Only its own files are cached, so that none is pushed out to make room for weights.
            for path in every_file:
                evict(path)
            for file in () if cold else contender.files:
                load_into_cache(folder / file)
            its_runs.append(in_a_fresh_process(measure, contender, folder, cold))
            if its_runs[-1].extra_bytes < -SLACK:
                sys.exit(f"{contender.label} did not bring the weights into memory of its own")
    if len({run.digest for its_runs in runs.values() for run in its_runs}) != 1:
        sys.exit("the readers disagree about the weights")
    return runs


def median_time(runs: list[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where make_workloads.py wrote the models")
    parser.add_argument("--rounds", type=int, default=15, help="cold runs; a third as many warm")
    options = parser.parse_args()
    folder = options.folder
    if not (folder / TWIN).exists():
        in_a_fresh_process(write_twin, folder / "embedded.onnx", folder / TWIN)
    states = {
        "cold": contest(folder, True, options.rounds),
        "warm": contest(folder, False, -(-options.rounds // 3)),
    }

    print("| Cache | Reader | Time, ms | Least to most, ms | Held beyond the weights, MB |")
    print("|---|---|--:|--:|--:|")
    for state, runs in states.items():
        for contender, its_runs in runs.items():
            times = [run.seconds * 1000 for run in its_runs]
            extra = statistics.median(run.extra_bytes for run in its_runs) / 1e6
            figures = f"{statistics.median(times):,.1f} | {min(times):,.1f} to {max(times):,.1f}"
            print(f"| {state} | {contender.label} | {figures} | {extra:,.1f} |")

    print("\n| Figure | Measured | Target | Met |\n|---|--:|---|---|")
    ratios = {
        f"{state} {ours.label}: x the time of {peer.label}": (
            median_time(runs[ours]) / median_time(runs[peer])
        )
        for state, runs in states.items()
        for ours in OURS
        for peer in PEERS
    }
    for figure, ratio in ratios.items():
        print(f"| {figure} | {ratio:,.2f} | at most 1 | {'yes' if ratio <= 1 else 'NO'} |")
    return 0 if max(ratios.values()) <= 1 else 1


if __name__ == "__main__":
    sys.exit(main())

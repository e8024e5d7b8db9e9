#!/usr/bin/env python3
"""Read the workloads from servers on loopback. Exits with 1 if a target is missed."""

import argparse
import mmap
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from python_load import touch_and_free
from support.servers import ScriptedServer, nginx

import onnxmap

DELAY = 0.05
MB = 1e6
# By message: the fields that lead to tensors. A model's graph, then nodes, attributes, and so on.
WAYS = {"model": {7: "graph"}, "graph": {1: "node", 5: "tensor"}, "node": {5: "attribute"}}
WAYS |= {"attribute": {5: "tensor", 6: "graph"}, "tensor": {}}


def varint(file: mmap.mmap, at: int) -> tuple[int, int]:
    end = next(i for i in range(at, at + 10) if file[i] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * i for i, byte in enumerate(file[at:end])), end


def structure(file: mmap.mmap, at: int, end: int, message: str) -> Iterator[tuple[int, int]]:
    """The stretches that a listing needs: all but the payloads of 4 KiB or more."""
    while at < end:
        start = at
        tag, at = varint(file, at)
        value, body = varint(file, at) if tag & 7 in (0, 2) else (0, at + (4 if tag & 4 else 8))
        at = body + (value if tag & 7 == 2 else 0)
        is_large = at - body >= 4096
        inner = WAYS[message].get(tag >> 3) if is_large else None
        yield start, body if inner or (is_large and message == "tensor") else at
        if inner:
            yield from structure(file, body, at, inner)


def plain_hops(model: Path) -> int:
    """The requests of a reader that takes 4 KiB after a hop, and twice as much each time after."""
    requests = held = step = 0
    with model.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as file:
        for start, end in structure(file, 0, len(file), "model"):
            while end > held:
                step = 2 * step if step and start <= held else 4096
                held = max(held, start) + step
                requests += 1
    return requests


class Cost(NamedTuple):
    round_trips: float
    """The whole command's time, in delays."""
    requests: int
    size: int


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    kept = work()
    elapsed = time.perf_counter() - start
    del kept
    return elapsed


def run(*line: str | Path) -> None:
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL)


def cost(folder: Path, verb: str, workload: str, *rest: str | Path) -> Cost:
    def once() -> Cost:
        with ScriptedServer(folder, delay=DELAY) as server:
            elapsed = seconds(lambda: run("onnxmap", verb, f"{server.url}/{workload}.onnx", *rest))
            return Cost(elapsed / DELAY, len(server.log), server.sent)

    return sorted(once() for _ in range(3))[1]


def load_times(folder: Path, scratch: Path) -> list[float]:
    """Ours, curl's when it discards the bytes, and curl's when it keeps them in memory."""
    with nginx(folder, scratch) as server, tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        url, copy = f"{server.url}/embedded.onnx", Path(memory, "copy")
        contenders: list[Callable[[], object]] = [
            lambda: onnxmap.open(url).load_weights(),
            lambda: run("curl", "-sf", url, "-o", "/dev/null"),
            lambda: run("curl", "-sf", url, "-o", copy),
        ]
        rounds = []
        for _ in range(6):
            touch_and_free((folder / "embedded.onnx").stat().st_size)
            rounds.append([seconds(contender) for contender in contenders])
            copy.unlink()
    return [statistics.median(times[1:]) for times in zip(*rounds, strict=True)]


def rows(folder: Path, scratch: Path) -> Iterator[tuple[str, str, str, bool]]:
    listing = cost(folder, "tensors", "embedded")
    met = listing.size <= 12 * MB and listing.round_trips <= 60
    yield "List `embedded`", describe(listing), "12 MB, 60 round trips", met

    for workload in ("minilm", "kokoro"):
        model = folder / f"{workload}.onnx"
        listing, plain = cost(folder, "tensors", workload), plain_hops(model)
        share = listing.size / model.stat().st_size
        found = f"{describe(listing)}; {listing.round_trips / plain:.2f} of {plain}, {share:.1%}"
        met = listing.round_trips <= plain / 3 and share < 0.05
        yield f"List `{workload}`", found, "A third of plain hopping, 5% of the bytes", met

    name = "model.layers.20.input_layernorm.weight"
    one = cost(folder, "extract", "external", scratch / "one.npy", "--match", name)
    yield "One small tensor of `external`", describe(one), "4 MB", one.size <= 4 * MB

    ours, discarding, keeping = load_times(folder, scratch)
    for peer, theirs in (("to /dev/null", discarding), ("to memory", keeping)):
        found = f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.2f} of its speed"
        yield f"Load `embedded`, against `curl` {peer}", found, "0.8", theirs / ours >= 0.8


def describe(found: Cost) -> str:
    return (
        f"{found.round_trips:.1f} round trips, {found.requests} requests, {found.size / MB:.1f} MB"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the workloads")
    folder = parser.parse_args().folder.resolve()
    print("\n| Work | Measured | Target | |\n|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for work, found, target, met in rows(folder, Path(scratch)):
            print(f"| {work} | {found} | {target} | {'met' if met else 'MISSED'} |", flush=True)
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

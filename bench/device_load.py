#!/usr/bin/env python3
"""Time `onnxmap.torch.load_file` against the fast loaders of safetensors, on one device.

Every reader starts from a path, and ends with all weights on the device, in memory of their own.
Each figure is the median of runs in fresh processes, in random order, with the imports and the
device's start outside the timing. The exit code is 1 if any peer is faster. `onnxmap` must be
importable: install it, or put build/release/python on PYTHONPATH.
"""

import argparse
import importlib
import random
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from make_workloads import transformer
from python_load import evict, touch_and_free
from python_peers import in_a_fresh_process, load_into_cache, write_twin

MODEL, DATA, TWIN = "device.onnx", "device.onnx_data", "device.safetensors"


def write_models(folder: Path, width: int) -> None:
    """A transformer's float16 weights, on page boundaries in a data file, and as safetensors."""
    generator = np.random.default_rng(7)
    with (folder / DATA).open("wb") as data:

        def store(tensor: onnx.TensorProto, size: int) -> None:
            data.write(bytes(-data.tell() % 4096))
            for key, value in (("location", DATA), ("offset", data.tell()), ("length", size)):
                tensor.external_data.add(key=key, value=str(value))
            tensor.data_location = onnx.TensorProto.EXTERNAL
            data.write(generator.bytes(size))

        onnx.save(transformer(width, width * 11 // 4, store), folder / MODEL)
    write_twin(folder / MODEL, folder / TWIN)


def with_onnxmap(package: Any, path: Path, device: str) -> Any:
    return package.load_file(path, device)


def through_the_ring(package: Any, path: Path, device: str) -> Any:
    """The way to a GPU, for a device that needs none."""
    vars(sys.modules["onnxmap._torch_fill"])["_can_be_read_into"] = lambda _: False
    return package.load_file(path, device)


def with_safetensors(package: Any, path: Path, device: str) -> Any:
    """On the CPU it would only map the file."""
    mapped = package.load_file(path, device)
    return {name: each.clone() if each.is_cpu else each for name, each in mapped.items()}


def with_safetensors_pread(package: Any, path: Path, device: str) -> Any:
    return package.load_file(path, device, backend="pread")


def with_fastsafetensors(package: Any, path: Path, device: str) -> Any:
    with package.fastsafe_open([str(path)], device=device, nogds=True) as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}


def with_instanttensor(package: Any, path: Path, device: str) -> Any:
    with package.safe_open(str(path), framework="pt", device=device) as file:
        return dict(file.tensors())


def with_the_streamer(package: Any, path: Path, device: str) -> Any:
    with package.SafetensorsStreamer() as streamer:
        streamer.stream_file(str(path), owned=device == "cpu")
        return {name: each.to(device) for name, each in streamer.get_tensors()}


def with_onnx(package: Any, path: Path, device: str) -> Any:
    tensors = package.load(path).graph.initializer
    return {
        each.name: torch.tensor(package.numpy_helper.to_array(each), device=device)
        for each in tensors
    }


class Contender(NamedTuple):
    label: str
    package: str
    load: Callable[[Any, Path, str], Any]
    files: tuple[str, ...] = (TWIN,)
    """The first is the one to open."""


OURS = Contender("`onnxmap.torch`", "onnxmap.torch", with_onnxmap, (MODEL, DATA))
RING = OURS._replace(label="`onnxmap.torch`, made to use its ring", load=through_the_ring)
ONLY_ON_A_GPU = Contender("InstantTensor", "instanttensor", with_instanttensor)
PEERS = [
    Contender("safetensors", "safetensors.torch", with_safetensors),
    Contender("safetensors, `pread`", "safetensors.torch", with_safetensors_pread),
    Contender("fastsafetensors", "fastsafetensors", with_fastsafetensors),
    Contender("Run:ai Model Streamer", "runai_model_streamer", with_the_streamer),
    Contender("`onnx.load`", "onnx", with_onnx, (MODEL, DATA)),
]


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """What the process's peak of host memory grew by."""
    digest: int


def wait_for(device: str) -> None:
    torch.zeros(1, device=device).item()
    torch.get_device_module(device).synchronize(device)


def peak_bytes() -> int:
    """`getrusage` would count the parent's peak too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024


def measure(contender: Contender, folder: Path, device: str) -> Run:
    package = importlib.import_module(contender.package)
    wait_for(device)
    before, start = peak_bytes(), time.perf_counter()
    weights = contender.load(package, folder / contender.files[0], device)
    wait_for(device)
    seconds, grown = time.perf_counter() - start, peak_bytes() - before
    sums = [each.view(torch.int16).sum(dtype=torch.int16).item() for each in weights.values()]
    return Run(
        seconds, grown, hash(tuple(each for _, each in sorted(zip(weights, sums, strict=True))))
    )


def time_the_link(size: int, device: str) -> float:
    """Copies so many bytes from one staging buffer, which no reader can beat."""
    source = torch.ones(64 << 20, dtype=torch.uint8, pin_memory=device != "cpu")
    target = torch.zeros((-(-size // len(source)), len(source)), dtype=torch.uint8, device=device)
    wait_for(device)
    start = time.perf_counter()
    for row in target:
        row.copy_(source, non_blocking=True)
    wait_for(device)
    return time.perf_counter() - start


def contest(
    contenders: list[Contender], folder: Path, device: str, cold: bool, rounds: int
) -> dict[Contender, list[Run]]:
    runs: dict[Contender, list[Run]] = {each: [] for each in contenders}
    for file in () if cold else (DATA, TWIN):
        load_into_cache(folder / file)
    for _ in range(rounds):
        for contender in random.sample(contenders, len(contenders)):
            for file in (MODEL, DATA, TWIN) if cold else ():
                evict(folder / file)
            touch_and_free(2 * (folder / DATA).stat().st_size)
            runs[contender].append(in_a_fresh_process(measure, contender, folder, device))
    if len({run.digest for its_runs in runs.values() for run in its_runs}) != 1:
        sys.exit("the readers disagree about the weights")
    return runs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where it writes its models, once")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--width", type=int, default=2816, help="this one gives 6.2 GB")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--cache", nargs="+", choices=("warm", "cold"), default=["warm", "cold"])
    options = parser.parse_args()
    folder, device = options.folder, options.device
    if not (folder / TWIN).exists():
        in_a_fresh_process(write_models, folder, options.width)
    size = (folder / DATA).stat().st_size
    limit = in_a_fresh_process(time_the_link, size, device)
    contenders = [OURS, RING if device == "cpu" else ONLY_ON_A_GPU, *PEERS]

    print(f"{size / 1e9:.1f} GB to {device}. Copying alone takes {limit * 1000:,.0f} ms.\n")
    print("| Cache | Reader | Time, ms | Over ours | Host memory, MB |\n|---|---|--:|--:|--:|")
    is_fastest = True
    for state in options.cache:
        runs = contest(contenders, folder, device, state == "cold", options.rounds)
        times = {each: statistics.median(run.seconds for run in runs[each]) for each in runs}
        for each, seconds in times.items():
            memory = statistics.median(run.peak_bytes for run in runs[each]) / 1e6
            figures = f"{seconds * 1000:,.0f} | {seconds / times[OURS]:.2f} | {memory:,.0f}"
            print(f"| {state} | {each.label} | {figures} |", flush=True)
            is_fastest &= each is RING or seconds >= times[OURS]
    return 0 if is_fastest else 1


if __name__ == "__main__":
    sys.exit(main())

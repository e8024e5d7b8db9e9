"""Run the hosts that scripts/hosts has built: first on real models, and then on a large one."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

SIDES = ("libprotobuf", "dropin", "unaligned")
TEST_DATA = Path("/usr/share/libonnx-testdata/data")
WIDTH, LAYERS = 2048, 45
TENSOR = 4 * WIDTH * WIDTH
ROUNDS = 3
# What one side may seem to take more than the other, by chance or for its code.
TIME_NOISE, MEMORY_NOISE = 1.1, 4 << 20


@dataclass(frozen=True)
class Host:
    title: str
    program: str
    route: str = ""
    copies: int = 0
    """Of the weights, that it holds at once although they may be unaligned."""


HOSTS = [
    Host("OpenCV, from a file", "opencv", "file", copies=1),
    # The buffer, the message that cannot borrow from it, and OpenCV's copy of that message.
    Host("OpenCV, from a buffer", "opencv", "buffer", copies=3),
    # The model that it makes, and either its own graph or that model's bytes.
    Host("onnxoptimizer", "optimizer", copies=2),
    Host("ONNX's checker and inference", "checker"),
]


@dataclass
class Run:
    result: tuple[int, str]
    seconds: float
    heap: int
    peak: int


def input_shape(model: Path) -> list[str]:
    graph = onnx.load(model).graph
    return [str(dim.dim_value or 1) for dim in graph.input[0].type.tensor_type.shape.dim] or ["1"]


def run(build: Path, host: Host, side: str, model: Path, shape: list[str]) -> Run:
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        output = Path(scratch, "out.onnx")
        arguments = {"opencv": [host.route, model, *shape], "optimizer": [model, output]}
        command = [build / f"{host.program}_{side}", *arguments.get(host.program, [model])]
        before = os.times()
        environment = os.environ | {"LD_PRELOAD": str(build / "libmeter.so")}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        after = os.times()
        said = done.stdout
        if output.exists():
            with output.open("rb") as written:
                said += hashlib.file_digest(written, "sha256").hexdigest()
    seconds = sum(after[2:4]) - sum(before[2:4])
    meter = re.search(r"meter: (\d+) (\d+)", done.stderr)
    heap, peak = map(int, meter.groups()) if meter else (0, 0)
    return Run((done.returncode, said), seconds, heap, peak)


def export_resnet(path: Path) -> None:
    """OpenCV 4.6 takes no transformer, so this is its large real model."""
    import torch
    from transformers import ResNetForImageClassification

    model = ResNetForImageClassification.from_pretrained("microsoft/resnet-50", return_dict=False)
    torch.onnx.export(model, (torch.zeros(1, 3, 224, 224),), path, opset_version=11, dynamo=False)


def write_large_model(path: Path) -> None:
    random = np.random.default_rng(7)
    nodes, tensors = [], []
    for layer in range(LAYERS):
        weights = (random.random((WIDTH, WIDTH), np.float32) - 0.5) / 13
        tensors.append(numpy_helper.from_array(weights, f"w{layer}"))
        nodes.append(
            helper.make_node("Gemm", [f"v{layer}", f"w{layer}"], [f"v{layer + 1}"], transB=1)
        )
    first, last = (
        helper.make_tensor_value_info(f"v{index}", onnx.TensorProto.FLOAT, [1, WIDTH])
        for index in (0, LAYERS)
    )
    graph = helper.make_graph(nodes, "large", [first], [last], tensors)
    model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, path, format="protobuf")


def made_once(path: Path, make) -> Path:
    if not path.exists():
        make(path.with_suffix(".partial"))
        path.with_suffix(".partial").rename(path)
    return path


def differences(build: Path, host: Host, models: dict[Path, list[str]]) -> Iterator[str]:
    """A model that the host refuses counts too, if it says the same on each side."""
    taken = []
    for model, shape in models.items():
        theirs, *ours = (run(build, host, side, model, shape).result for side in SIDES)
        if any(result != theirs for result in ours):
            yield f"{host.title} differs on {model}: {theirs}, but {ours}"
        if theirs[0] == 0:
            taken.append(model)
    large = [model.stem for model in taken if not model.is_relative_to(TEST_DATA)]
    print(f"{host.title} took {len(taken)} of {len(models)} models, with", *large, file=sys.stderr)
    if not large:
        yield f"{host.title} took no large real model"


def best_runs(build: Path, host: Host, model: Path) -> dict[str, Run]:
    shape = ["1", str(WIDTH)]
    rounds = [[run(build, host, side, model, shape) for side in SIDES] for _ in range(ROUNDS)]
    by_side = zip(SIDES, zip(*rounds, strict=True), strict=True)
    return {side: min(runs, key=lambda each: each.seconds) for side, runs in by_side}


def shortfalls(host: Host, runs: dict[str, Run]) -> Iterator[str]:
    theirs = runs["libprotobuf"]
    for side in ("dropin", "unaligned"):
        ours = runs[side]
        if ours.result != theirs.result or theirs.result[0] != 0:
            yield f"{host.title}, {side}: {ours.result}, where libprotobuf gave {theirs.result}"
        if ours.seconds > theirs.seconds * TIME_NOISE:
            yield f"{host.title}, {side}: it is slower"
        if ours.heap > theirs.heap + MEMORY_NOISE or ours.peak > theirs.peak + MEMORY_NOISE:
            yield f"{host.title}, {side}: it is larger"
    # A host may also hold the one tensor that it is working on.
    if runs["unaligned"].heap > (host.copies * LAYERS + 1) * TENSOR + MEMORY_NOISE:
        yield f"{host.title}, unaligned: its heap holds more than its own copies"


def main() -> None:
    folder, workloads = map(Path, sys.argv[1:3])
    hosts = [host for host in HOSTS if host.program in sys.argv[3:]]
    real = [workloads / f"{name}.onnx" for name in ("minilm", "kokoro", "piper")]
    real.append(made_once(folder / "resnet.onnx", export_resnet))
    small = sorted(TEST_DATA.glob("pytorch-operator/*/model.onnx"))
    # OpenCV's output for this one is uninitialized memory, on libprotobuf too.
    real += [model for model in small if model.parent.name != "test_operator_non_float_params"]
    models = {model: input_shape(model) for model in real}
    large = made_once(folder / "large.onnx", write_large_model)

    problems: list[str] = []
    table = ["| Host | CPU seconds | Heap, MB | Peak, MB |", "|---|--:|--:|--:|"]
    for host in hosts:
        problems += differences(folder / "build", host, models)
        runs = best_runs(folder / "build", host, large)
        problems += shortfalls(host, runs)
        cells = [
            [f"{each.seconds:.2f}", f"{each.heap / 1e6:,.0f}", f"{each.peak / 1e6:,.0f}"]
            for each in runs.values()
        ]
        columns = (" / ".join(column) for column in zip(*cells, strict=True))
        table.append(f"| {host.title} | {' | '.join(columns)} |")
    print("Each cell has libprotobuf / the drop-in / that with unaligned weights.\n")
    print(*table, *problems, sep="\n")
    sys.exit(1 if problems else 0)


if __name__ == "__main__":
    main()

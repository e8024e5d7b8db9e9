#!/usr/bin/env python3
"""Swap a checkpoint into the 13 GB workload and compare the two, and print the peak memory of each.

The model has each matrix transposed under a made-up name, in float16. The checkpoint is bfloat16,
in shards, and without the model's prefix. The exit code is 1 if a job passes 256 MB. It needs 13 GB
of free disk.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import onnx

MOST_MEMORY = 256e6
SHARDS = 4

Shapes = dict[str, list[int]]


def name_as_an_exporter(model: onnx.ModelProto) -> Shapes:
    """Gives the checkpoint's shapes."""
    shapes, graph = {}, model.graph
    readers = {node.input[1]: node for node in graph.node if node.op_type == "MatMul"}
    for node in graph.node:
        node.name = ""
    for number, tensor in enumerate(graph.initializer):
        shapes[tensor.name.removeprefix("model.")] = tensor.dims[::-1]
        if len(tensor.dims) == 2:
            node = readers[tensor.name]
            node.name = "/" + tensor.name.removesuffix("weight").replace(".", "/") + "MatMul"
            tensor.name = node.input[1] = f"onnx::MatMul_{number}"
    return shapes


def write_shard(path: Path, shapes: Shapes) -> None:
    """Each tensor is a one and then zeros, which take no disk."""
    header, starts = {}, [0]
    for name, shape in shapes.items():
        starts.append(starts[-1] + 2 * math.prod(shape))
        header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": starts[-2:]}
    text = json.dumps(header).encode()
    with path.open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for start in starts[:-1]:
            file.seek(8 + len(text) + start)
            file.write(b"\x80\x3f")
        file.truncate(8 + len(text) + starts[-1])


def publish(shapes: Shapes, folder: Path) -> None:
    places = {name: f"model-{at % SHARDS}.safetensors" for at, name in enumerate(shapes)}
    for shard in set(places.values()):
        write_shard(
            folder / shard, {name: shapes[name] for name in shapes if places[name] == shard}
        )
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))


def run(job: str, code: int, *arguments: str | Path) -> float:
    line = ["/usr/bin/time", "--quiet", "--format=%e %U %S %M", "onnxmap", *arguments]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    if done.returncode != code:
        sys.exit(f"{job} exited with {done.returncode}: {done.stderr}")
    seconds, user, system, peak = map(float, done.stderr.split()[-4:])
    print(f"| {job} | {seconds:.0f} | {user + system:.0f} | {peak * 1024 / 1e6:.0f} |", flush=True)
    return peak * 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where make_workloads.py wrote the models")
    workloads = parser.parse_args().folder
    model = onnx.load(workloads / "external.onnx", load_external_data=False)
    with tempfile.TemporaryDirectory(dir=workloads) as name:
        folder = Path(name)
        source, out = folder / "model.onnx", folder / "out.onnx"
        os.link(workloads / "external.onnx_data", folder / "external.onnx_data")
        publish(name_as_an_exporter(model), folder)
        source.write_bytes(model.SerializeToString())
        print("| Job | Seconds | CPU seconds | Peak, MB |\n|---|--:|--:|--:|")
        peaks = [
            run(
                "`--weights`", 0, "repack", source, out, "--weights", folder, "--external=out_data"
            ),
            run("`diff` of the result and the checkpoint", 0, "diff", out, folder),
        ]
    return int(max(peaks) > MOST_MEMORY)


if __name__ == "__main__":
    sys.exit(main())

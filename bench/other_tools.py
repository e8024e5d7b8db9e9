#!/usr/bin/env python3
"""Run other people's tools on a model of 3.2 GB, through onnxmap and in the usual way.

It prints a Markdown table. Each job runs once, in a process of its own. Its time is CPU time
without the imports, and its memory is the process's peak. The exit code is 1 unless each result
gives the outputs of the usual way's, or of the original where that fails.
It needs 18 GB of memory.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import onnxmap


class Tool(NamedTuple):
    imports: str
    ours: str
    usual: str


TOOLS = {
    "onnxslim": Tool(
        "from onnxslim import slim",
        "onnxmap.save(slim(onnxmap.load(source), no_shape_infer=True), out)",
        "slim(source, out, no_shape_infer=True)",
    ),
    "onnxscript's optimizer": Tool(
        "import onnx_ir; from onnxscript.optimizer import optimize",
        "onnx_ir.save(optimize(onnxmap.to_ir(source)), out, external_data='data')",
        "onnx.save(optimize(onnx.load(source)), out, save_as_external_data=True)",
    ),
    "The float16 converter": Tool(
        "from onnxruntime.transformers.float16 import convert_float_to_float16 as convert",
        "onnxmap.infer_shapes(source).save(typed := f'{source}.typed')\n"
        "onnxmap.save(convert(onnxmap.load(typed), disable_shape_infer=True), out)\n"
        "os.remove(typed)",
        "onnx.save(convert(source), out)",
    ),
    "The n-bit quantizer": Tool(
        "from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer",
        "(quantizer := MatMulNBitsQuantizer(onnxmap.load(source))).process()\n"
        "onnxmap.save(quantizer.model.model, out)",
        "(quantizer := MatMulNBitsQuantizer(source)).process()\n"
        "quantizer.model.save_model_to_file(out)",
    ),
    "The dynamic quantizer": Tool(
        "from onnxruntime.quantization import quantize_dynamic",
        "quantize_dynamic(onnxmap.load(source), out)",
        "quantize_dynamic(source, out)",
    ),
    "The version converter": Tool(
        "from onnx.version_converter import convert_version",
        "draft = onnxmap.edit(source)\n"
        "draft.proto = convert_version(draft.proto, 21)\n"
        "draft.save(out, external='data')",
        "onnx.save(convert_version(onnx.load(source), 21), out, save_as_external_data=True)",
    ),
}
AROUND_A_JOB = """
import os, sys, time, onnx, onnxmap
{}
source, out = sys.argv[1:]
start = time.process_time()
{}
print(time.process_time() - start)
print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"""


def outputs_of(model: Path) -> np.ndarray:
    session = onnxmap.inference_session(model, save_memory=True)
    tokens = np.array([[0, 133, 2119, 6219, 23602, 13855, 4, 2]], np.int64)
    return np.array(session.run(None, {"tokens": tokens}), np.float64)


def measure(imports: str, job: str, source: Path) -> tuple[str, np.ndarray | None]:
    with tempfile.TemporaryDirectory(dir=source.parent) as folder:
        out = Path(folder) / "out.onnx"
        line = [
            sys.executable,
            "-B",
            "-c",
            AROUND_A_JOB.format(imports, job),
            str(source),
            str(out),
        ]
        done = subprocess.run(line, capture_output=True, text=True, cwd=folder, check=False)
        if done.returncode != 0:
            return f"Fails: {done.stderr.strip().rpartition(os.linesep)[2]} |", None
        seconds, kibibytes = map(float, done.stdout.split()[-2:])
        return f"{seconds:.1f} | {kibibytes * 1024 / 1e9:.2f}", outputs_of(out)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where export_large_model.py wrote the model")
    parser.add_argument("--tool", default="", help="only those whose name matches this pattern")
    options = parser.parse_args()
    source = options.folder.resolve() / "bart.onnx"
    print("| Tool | With onnxmap, s | GB | The usual way, s | GB | Largest difference |")
    print("|---|--:|--:|--:|--:|--:|")
    all_agree = True
    for name, tool in TOOLS.items():
        if not re.search(options.tool, name):
            continue
        ours, got = measure(tool.imports, tool.ours, source)
        usual, expected = measure(tool.imports, tool.usual, source)
        if expected is None:
            expected = outputs_of(source)
        difference = np.inf if got is None else np.abs(got - expected).max()
        print(f"| {name} | {ours} | {usual} | {difference:.1g} |", flush=True)
        all_agree &= difference < 1e-3
    return int(not all_agree)


if __name__ == "__main__":
    sys.exit(main())

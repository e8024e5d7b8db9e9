#!/usr/bin/env python3
"""Time each job that changes a model against copying what it wrote, and print a Markdown table.

Each job runs in a process of its own, whose peak memory counts. Python's jobs are timed without
their imports. The peer is `cp` of the job's output and then `sync` of the copies, since the job
flushes its files too. The exit code is 1 if a target is missed. It needs 45 GB of free disk.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MOST_MEMORY = 256e6
MOST_RATIO = 1.5
# Under this, starting a process and flushing a folder are all that is timed.
LEAST_TO_COMPARE = 64e6

MIDDLE = "/model/layers.15/mlp.down_proj/Softmax_8_output_0"
DATA = "--external=out_data"
COMMANDS = {
    "`cut`, half of it": f"cut --output={MIDDLE} --value-type={MIDDLE}=FLOAT16[?,?,?] {DATA}",
    "`--max-data-size 500MB`": "repack --max-data-size=500MB",
    "`--deduplicate`": f"repack --deduplicate {DATA}",
    "`--weights`, all of them": f"repack --weights={{weights}} {DATA}",
    "`--set-dim`": "repack --set-dim=batch=1",
    "`--relocate`": "repack --relocate=external.onnx_data=renamed",
    "`--without-weights`": "repack --without-weights",
}
PROGRAMS = {
    "A draft, unedited": "onnxmap.edit(source).save(out, external='out_data')",
    "A draft, with a function for each weight": """
draft = onnxmap.edit(source)
for name, weight in draft.weights.items():
    draft.weights[name] = weight.map(lambda old: old)
draft.save(out, external='out_data')""",
    "A draft, with each weight cast to bfloat16": """
draft = onnxmap.edit(source)
for name, weight in draft.weights.items():
    draft.weights[name] = weight.astype(ml_dtypes.bfloat16)
draft.save(out, external='out_data')""",
    "The full checker, and inference": """
onnxmap.check(source, full=True)
onnxmap.infer_shapes(source)""",
    "`to_ir`, and its `save`": """
onnx_ir.save(onnxmap.to_ir(source), out, external_data='out_data')
for file in out, out.replace('out.onnx', 'out_data'):
    os.fsync(os.open(file, os.O_RDONLY))""",
}
AROUND_A_PROGRAM = """
import os, sys, time, ml_dtypes, onnx, onnx_ir, onnxmap
source, out = sys.argv[1:]
start = time.perf_counter()
{}
print(time.perf_counter() - start)"""


class Run(NamedTuple):
    seconds: float
    peak_bytes: int


def run(line: list[str | Path]) -> Run:
    """A program that prints a time has timed itself."""
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "--format=%M", *line], capture_output=True, text=True, check=True
    )
    seconds = float(done.stdout or time.perf_counter() - start)
    return Run(seconds, int(done.stderr.split()[-1]) * 1024)


def line_for(job: str, source: Path, out: Path, weights: Path) -> list[str | Path]:
    if job in PROGRAMS:
        return [sys.executable, "-B", "-c", AROUND_A_PROGRAM.format(PROGRAMS[job]), source, out]
    verb, *options = COMMANDS[job].format(weights=weights).split()
    return ["onnxmap", verb, source, out, *options]


class Measure(NamedTuple):
    ours: Run
    written: int
    copying: float


def measure(job: str, source: Path, weights: Path) -> Measure:
    with tempfile.TemporaryDirectory(dir=source.parent) as name:
        folder = Path(name)
        given = [folder / "external.onnx_data", folder / "renamed"]
        for link in given:
            os.link(source.with_name("external.onnx_data"), link)
        os.sync()  # Or else the job would wait for the disk to delete the last one's output.
        time.sleep(0.1)  # A file that has only just changed is not trusted, but compared.
        ours = run(line_for(job, source, folder / "out.onnx", weights))
        written = sorted(set(folder.iterdir()) - set(given))
        size = sum(file.stat().st_size for file in written)
        copies = folder / "copies"
        copies.mkdir()
        start = time.perf_counter()
        for file in written:
            subprocess.run(["cp", "--reflink=never", "--sparse=never", file, copies], check=True)
            subprocess.run(["sync", copies / file.name], check=True)
        return Measure(ours, size, time.perf_counter() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where make_workloads.py wrote the models")
    parser.add_argument("--workload", action="append", choices=["embedded", "external"])
    parser.add_argument("--job", default="", help="only jobs whose name matches this pattern")
    options = parser.parse_args()
    print("\n| Job | Workload | Writes, MB | Seconds | x copying | Peak, MB |")
    print("|---|---|--:|--:|--:|--:|")
    missed = False
    for workload in options.workload or ["embedded", "external"]:
        source = options.folder.resolve() / f"{workload}.onnx"
        for job in (*COMMANDS, *PROGRAMS):
            if not re.search(options.job, job) or (job, workload) == ("`--relocate`", "embedded"):
                continue
            weights = source.with_name("jobs.safetensors")
            if "{weights}" in COMMANDS.get(job, ""):
                subprocess.run(["onnxmap", "extract", source, weights], check=True)
            rounds = [
                measure(job, source, weights) for _ in range(3 if workload == "embedded" else 1)
            ]
            weights.unlink(missing_ok=True)
            seconds = statistics.median(each.ours.seconds for each in rounds)
            ratio = seconds / statistics.median(each.copying for each in rounds)
            written, peak = rounds[0].written, max(each.ours.peak_bytes for each in rounds)
            compared = written >= LEAST_TO_COMPARE
            miss = peak > MOST_MEMORY or (compared and ratio > MOST_RATIO)
            figures = f"{written / 1e6:,.1f} | {seconds:.3f} | {f'{ratio:.2f}' if written else ''}"
            verdict = ", **missed**" if miss else ""
            print(f"| {job} | {workload} | {figures} | {peak / 1e6:.0f}{verdict} |", flush=True)
            missed |= miss
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

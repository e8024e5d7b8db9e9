#!/usr/bin/env python3
"""Shows that what loads as it is still loads after each of repack's layouts.

The readers are the `onnxruntime` that Python imports, and onnx's strict shape inference. Put
another release first on PYTHONPATH to try that one. The folder is copied, and is itself left alone.
"""

import argparse
import hashlib
import multiprocessing
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime

import onnxmap

IN_MEMORY = "skeleton in memory"
VERSIONS = {"onnx": onnx.__version__, "onnxruntime": onnxruntime.__version__}


class Attempt(NamedTuple):
    reader: str
    layout: str
    model: Path


class Outcome(NamedTuple):
    loads: bool
    text: str
    """Why not, or else a hash of the outputs."""


def start_session(model: Path, in_memory: bool, run: bool) -> str:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    source: Any = model
    if in_memory:
        skeleton = onnxmap.make_skeleton(model)
        source, options = skeleton.bytes, skeleton.session_options(options)
    session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
    if not run:
        return ""
    feeds = {value.name: np.ones(value.shape, np.float32) for value in session.get_inputs()}
    return hashlib.sha256(b"".join(each.tobytes() for each in session.run(None, feeds))).hexdigest()


def outcome_of(attempt: Attempt, run: bool) -> Outcome:
    try:
        if attempt.reader == "onnxruntime":
            return Outcome(True, start_session(attempt.model, attempt.layout == IN_MEMORY, run))
        structure = onnx.load(attempt.model, load_external_data=False)
        onnx.shape_inference.infer_shapes(structure, strict_mode=True, data_prop=True)
        return Outcome(True, "")
    except Exception as error:
        return Outcome(False, " ".join(str(error).split()))


def outcomes_of(attempts: list[Attempt], run: bool) -> list[Outcome]:
    """In another process, since some models make a reader abort."""
    if not attempts:
        return []
    forking = multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe(duplex=False)

    def report() -> None:
        for attempt in attempts:
            sender.send(outcome_of(attempt, run))

    child = forking.Process(target=report)
    child.start()
    sender.close()
    outcomes = []
    try:
        for _ in attempts:
            outcomes.append(receiver.recv())
    except EOFError:
        outcomes.append(Outcome(False, "the process died"))
    child.join()
    return outcomes + outcomes_of(attempts[len(outcomes) :], run)


def write_layouts(model: Path) -> dict[str, Path]:
    layouts: dict[str, dict[str, Any]] = {
        "keep": {},
        "inline": {"inline": True},
        "external": {"external": f"{model.name}.moved"},
        "skeleton": {"skeleton": True},
    }
    outputs = {layout: model.with_name(f"{model.name}.{layout}.onnx") for layout in layouts}
    for layout, arguments in layouts.items():
        onnxmap.repack(model, outputs[layout], **arguments)
    return outputs


def faults_of(model: Path, before: dict[str, Outcome], run: bool) -> dict[str, list[str]]:
    """For each reader that took the model as it is, what went wrong afterwards."""
    faults: dict[str, list[str]] = {reader: [] for reader in before if before[reader].loads}
    try:
        outputs = write_layouts(model) if faults else {}
    except onnxmap.Error as error:
        return {reader: [f"repack: {error.reason}"] for reader in faults}
    attempts = [Attempt(reader, *output) for reader in faults for output in outputs.items()]
    if "onnxruntime" in faults:
        attempts.append(Attempt("onnxruntime", IN_MEMORY, model))
    for (reader, layout, _), after in zip(attempts, outcomes_of(attempts, run), strict=True):
        if after != before[reader]:
            faults[reader].append(f"{layout}: {'other outputs' if after.loads else after.text}")
    return faults


def check(folder: Path, run: bool, verbose: bool) -> bool:
    models = sorted(folder.rglob("*.onnx"))
    loaded = dict.fromkeys(VERSIONS, 0)
    still_loaded = dict.fromkeys(VERSIONS, 0)
    for model in models:
        name = model.relative_to(folder)
        attempts = [Attempt(reader, "as it is", model) for reader in VERSIONS]
        before = dict(zip(VERSIONS, outcomes_of(attempts, run), strict=True))
        for reader, outcome in before.items():
            if verbose and not outcome.loads:
                print(f"{name}: {reader}: refused as it is: {outcome.text}")
        for reader, faults in faults_of(model, before, run).items():
            loaded[reader] += 1
            still_loaded[reader] += not faults
            for fault in faults:
                print(f"{name}: {reader}: {fault}")
    for reader, version in VERSIONS.items():
        print(
            f"{reader} {version} loads {loaded[reader]} of {len(models)} models as they are, "
            f"and {still_loaded[reader]} of those after every layout"
        )
    return loaded["onnxruntime"] > 0 and still_loaded == loaded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .onnx files at any depth")
    parser.add_argument(
        "--run",
        action="store_true",
        help="compare outputs too, for models whose inputs are FLOAT and of fixed shape",
    )
    parser.add_argument("--verbose", action="store_true", help="name what never loaded")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(arguments.folder, Path(scratch, "models"))
        return 0 if check(copy, arguments.run, arguments.verbose) else 1


if __name__ == "__main__":
    sys.exit(main())

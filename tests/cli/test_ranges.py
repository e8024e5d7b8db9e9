"""Every verb gives the same by ranges as through a mapping."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

READS = [
    "info",
    "info --json",
    "nodes",
    "tensors --json --hash",
    "check --checksums",
    "dump",
    "dump --data",
    "dump --data --json",
]
WRITES = [
    "repack new.onnx",
    "repack new.onnx --set-metadata k=v",
    "repack new.onnx --inline",
    "repack new.onnx --external new.data",
    "repack new.onnx --skeleton",
    "extract new.safetensors --skip-unsupported",
]


def assert_alike(command, model):
    def outcome(line, *option):
        verb, *rest = line.split()
        done = command.run(verb, model.name, *rest, *option, cwd=model.parent)
        written = {path.name: path.read_bytes() for path in model.parent.glob("new.*")}
        for name in written:
            (model.parent / name).unlink()
        return done.returncode, done.stdout, done.stderr, written

    for line in (*READS, *WRITES, f"diff {model.name}"):
        assert outcome(line, "--by-ranges") == outcome(line), (model, line)


@pytest.mark.parametrize("layout", ["as saved", "--inline", "--external old.data"])
def test_every_storage_form(command, save, nested_model, layout):
    ramp = np.arange(5000)
    values = numpy_helper.from_array(ramp.astype("f2"), "sparse")
    nested_model.graph.sparse_initializer.append(
        helper.make_sparse_tensor(values, numpy_helper.from_array(ramp * 2), [10_000])
    )
    nested_model.graph.initializer.extend(
        [
            numpy_helper.from_array(ramp.astype("f4"), "raw"),
            helper.make_tensor("floats", TensorProto.FLOAT, [50, 100], ramp),
            helper.make_tensor("varints", TensorProto.INT64, [50, 100], ramp - 99),
        ]
    )
    path = save(nested_model)
    if layout != "as saved":
        command("repack", path, path, *layout.split())
    assert_alike(command, path)

    changed = onnx.load(path)
    changed.graph.initializer[1].raw_data = (ramp + (ramp == 4000)).astype("f4").tobytes()
    done = command.run("diff", path, save(changed, "changed.onnx"), "--by-ranges")
    assert b"1 of 5,000 elements differ" in done.stdout


def test_the_limit_on_structure_can_be_set(command, save, nested_model):
    line = ("info", save(nested_model), "--by-ranges", "--max-structure-bytes")
    assert "more than 100 bytes" in command.error(*line, 100)
    command(*line, 10_000)


def test_a_corpus(command, corpus):
    for model in corpus:
        assert_alike(command, model)

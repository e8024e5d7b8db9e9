"""Work must grow in step with the model. No test is timed: each counts, or lays a trap."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

import onnxmap


def mappings_of(path):
    return Path("/proc/self/maps").read_text().count(str(path))


def test_separate_pickles_share_one_mapping(save, make_model):
    path = save(make_model([helper.make_node("Relu", [], [], str(n)) for n in range(50)]))
    pickles = [pickle.dumps(node) for node in onnxmap.open(path).graph.node]
    nodes = [pickle.loads(each) for each in pickles]
    assert [node.name for node in nodes] == [str(n) for n in range(50)]
    assert mappings_of(path) == 1

    save(make_model([helper.make_node("Relu", [], [], "other")]), "new").replace(path)
    with pytest.raises(onnxmap.Error, match=r"changed|replaced"):
        pickle.loads(pickles[0])
    del nodes
    assert mappings_of(path) == 0


def test_a_shared_mapping_does_not_hide_a_new_data_file(save, make_model, make_external):
    save(b"old!", "data")
    stored = pickle.dumps(
        onnxmap.open(save(make_model(initializer=[make_external("w", 4, "data")])))
    )
    first = pickle.loads(stored)
    save(b"new!", "new").replace(first.path.with_name("data"))
    with pytest.raises(onnxmap.Error, match=r"changed|replaced"):
        pickle.loads(stored)


@pytest.mark.parametrize("kind", ["int32", "int4", "string"])
def test_a_late_row_touches_no_early_one(opened, kind):
    rows = (np.arange(600 * 1000) % 7).reshape(600, 1000)
    if kind == "string":
        rows = np.char.add("a row's text: ", rows[:, :100].astype(str)).astype(object)
    message = helper.make_tensor("t", getattr(TensorProto, kind.upper()), rows.shape, rows.ravel())
    tensor = opened(message)
    for index in 599, 0, 300, 301, 598, (slice(290, 450, 7), slice(3, 9)), (-1, -1):
        np.testing.assert_array_equal(np.asarray(tensor[index]).astype(rows.dtype), rows[index])

    # Spoil the start of the list under the open model. Only decoding it again would notice.
    content = bytearray(message.SerializeToString())
    tensor = onnxmap.open_as(onnxmap.TensorProto, content)
    tensor[599]
    content[100:200] = b"\xff" * 100
    np.testing.assert_array_equal(tensor[500].astype(rows.dtype), rows[500])


def test_assembling_looks_at_no_other_initializer(make_model):
    weights = [numpy_helper.from_array(np.int64([n]), f"w{n:04}") for n in range(2000)]
    content = bytearray(make_model(initializer=weights).SerializeToString())
    graph = onnxmap.open(content).graph
    assert graph.assemble("w0001") == 1
    # A scan would now find two of this name.
    content[:] = content.replace(b"w0002", b"w1999")
    assert graph.assemble("w1999") == 1999


HASH_AND_COUNT = """
import resource, subprocess, sys
subprocess.run(["onnxmap", "tensors", "--hash", sys.argv[1]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt)"""


def test_depth_costs_no_page_faults(save):
    def faults_at(depth):
        weights = [numpy_helper.from_array(np.ones(20, np.float32), str(n)) for n in range(3000)]
        graph = helper.make_graph([], "g", [], [], weights)
        for _ in range(depth):
            graph = helper.make_graph(
                [helper.make_node("If", [], [], then_branch=graph)], "g", [], []
            )
        line = [sys.executable, "-c", HASH_AND_COUNT, save(helper.make_model(graph))]
        return int(subprocess.check_output(line))

    assert faults_at(20) < 2 * faults_at(0)

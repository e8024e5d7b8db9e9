"""`load`, `save` and a session, past protobuf's limit. It takes 7 GB of memory."""

import shutil
import zlib

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper
from support.layers import finished

import onnxmap

ROWS, WIDTH = 2**21 + 1, 256
LAST_ROW = np.arange(WIDTH, dtype=np.float32)


def value(name, kind=TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, kind, None)


@pytest.fixture
def split(tmp_path, save):
    """One table of over 2 GiB, in a branch. Its data file is sparse."""
    table = TensorProto(name="table", data_type=TensorProto.FLOAT, dims=[ROWS, WIDTH])
    table.data_location = TensorProto.EXTERNAL
    table.external_data.add(key="location", value="table")
    with (tmp_path / "table").open("wb") as file:
        file.seek((ROWS - 1) * LAST_ROW.nbytes)
        file.write(LAST_ROW)
    gather = helper.make_node("Gather", ["table", "row"], ["a"])
    cast = helper.make_node("Cast", ["row"], ["b"], to=TensorProto.FLOAT)
    choice = helper.make_node(
        "If",
        ["c"],
        ["y"],
        then_branch=helper.make_graph([gather], "then", [], [value("a")], [table]),
        else_branch=helper.make_graph([cast], "else", [], [value("b")]),
    )
    inputs = [value("c", TensorProto.BOOL), value("row", TensorProto.INT64)]
    yield save(finished(helper.make_graph([choice], "main", inputs, [value("y")])))
    shutil.rmtree(tmp_path)


def digest_of(proto):
    """Of the table, and of all else."""
    (table,) = proto.graph.node[0].attribute[1].g.initializer
    data = zlib.crc32(table.raw_data)
    table.ClearField("raw_data")
    table.ClearField("data_location")
    table.DiscardUnknownFields()
    return data, str(proto)


def test_one_file_loads_and_is_saved_with_a_data_file(split):
    whole, out = split.with_name("whole.onnx"), split.with_name("out.onnx")
    onnxmap.repack(split, whole, inline=True, force=True)
    onnxmap.save(onnxmap.load(whole), out)
    assert out.stat().st_size < 1000
    assert digest_of(onnx.load(out)) == digest_of(onnxmap.load(split))


@pytest.mark.parametrize("save_memory", [False, True])
def test_a_session_takes_a_subgraph_that_protobuf_cannot(split, save_memory):
    session = onnxmap.inference_session(split, save_memory=save_memory)
    (row,) = session.run(None, {"c": np.array(True), "row": np.array(ROWS - 1)})
    assert np.array_equal(row, LAST_ROW)

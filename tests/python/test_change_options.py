"""That the package passes on what the command's tests cover in depth."""

import pickle

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import TensorProto, helper
from support.layers import X, assert_runs_as, layers, matrix, run, save_split

import onnxmap


def test_options_of_repack(save, tmp_path):
    out, tuned = tmp_path / "out.onnx", tmp_path / "tuned.safetensors"
    safetensors.numpy.save_file({"w1": matrix(0), "stray": matrix(0)}, tuned)
    options = {"weights": tuned, "dims": {"batch": np.int8(2)}, "deduplicate": True}
    with pytest.warns(UserWarning, match="no weight of the model .*'stray'") as caught:
        onnxmap.repack(save(layers()), out, max_data_size=4096, skip_unmatched=True, **options)
    assert caught[0].filename == __file__
    assert sorted(each.name for each in tmp_path.glob("out.onnx_*")) == [
        "out.onnx_data",
        "out.onnx_data_1",
    ]
    (tmp_path / "out.onnx_data_1").rename(tmp_path / "second")
    onnxmap.repack(out, out, relocate={"out.onnx_data_1": "second"})
    wanted = layers()
    wanted.graph.initializer[2].raw_data = matrix(0).tobytes()
    assert_runs_as(out, wanted)
    assert onnx.load(out).graph.input[0].type.tensor_type.shape.dim[0].dim_value == 2


def test_a_shared_structure_gets_its_weights_back(tmp_path):
    source, bare = save_split(layers(), tmp_path / "in/model.onnx"), tmp_path / "bare.onnx"
    onnxmap.repack(source, bare, without_weights=True)
    onnxmap.repack(bare, tmp_path / "out.onnx", weights=onnxmap.open(source))
    assert_runs_as(tmp_path / "out.onnx", layers())


def test_cut(save, tmp_path):
    out = tmp_path / "out.onnx"
    onnxmap.cut(save(layers()), out, ["h0"], ["h1"], types={"h0": "FLOAT[n, 32]"}, inline=True)
    np.testing.assert_array_equal(run(out, h0=X)[0], X + matrix(3)[0])


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"outputs": [1]}, TypeError),
        ({"outputs": ["nowhere"]}, ValueError),
        ({"max_data_size": "2 gigs"}, ValueError),
        ({"max_data_size": -1}, ValueError),
        ({"max_data_size": 1.5}, TypeError),
        ({"dims": {"batch": -1}}, ValueError),
        ({"dims": {"batch": 1 << 63}}, ValueError),
        ({"inline": True, "without_weights": True}, ValueError),
        ({"dedup": True}, TypeError),
    ],
    ids=str,
)
def test_refusals(save, tmp_path, options, kind):
    with pytest.raises(kind):
        onnxmap.cut(save(layers()), tmp_path / "out.onnx", **options)
    assert not (tmp_path / "out.onnx").exists()


def test_order_types_and_subgraphs(opened, nested_model):
    model = layers()
    model.graph.node.reverse()
    graph = opened(model).graph
    order = [node.output[0] for node in graph.topological_order()]
    assert [name for name in order if name != "k"] == ["h0", "h1", "h2", "h3", "y"]
    for name, shape in ("h1", ["batch", 32]), ("w0", [32, 32]):
        wanted = helper.make_tensor_type_proto(TensorProto.FLOAT, shape).SerializeToString()
        assert pickle.loads(pickle.dumps(graph.find_type(name))).SerializeToString() == wanted
    assert graph.find_type("h0") is None
    branches = opened(nested_model).graph.node[0].subgraphs()
    assert [len(branch.node) for branch in branches] == [1, 2]


def test_cut_takes_one_name_as_a_str(save, tmp_path):
    onnxmap.cut(save(layers()), tmp_path / "out.onnx", outputs="h1")
    assert [each.name for each in onnx.load(tmp_path / "out.onnx").graph.output] == ["h1"]

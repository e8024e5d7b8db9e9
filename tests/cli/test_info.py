from collections import Counter

import onnx
from onnx import TensorProto, helper


def test_summary_of_a_nested_model(command, save, nested_model):
    path = save(nested_model)
    info = command.json("info", path)
    assert (info["file"], info["file_bytes"]) == ("model.onnx", path.stat().st_size)
    assert info["ir_version"] == nested_model.ir_version
    assert info["opsets"] == [{"domain": "ai.onnx", "version": onnx.defs.onnx_opset_version()}]
    assert info["inputs"] == [{"name": "x", "type": "FLOAT[batch, 3, ?]"}]
    assert info["initialized_inputs"] == 2
    assert info["outputs"] == [{"name": "z", "type": "FLOAT[...]"}]
    assert (info["nodes"], info["main_graph_nodes"], info["functions"]) == (8, 2, 1)
    assert [tuple(row.values()) for row in info["operators"]] == [
        ("Constant", 2), ("Neg", 2), ("Elu", 1), ("If", 1), ("Loop", 1), ("local::Twice", 1)
    ]  # fmt: skip
    assert [tuple(row.values()) for row in info["dtypes"]] == [
        ("INT64", 2, 0, 24), ("FLOAT16", 1, 6, 12), ("FLOAT", 2, 2, 8)
    ]  # fmt: skip
    assert info["metadata"] == [{"key": "license", "value": "MIT"}]

    lines = command("info", path).splitlines()
    assert "  x  FLOAT[batch, 3, ?]" in lines
    assert "Nodes: 8 (2 in the main graph), of 6 operators; 1 function" in lines
    assert "Tensors: 5, with 8 parameters in 44 B" in lines


def test_counts_agree_with_onnx(command, onnx_test_models):
    for path in onnx_test_models[::20]:
        graph = onnx.load(path).graph
        info = command.json("info", path)
        assert info["main_graph_nodes"] == len(graph.node)
        assert len(info["inputs"]) + info["initialized_inputs"] == len(graph.input)
        counts = Counter({row["name"].split("::")[-1]: row["count"] for row in info["operators"]})
        assert counts >= Counter(node.op_type for node in graph.node)


def test_every_kind_of_type(command, save, make_model):
    scalar = helper.make_tensor_type_proto(TensorProto.FLOAT, [])
    pairs = helper.make_map_type_proto(TensorProto.STRING, scalar)
    types = {
        "sequence<map<STRING, FLOAT[]>>": helper.make_sequence_type_proto(pairs),
        "optional<FLOAT[]>": helper.make_optional_type_proto(scalar),
        "sparse<INT8[0, -1]>": helper.make_sparse_tensor_type_proto(TensorProto.INT8, [0, -1]),
        "opaque<a::b>": onnx.TypeProto(opaque_type={"domain": "a", "name": "b"}),
        "UNKNOWN(99)[...]": helper.make_tensor_type_proto(99, None),
        "?": onnx.TypeProto(),
    }
    path = save(make_model(inputs=[helper.make_value_info("", kind) for kind in types.values()]))
    assert [row["type"] for row in command.json("info", path)["inputs"]] == list(types)


def test_a_huge_model_stays_short_as_text_alone(command, save, make_model, make_external):
    names = [f"name{i}" for i in range(500)]
    model = make_model(
        [helper.make_node(name, [], []) for name in names],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1] * 500) for name in names],
        initializer=[make_external("w", 8, name) for name in names],
    )
    model.doc_string = "é" * 5000
    path = save(model)
    text = command("info", path)
    assert len(text.splitlines()) < 80
    assert max(map(len, text.splitlines())) < 200
    assert text.count("... and 488 more") == 2
    assert "Data files: 500, with 500 tensors in 3.9 KiB" in text
    info = command.json("info", path)
    assert [len(info[key]) for key in ("inputs", "operators", "data_files")] == [500] * 3


def test_operators_fold_into_columns_that_fit(command, save, make_model):
    names = [f"Op{i}" for i in range(40)] + ["Z" * 30]
    path = save(make_model([helper.make_node(name, [], []) for name in names]))
    lines = command("info", path).split("41 operators\n")[1].split("\n\n")[0].splitlines()
    assert sorted(" ".join(lines).split()[1::2]) == sorted(names)
    assert len(lines) < 20
    assert max(map(len, lines)) <= 80


def test_bad_shapes_are_counted_and_totals_do_not_wrap(command, save, make_model):
    shapes = [[-1], [2**62, 2**62], *[[2**60]] * 17]
    tensors = [TensorProto(data_type=TensorProto.UINT8, dims=dims) for dims in shapes]
    path = save(make_model(initializer=tensors))
    info = command.json("info", path)
    assert (info["tensors"], info["bad_tensors"], info["bytes"]) == (19, 2, 2**64 - 1)
    assert "2 tensors with a bad shape" in command("info", path)

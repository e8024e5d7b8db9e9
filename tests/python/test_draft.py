"""Drafts, held to the same edits of a model that `onnx` has loaded whole."""

import gc
import io
import os
import shutil
import subprocess
import sys
import weakref

import ml_dtypes
import numpy as np
import onnx
import onnx.compose
import onnx.version_converter
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.layers import X, assert_runs_as, layers, matrix, run, save_split

import onnxmap

LAYOUTS = [{}, {"inline": True}, {"external": "d"}, {"skeleton": True}, {"max_data_size": "8KiB"}]
every_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=str)


@pytest.fixture(params=["embedded", "split"])
def source(request, save, tmp_path):
    if request.param == "split":
        return save_split(layers(), tmp_path / "model.onnx")
    return save(layers())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.onnx"


def with_weights(**arrays):
    model = layers()
    for tensor in model.graph.initializer:
        if tensor.name in arrays:
            tensor.CopyFrom(numpy_helper.from_array(arrays[tensor.name], tensor.name))
    return model


def stored(path):
    return {each.name: numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer}


@every_layout
def test_an_unedited_draft_saves_the_same_model(source, out, layout):
    draft = onnxmap.edit(source)
    assert type(draft.proto) is onnx.ModelProto
    assert draft.proto.ByteSize() < 2000
    draft.save(out, **layout)
    assert onnxmap.diff(source, out) == []
    assert_runs_as(out, layers())


def test_a_corpus(corpus):
    for model in corpus:
        saved = model.with_name("saved draft.onnx")
        onnxmap.edit(model).save(saved)
        assert onnxmap.diff(model, saved) == [], model


@every_layout
def test_a_weight_follows_its_tensor(source, out, layout):
    def change(model):
        graph = model.graph
        graph.initializer[0].name, graph.initializer[2].name = "w1", "w0"
        moved = graph.initializer.pop(3)
        graph.node.insert(0, helper.make_node("Constant", [], ["w2"], value=moved))
        graph.initializer.append(graph.node[4].attribute[0].t)
        graph.initializer[-1].name = "k"
        del graph.node[4]
        return model

    draft = onnxmap.edit(source)
    change(draft.proto)
    np.testing.assert_array_equal(draft.weights["w0"], matrix(1))
    draft.save(out, **layout)
    assert_runs_as(out, change(layers()))


@pytest.mark.parametrize(
    "tool",
    [
        onnx.shape_inference.infer_shapes,
        lambda model: onnx.compose.add_prefix(model, "p/", rename_inputs=False),
        lambda model: onnx.version_converter.convert_version(model, 21),
    ],
)
def test_what_a_tool_returns(source, out, tool):
    draft = onnxmap.edit(source)
    draft.proto = tool(draft.proto)
    draft.save(out)
    assert_runs_as(out, tool(layers()))


def test_two_drafts_merge_while_both_live(source, save, out):
    def merged(first, second):
        return onnx.compose.merge_models(first, second, [("y", "x")], prefix2="2/")

    other = with_weights(w0=matrix(5), w1=matrix(6))
    draft, second = onnxmap.edit(source), onnxmap.edit(save(other, "other.onnx"))
    draft.proto = merged(draft.proto, second.proto)
    draft.save(out)
    assert_runs_as(out, merged(layers(), other))

    draft = onnxmap.edit(source)
    draft.proto = second.proto
    del second
    gc.collect()
    with pytest.raises(onnxmap.Error, match="a draft that is gone"):
        draft.save(out)


@every_layout
def test_every_kind_of_new_weight(source, save, out, layout):
    draft = onnxmap.edit(source)
    draft.weights["w0"] = np.asfortranarray(matrix(5)).astype(">f4")
    with onnxmap.open(save(with_weights(w1=matrix(6)), "other.onnx")) as other:
        draft.weights["w1"] = other.weights["w1"]
    draft.weights["w2"] = draft.weights["w2"].map(np.transpose)
    draft.weights["bias"] = lambda: matrix(7)[0]
    new = {"w0": matrix(5), "w1": matrix(6), "w2": matrix(0).T, "bias": matrix(7)[0]}
    for name, array in new.items():
        np.testing.assert_array_equal(draft.weights[name].numpy(), array)
    draft.save(out, **layout)
    os.remove(out.with_name("other.onnx"))
    assert_runs_as(out, with_weights(**new))


def test_data_that_is_given_as_onnx_takes_it(source, out):
    draft = onnxmap.edit(source)
    w0, _, w1, _ = draft.proto.graph.initializer
    draft.weights["w2"] = w1
    draft.weights["bias"] = numpy_helper.from_array(matrix(7)[0])
    w0.raw_data = matrix(5).tobytes()
    w1.float_data.extend(matrix(6).flat)
    np.testing.assert_array_equal(draft.weights["w1"], matrix(6))
    draft.save(out)
    assert_runs_as(out, with_weights(w0=matrix(5), w1=matrix(6), w2=matrix(1), bias=matrix(7)[0]))


def test_numbers_take_the_place_of_a_weight_whose_location_was_cleared(source, out):
    draft = onnxmap.edit(source)
    tensor = draft.proto.graph.initializer[0]
    tensor.ClearField("external_data")
    tensor.data_location = TensorProto.DEFAULT
    tensor.float_data.extend(matrix(5).flat)
    draft.save(out)
    np.testing.assert_array_equal(stored(out)["w0"], matrix(5))


@pytest.mark.parametrize("count", [1, 255, 256, 5000])
@pytest.mark.parametrize("dtype", [np.float32, np.int64, ml_dtypes.int4])
def test_a_weight_keeps_the_value_that_it_was_assigned(out, count, dtype):
    draft, buffer = onnxmap.edit(layers()), np.empty(count, dtype)
    read_only = buffer.view()
    read_only.flags.writeable = False
    for value, given in enumerate([buffer, read_only]):
        buffer[:] = value
        draft.weights[f"new{value}"] = given
    buffer[:] = 7
    draft.save(out)
    assert [set(stored(out)[f"new{value}"].tolist()) for value in (0, 1)] == [{0}, {1}]


@pytest.mark.parametrize("is_stated", [True, False])
@pytest.mark.parametrize("was_removed", [True, False])
@pytest.mark.parametrize(
    ("name", "array"),
    [("w1", np.zeros((32, 32))), ("w1", matrix(1)[:16]), ("k", matrix(1)[0]), ("bias", [1] * 32)],
    ids=["type", "size", "rank", "list"],
)
def test_a_weight_that_contradicts_the_graph_is_refused(out, name, array, was_removed, is_stated):
    draft = onnxmap.edit(layers())
    old = draft.weights.pop(name) if was_removed else draft.weights[name]
    if is_stated:
        draft.proto.graph.value_info.append(
            helper.make_tensor_value_info(name, TensorProto.FLOAT, old.shape)
        )
    draft.weights[name] = array
    with pytest.raises(onnxmap.Error, match=f"'{name}'.* give a weight that fits") as raised:
        draft.save(out)
    assert (raised.value.code, out.exists()) == ("type_mismatch", False)
    draft.weights[name] = old
    draft.save(out)
    assert_runs_as(out, layers())


def test_a_weight_may_have_any_shape_that_the_graph_allows(out):
    draft = onnxmap.edit(layers())
    draft.weights["bias"] = np.float32([2])
    draft.save(out)
    assert_runs_as(out, with_weights(bias=np.float32([2])))


def test_only_a_new_contradiction_in_the_proto_is_refused(out):
    model = layers()
    model.graph.value_info.append(helper.make_tensor_value_info("bias", TensorProto.FLOAT, [9]))
    draft = onnxmap.edit(model)
    draft.save(out)
    assert onnx.load(out) == model
    draft.proto.graph.value_info.append(helper.make_tensor_value_info("k", TensorProto.INT8, None))
    with pytest.raises(onnxmap.Error, match=r"'k' is FLOAT\[32, 32], but the graph states .*INT8"):
        draft.save(out)


def assigned(draft):
    draft.weights.update({name: weight.numpy() for name, weight in draft.weights.items()})


def converted(draft):
    draft.proto = onnx.version_converter.convert_version(draft.proto, 21)


def inferred(draft):
    draft.proto = onnx.shape_inference.infer_shapes(draft.proto)


@pytest.mark.parametrize("change", [repr, assigned, converted, inferred])
@pytest.mark.parametrize("options", [{}, {"save_as_external_data": True}], ids=str)
def test_onnx_cannot_save_the_proto_without_its_weights(source, tmp_path, change, options):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    draft = onnxmap.edit(source)
    change(draft)
    onnx.checker.check_model(draft.proto, full_check=True)
    with pytest.raises((onnx.checker.ValidationError, OSError)):
        onnx.save(draft.proto, source, **options)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("layout", [*LAYOUTS, {"without_weights": True}], ids=str)
def test_no_empty_data_reaches_the_output(source, out, layout):
    onnxmap.edit(source).save(out, **layout)
    for tensor in onnx.load(out, load_external_data=False).graph.initializer:
        assert tensor.HasField("raw_data") != bool(tensor.external_data)


def test_a_structure_from_release_1_1_takes_its_weights(save, out):
    model = layers()
    for number, tensor in enumerate(model.graph.initializer[::2]):
        entries = {"location": f"#left-out-{number}", "offset": 0, "length": 4096}
        onnx.external_data_helper.set_external_data(tensor, **entries)
        tensor.ClearField("raw_data")
    structure = save(model, "structure.onnx")
    onnxmap.repack(structure, out, weights=save(layers()))
    assert_runs_as(out, layers())
    draft = onnxmap.edit(structure)
    draft.weights.update(w0=matrix(5), w1=matrix(6))
    draft.save(out)
    assert_runs_as(out, with_weights(w0=matrix(5), w1=matrix(6)))


def test_data_that_was_never_read_does_not_take_over(save, out):
    model = layers()
    model.graph.initializer[0].float_data.extend(matrix(9).flat)
    onnxmap.edit(save(model)).save(out)
    assert_runs_as(out, layers())


@pytest.mark.parametrize("count", [0, 3, 5001])
@pytest.mark.parametrize(
    "dtype", [bool, np.int64, ml_dtypes.bfloat16, ml_dtypes.int4, np.complex64]
)
def test_added_arrays_and_casts(save, out, dtype, count):
    array = (np.arange(count) % 7).astype(np.float32)
    draft = onnxmap.edit(save(layers()))
    draft.weights["given"] = array.astype(dtype)
    draft.weights["floats"] = array
    draft.weights["cast"] = draft.weights["floats"].astype(dtype)
    draft.weights["text"] = np.array(["é", ""])
    draft.save(out, external="d")
    found = stored(out)
    for name in "given", "cast":
        np.testing.assert_array_equal(found[name], array.astype(dtype), strict=True)
    assert found["text"].tolist() == ["é", ""]


def test_a_cast_changes_the_types_that_the_graph_states(source, out):
    draft = onnxmap.edit(source)
    draft.proto.graph.value_info.append(
        helper.make_tensor_value_info("w1", TensorProto.FLOAT, [32, 32])
    )
    for name, weight in draft.weights.items():
        draft.weights[name] = weight.astype(np.float64)
    graph = draft.proto.graph
    for info in (*graph.input, *graph.output, *graph.value_info[:2]):
        info.type.tensor_type.elem_type = TensorProto.DOUBLE
    draft.save(out)
    onnx.checker.check_model(out, full_check=True)
    np.testing.assert_allclose(run(out, x=X.astype(np.float64))[0], run(layers())[0], 1e-4, 1e-3)


def test_functions_run_while_saving_one_at_a_time(source, out):
    results = []

    def fresh():
        assert [each for each in results if each() is not None] == []
        array = matrix(len(results))
        results.append(weakref.ref(array))
        return array

    draft = onnxmap.edit(source)
    for name in "w0", "w1", "w2":
        draft.weights[name] = fresh
    assert results == []
    draft.save(out, external="d")
    assert_runs_as(out, with_weights(w0=matrix(0), w1=matrix(1), w2=matrix(2)))


def test_weights_are_those_of_the_proto_as_it_is_now(source):
    draft = onnxmap.edit(source)
    assert list(draft.weights) == ["w0", "bias", "w1", "w2", "k"]
    del draft.weights["w0"], draft.weights["k"]
    draft.proto.graph.initializer[0].name = "renamed"
    assert "bias" not in draft.weights
    np.testing.assert_array_equal(draft.weights["w1"], matrix(1))
    assert list(draft.weights) == ["renamed", "w1", "w2"]
    assert "Constant" not in [node.op_type for node in draft.proto.graph.node]
    with pytest.raises(KeyError):
        del draft.weights["w0"]


def test_an_old_model_gets_an_input_for_a_new_weight(save):
    model = layers()
    model.ir_version = 3
    draft = onnxmap.edit(save(model))
    draft.weights["new"] = matrix(5)
    assert draft.proto.graph.input[-1] == helper.make_tensor_value_info(
        "new", TensorProto.FLOAT, [32, 32]
    )


@pytest.mark.parametrize("fate", ["removed", "replaced"])
def test_it_reads_the_files_that_were_opened(source, tmp_path, fate):
    draft = onnxmap.edit(source)
    for file in tmp_path.iterdir():
        file.unlink()
    if fate == "replaced":
        save_split(with_weights(w0=matrix(8), w1=matrix(9)), source)
    draft.save(tmp_path / "out.onnx")
    assert_runs_as(tmp_path / "out.onnx", layers())


@pytest.mark.parametrize("layout", [{}, {"external": "model.onnx_data"}], ids=str)
def test_saving_over_the_source_again_and_again(source, layout):
    draft = onnxmap.edit(source)
    for seed in 5, 6:
        draft.weights["w0"] = matrix(seed)
        draft.save(source, **layout)
        assert_runs_as(source, with_weights(w0=matrix(seed)))


def test_it_never_harms_the_sources_data(tmp_path, out):
    source = save_split(layers(), tmp_path / "model.onnx")
    with pytest.raises(onnxmap.Error, match="source keeps data"):
        onnxmap.edit(source).save(out, external="model.onnx_data")
    assert_runs_as(source, layers())


@pytest.mark.parametrize(
    "place", [bytes, bytearray, io.BytesIO, onnxmap.open, onnx.ModelProto.FromString]
)
def test_from_memory(out, place):
    onnxmap.edit(place(layers().SerializeToString())).save(out, external="d")
    assert_runs_as(out, layers())


def retype(draft):
    draft.proto.graph.initializer[0].data_type = TensorProto.INT32


def resize(draft):
    draft.proto.graph.initializer[0].dims[0] = 16


def point_elsewhere(draft):
    draft.proto.graph.initializer[0].external_data[0].value = "model.onnx_data"


def retype_a_function(draft):
    draft.weights["w0"] = lambda: matrix(5)
    retype(draft)


@pytest.mark.parametrize(
    ("spoil", "kind", "cause"),
    [
        (retype, onnxmap.Error, r"'w0'.* now INT32\[32, 32], but its weight is still FLOAT"),
        (resize, onnxmap.Error, r"'w0'.* now FLOAT\[16, 32]"),
        (point_elsewhere, onnxmap.Error, "does not know its data file 'model.onnx_data'"),
        (retype_a_function, onnxmap.Error, "'w0' is now int32"),
        (lambda d: d.weights.update(w1=lambda: np.zeros((32, 32))), ValueError, "'w1'.* float64"),
        (lambda d: d.weights.update(w1=lambda: 1 / 0), ZeroDivisionError, "division"),
        (lambda d: d.weights.update(new=lambda: 1), TypeError, "needs a type and shape"),
        (lambda d: d.weights.update(w1=np.zeros(2, "M8[s]")), TypeError, "no element type"),
        (lambda d: setattr(d, "proto", d.proto.graph), TypeError, "not GraphProto"),
        (lambda d: d.proto.ClearField("graph"), onnxmap.Error, "graph"),
    ],
)
def test_nothing_is_written_after_a_bad_edit(source, tmp_path, out, spoil, kind, cause):
    before = set(tmp_path.iterdir())
    draft = onnxmap.edit(source)
    with pytest.raises(kind, match=cause):  # Some fail sooner than others.
        spoil(draft)
        draft.save(out, external="d")
    assert set(tmp_path.iterdir()) == before


def test_checker_and_inference_need_no_weights(tmp_path):
    source = save_split(layers(), tmp_path / "in/model.onnx")
    assert onnxmap.check(source, full=True) == []
    alone = shutil.copy(source, tmp_path)
    inferred = onnxmap.infer_shapes(alone, strict_mode=True).proto
    assert inferred.graph.value_info == onnx.shape_inference.infer_shapes(layers()).graph.value_info

    wrong = with_weights(w1=matrix(1).reshape(16, 64)).SerializeToString()
    assert onnxmap.check(onnxmap.open(wrong)) == []
    (finding,) = onnxmap.check(onnxmap.open(wrong), full=True)
    assert (finding.code, "MatMul" in finding.message) == ("onnx_checker", True)


@pytest.mark.parametrize(
    ("call", "missing", "extra"),
    [("edit", "onnx", "onnx"), ("infer_shapes", "onnx", "onnx"), ("to_ir", "onnx_ir", "onnx-ir")],
)
def test_a_missing_extra_says_how_to_install_it(save, call, missing, extra):
    program = (
        f"import sys; sys.modules['{missing}'] = None; import onnxmap; onnxmap.{call}(sys.argv[1])"
    )
    line = [sys.executable, "-c", program, save(layers())]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert f"pip install 'onnxmap[{extra}]'" in done.stderr


def test_a_large_cast_gives_numpys_bits(save, make_model, tmp_path):
    halves = np.tile(np.arange(2**16, dtype=np.uint16), 3)[5:].view(np.float16)
    draft = onnxmap.edit(save(make_model(initializer=[numpy_helper.from_array(halves, "w")])))
    draft.weights["w"] = draft.weights["w"].astype(ml_dtypes.bfloat16)
    draft.save(tmp_path / "out.onnx")
    with np.errstate(invalid="ignore"):
        expected = halves.astype(ml_dtypes.bfloat16).tobytes()
    assert onnx.load(tmp_path / "out.onnx").graph.initializer[0].raw_data == expected


def with_w_in_both_branches(make_model):
    def branch(value):
        return helper.make_graph(
            [], "b", [], [], [numpy_helper.from_array(np.float32([value]), "w")]
        )

    return make_model(
        [helper.make_node("If", ["c"], [], then_branch=branch(1), else_branch=branch(2))]
    )


def values_of(graph):
    return [numpy_helper.to_array(each).item() for each in graph.initializer]


def test_update_takes_a_field_path(make_model):
    draft = onnxmap.edit(with_w_in_both_branches(make_model))
    draft.weights.update({"graph.node[0].attribute[1].g.initializer[0]": np.float32([9])})
    graph = draft.proto.graph
    assert (values_of(graph), values_of(graph.node[0].attribute[1].g)) == ([], [9])


def test_a_new_initializer_takes_a_subgraphs_name(make_model):
    draft = onnxmap.edit(with_w_in_both_branches(make_model))
    inner = draft.weights["w"].numpy().item()
    graph = draft.proto.graph
    graph.initializer.append(numpy_helper.from_array(np.float32([5]), "w"))
    draft.weights["w"] = np.float32([9])
    assert (values_of(graph), values_of(graph.node[0].attribute[0].g)) == ([9], [inner])


@pytest.mark.parametrize(("name", "code"), [("h0", "bad_graph"), ("w1", "unsupported")])
def test_a_name_that_is_no_whole_weight_is_refused(name, code):
    model = layers()
    model.graph.initializer[2].segment.end = matrix(1).size
    with pytest.raises(onnxmap.Error) as raised:
        onnxmap.edit(model).weights[name] = matrix(7)
    assert raised.value.code == code


def test_before_ir_4_a_weight_comes_and_goes_with_its_input():
    model = layers()
    model.ir_version = 3
    draft = onnxmap.edit(model)
    draft.weights["new"] = np.float32([1])
    assert [each.name for each in draft.proto.graph.input] == ["x", "new"]
    del draft.weights["new"]
    assert draft.proto.graph.input == model.graph.input

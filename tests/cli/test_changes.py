"""What `repack` changes besides the layout, held to `onnx`, safetensors and ONNX Runtime."""

import os

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper
from support.layers import assert_runs_as, finished, layers, matrix, run, save_split

MATRIX = 4096
every_layout = pytest.mark.parametrize("layout", ["", "--inline", "--external=d", "--skeleton"])


def places(path):
    """Each external initializer's file and offset."""
    tensors = onnx.load(path, load_external_data=False).graph.initializer
    entries = {each.name: [entry.value for entry in each.external_data] for each in tensors}
    return {name: (found[0], int(found[1])) for name, found in entries.items() if found}


def sizes(folder):
    return {path.name: path.stat().st_size for path in folder.glob("*_data*")}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.onnx"


@pytest.mark.parametrize(("size", "each"), [("8KiB", 2), ("8191", 1), ("0.0123 mb", 3)])
def test_data_is_spread_over_numbered_files(command, save, out, size, each):
    source = save(layers())
    command("repack", source, out, "--max-data-size", size)
    counts = [each] * (4 // each) + [4 % each] * (4 % each != 0)
    wanted = ["out.onnx_data", "out.onnx_data_1", "out.onnx_data_2", "out.onnx_data_3"]
    assert sizes(out.parent) == {name: n * MATRIX for name, n in zip(wanted, counts, strict=False)}
    assert_runs_as(out, source)


def test_a_tensor_above_the_cap_gets_its_own_file(command, save, out):
    model = layers()
    model.graph.initializer.insert(1, numpy_helper.from_array(np.ones(5000, np.float32), "huge"))
    done = command.run("repack", save(model), out, "--external=d_data", "--max-data-size=16KiB")
    assert (done.returncode, done.stderr.count(b"warning")) == (0, 1)
    assert b"'huge'" in done.stderr
    assert sizes(out.parent) == {"d_data": 4 * MATRIX, "d_data_1": 20_000}
    assert command("diff", save(model), out) == ""


def test_spreading_anew_in_place(command, save, out):
    source = save(layers())
    command("repack", source, out, "--max-data-size=8KiB")
    command("repack", out, out, "--max-data-size=4KiB")
    assert list(sizes(out.parent).values()) == [MATRIX] * 4
    assert_runs_as(out, source)


def test_equal_tensors_share_a_place_in_the_data_file(command, save, out):
    model = layers()
    ends_apart = [matrix(0).repeat(4, 0) for _ in range(4)]
    ends_apart[1][-1, -1] = ends_apart[3][-1, -1] = 9
    ends_apart[2][-1, -1] = 8
    model.graph.initializer.extend(map(numpy_helper.from_array, ends_apart, "abcd"))
    model.graph.initializer.append(
        helper.make_tensor("typed", TensorProto.FLOAT, [32, 32], matrix(1))
    )
    source = save(model)
    command("repack", source, out, "--external=out_data", "--deduplicate")
    found = places(out)
    assert (found["w2"], found["d"], found["typed"]) == (found["w0"], found["b"], found["w1"])
    assert sizes(out.parent) == {"out_data": (3 + 3 * 4) * MATRIX}
    assert command("diff", source, out) == ""
    assert_runs_as(out, source)


@pytest.mark.parametrize("layout", ["", "--inline", "--skeleton"])
def test_elsewhere_nodes_read_the_first_of_equal_initializers(command, save, out, layout):
    model = layers()
    others = {"reshaped": matrix(0).reshape(16, 64), "ints": matrix(0).view(np.int32)}
    others |= {"fed": matrix(0), "hidden": matrix(0), "captured": matrix(1)}
    model.graph.initializer.extend(map(numpy_helper.from_array, others.values(), others))
    model.graph.input.append(helper.make_tensor_value_info("fed", TensorProto.FLOAT, [32, 32]))
    inner = [helper.make_node("Add", ["hidden", "captured"], ["sum"])]
    state = [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in ("hidden", "sum")]
    body = helper.make_graph(inner, "body", state[:1], state[1:])
    model.graph.node.append(helper.make_node("Scan", ["y"], ["z"], body=body, num_scan_inputs=1))
    model.graph.output.append(helper.make_tensor_value_info("z", TensorProto.FLOAT, [2, 32, 32]))
    source = save(model)
    command("repack", source, out, "--deduplicate", *layout.split())
    kept = [each.name for each in onnx.load(out).graph.initializer]
    assert kept == ["w0", "bias", "w1", "reshaped", "ints", "fed", "hidden"]
    for ours, theirs in zip(run(out), run(source), strict=True):
        np.testing.assert_array_equal(ours, theirs)


QUANTIZED = """<ir_version: 10, opset_import: ["": 21, "local": 1]>
    g (float[1, 64] x) => (float[1, 64] y) {{
        {}
        t = MatMul(x, a)
        u = MatMul(t, b)
        v = Add(u, bias1)
        y = Add(v, bias2)
    }}
    <domain: "local", opset_import: ["": 21]>
    Unpack (w, s) => (f) {{f = DequantizeLinear<axis = 0, block_size = 32>(w, s)}}"""
DEQUANTIZE = "DequantizeLinear<axis = 0, block_size = 32>"


@pytest.mark.parametrize(
    "nodes",
    [
        f"a = {DEQUANTIZE}(w1, s1) b = {DEQUANTIZE}(w2, s2)",
        f"n1 = Abs(s1) n2 = Abs(s2) a = {DEQUANTIZE}(w1, n1) b = {DEQUANTIZE}(w2, n2)",
        "a = local.Unpack(w1, s1) b = local.Unpack(w2, s2)",
    ],
    ids=["directly", "through constants", "in a function"],
)
def test_the_inputs_of_quantizing_operators_stay_apart(command, save, out, nodes):
    model = onnx.parser.parse_model(QUANTIZED.format(nodes))
    row = matrix(0).reshape(16, 64)
    for number in 1, 2:
        model.graph.initializer.extend(
            [
                helper.make_tensor(f"w{number}", TensorProto.INT4, [64, 64], np.arange(4096) % 7),
                numpy_helper.from_array(abs(row[:2]), f"s{number}"),
                numpy_helper.from_array(row[2], f"bias{number}"),
            ]
        )
    source = save(model)
    command("repack", source, out, "--deduplicate")
    kept = [each.name for each in onnx.load(out).graph.initializer]
    assert kept == ["w1", "s1", "bias1", "w2", "s2"]
    assert_runs_as(out, source, x=row[3:4])


@pytest.fixture
def tuned(tmp_path):
    def write(**arrays):
        safetensors.numpy.save_file(arrays, tmp_path / "tuned.safetensors")
        return f"--weights={tmp_path / 'tuned.safetensors'}"

    return write


@every_layout
@pytest.mark.parametrize("split", [False, True])
def test_weights_are_swapped_by_name(command, save, tmp_path, out, tuned, layout, split):
    source = save_split(layers(), tmp_path / "model.onnx") if split else save(layers())
    new = {"w1": matrix(7), "bias": matrix(8)[0], "k": matrix(9)}
    command("repack", source, out, tuned(**new), *layout.split())
    wanted = layers()
    for tensor in wanted.graph.initializer[1:3]:
        tensor.raw_data = new[tensor.name].tobytes()
    wanted.graph.node[3].attribute[0].t.raw_data = new["k"].tobytes()
    os.remove(tmp_path / "tuned.safetensors")
    assert_runs_as(out, wanted)


def test_what_extract_wrote_goes_back_whatever_names_repeat(command, save, tmp_path, out, tuned):
    def with_two_named_w1(first, second):
        model = layers()
        model.graph.initializer[2].raw_data = matrix(first).tobytes()
        model.graph.initializer.append(numpy_helper.from_array(matrix(second), "w1"))
        return save(model, f"{first}.onnx")

    old, new = with_two_named_w1(4, 5), with_two_named_w1(6, 7)
    command("extract", new, tmp_path / "all.safetensors")
    command("repack", old, out, "--weights", tmp_path / "all.safetensors")
    assert onnx.load(out) == onnx.load(new)
    assert "graph.initializer[2]" in command.error("repack", old, out, tuned(w1=matrix(8)))


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"w1": matrix(7).reshape(16, 64)}, "'w1' is FLOAT[16, 64] here, but FLOAT[32, 32] in"),
        ({"w1": matrix(7).view(np.int32)}, "'w1' is INT32[32, 32] here"),
        ({"other_w1": matrix(7)}, "no weight with any of these names: 'other_w1'"),
    ],
)
def test_weights_that_do_not_fit(command, save, out, tuned, arrays, cause):
    assert cause in command.error("repack", save(layers()), out, tuned(**arrays))
    assert not out.exists()


def with_every_kind_of_weight(seed, label=b"cat"):
    model = layers()
    constant = helper.make_node("Constant", [], ["c"], value=numpy_helper.from_array(matrix(seed)))
    model.functions.add(domain="local", name="F", output=["c"], node=[constant])
    values = numpy_helper.from_array(np.float32([seed]), "few")
    indices = numpy_helper.from_array(np.int64([seed]))
    model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, indices, [32]))
    model.graph.initializer.append(helper.make_tensor("labels", TensorProto.STRING, [1], [label]))
    return model


def test_another_models_weights_of_every_kind(command, save, out):
    old, new = save(with_every_kind_of_weight(4)), with_every_kind_of_weight(5)
    command("repack", old, out, "--weights", save(new, "new.onnx"))
    assert onnx.load(out) == new
    command("repack", old, out, "--without-weights")
    command("repack", out, out, "--weights", old)
    assert onnx.load(out) == onnx.load(old)
    relabelled = save(with_every_kind_of_weight(4, b"dog"), "new.onnx")
    assert "'labels' holds other strings" in command.error(
        "repack", old, out, "--weights", relabelled
    )


def test_attributes_and_functions_are_paired_in_any_order(command, save, out):
    def with_values(**values):
        model = layers()
        for name, value in values.items():
            fill = numpy_helper.from_array(np.float32([value]))
            model.graph.node.append(helper.make_node("ConstantOfShape", ["s"], [name], value=fill))
            constant = helper.make_node("Constant", [], ["c"], value=fill)
            model.functions.add(domain="local", name=name, output=["c"], node=[constant])
        return model

    new = save(with_values(extra=9, b=4, a=3), "new.onnx")
    done = command.run(
        "repack", save(with_values(a=1, b=2)), out, "--weights", new, "--skip-unmatched"
    )
    assert b"no weight of the model (2)" in done.stderr
    assert onnx.load(out) == with_values(a=3, b=4)


def test_a_sparse_weight_is_not_replaced_by_a_dense_one(command, save, out, tuned):
    source = save(with_every_kind_of_weight(4))
    line = "repack", source, out, tuned(c=matrix(5), few=np.ones(32, np.float32))
    assert "sparse on one side only (1): 'few'" in command.error(*line)
    assert command.run(*line, "--skip-unmatched").returncode == 0
    assert onnx.load(out).functions == with_every_kind_of_weight(5).functions


def test_segments_are_paired_by_their_places(command, save, make_model, out):
    def in_segments(*starts, plus=0):
        chunks = [
            TensorProto(
                name="w",
                data_type=1,
                dims=[4],
                raw_data=np.float32([at + plus] * 2).tobytes(),
                segment={"begin": at, "end": at + 2},
            )
            for at in starts
        ]
        return make_model(initializer=chunks)

    source = save(in_segments(0, 2))
    command("repack", source, out, "--weights", save(in_segments(2, 0, plus=1), "new.onnx"))
    assert onnx.load(out).graph == in_segments(0, 2, plus=1).graph
    shifted = save(in_segments(0, 1), "new.onnx")
    assert "same segments" in command.error("repack", source, out, "--weights", shifted)


def test_the_files_of_the_new_weights_are_spared(command, save, tmp_path, tuned):
    source, flag = save(layers()), tuned(w1=matrix(7))
    (tmp_path / "sub").mkdir()
    command("repack", source, tmp_path / "new.onnx", "--external=sub/d")
    files = tmp_path / "tuned.safetensors", tmp_path / "sub/d"
    before = [each.read_bytes() for each in files]
    assert "new weights are read" in command.error("repack", source, files[0], flag)
    elsewhere = [tmp_path / "sub/out.onnx", "--external=d", "--weights", tmp_path / "new.onnx"]
    assert "new weights are read" in command.error("repack", source, *elsewhere)
    assert "new weights are read" in command.error("repack", source, elsewhere[3], *elsewhere[2:])
    assert [each.read_bytes() for each in files] == before


def test_a_model_loses_its_own_weights_only_on_request(command, save):
    source = save(layers())
    assert "--overwrite" in command.error("repack", source, source, "--without-weights")
    assert onnx.load(source) == layers()
    command("repack", source, source, "--without-weights", "--overwrite")
    assert source.stat().st_size < MATRIX


def test_a_dimension_is_fixed_everywhere(command, save, out):
    def model_with(batch):
        model = layers()
        inner = helper.make_tensor_type_proto(TensorProto.FLOAT, [batch, "batch + 1", "other"])
        sequence = helper.make_value_info("s", helper.make_sequence_type_proto(inner))
        body = helper.make_graph([], "body", [sequence], [])
        model.graph.node.append(helper.make_node("Custom", [], [], body=body, type=inner))
        model.functions.add(name="f", value_info=[sequence])
        for info in (*model.graph.input, *model.graph.output, *model.graph.value_info):
            info.type.CopyFrom(helper.make_tensor_type_proto(TensorProto.FLOAT, [batch, 32]))
        return model

    command("repack", save(model_with("batch")), out, "--set-dim", "batch=2")
    assert onnx.load(out) == model_with(2)


@pytest.mark.parametrize("unknown", [-1, None, "n"])
def test_a_dimension_is_fixed_by_its_input_and_axis(command, save, out, unknown):
    def model_with(x, y):
        ends = [[helper.make_tensor_value_info(n, TensorProto.FLOAT, s)] for n, s in (x, y)]
        return finished(helper.make_graph([helper.make_node("Relu", [x[0]], ["y"])], "g", *ends))

    source = save(model_with(("x[1]", [unknown] * 3), ("y", [unknown] * 3)))
    command("repack", source, out, "--set-dim", "x[1][0]=5", "--set-dim", "x[1][-1]=7")
    still = None if unknown == -1 else unknown
    assert onnx.load(out) == model_with(("x[1]", [5, still, 7]), ("y", [still] * 3))
    onnx.checker.check_model(out, full_check=True)
    assert run(out, **{"x[1]": np.ones((5, 2, 7), np.float32)})[0].shape == (5, 2, 7)


def test_a_dimension_cannot_contradict_a_weight(command, save, out):
    model = layers()
    model.graph.input.append(helper.make_tensor_value_info("bias", TensorProto.FLOAT, ["width"]))
    message = command.error("repack", save(model), out, "--set-dim=width=8")
    assert "'bias' is FLOAT[32], but the graph states the size 8 for axis 0" in message
    assert "fixed at 32" in command.error("repack", save(model), out, "--set-dim=bias[0]=8")
    command("repack", save(model), out, "--set-dim=width=32")


def test_a_renamed_data_file_is_pointed_at(command, tmp_path):
    source = save_split(layers(), tmp_path / "model.onnx")
    (tmp_path / "sub").mkdir()
    data = (tmp_path / "model.onnx_data").rename(tmp_path / "sub/weights.bin")
    before = data.stat()
    command("repack", source, source, "--relocate", "model.onnx_data=sub/weights.bin")
    assert {location for location, _ in places(source).values()} == {"sub/weights.bin"}
    assert (data.stat().st_ino, data.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert_runs_as(source, layers())


def test_relocating_takes_no_other_file_for_the_data(command, tmp_path, out):
    source = save_split(layers(), tmp_path / "model.onnx")
    data = tmp_path / "model.onnx_data"
    (tmp_path / "other").write_bytes(bytes(data.stat().st_size))
    (tmp_path / "short").write_bytes(data.read_bytes()[:-1])

    def refusal(new, output=out):
        return command.error("repack", source, output, f"--relocate=model.onnx_data={new}")

    assert "a different file" in refusal("other")
    data.rename(tmp_path / "new")
    assert "the model needs" in refusal("short")
    assert "'absent' would not resolve" in refusal("absent")
    assert "the file that it would replace" in refusal("new", tmp_path / "new")
    assert "data files are: 'model.onnx_data'" in command.error(
        "repack", source, out, "--relocate=model.data=new"
    )
    assert not out.exists()


@pytest.mark.parametrize("has_data", [True, False])
def test_the_structure_alone(command, tmp_path, out, has_data):
    source = save_split(layers(), tmp_path / "in/model.onnx")
    if not has_data:
        os.remove(tmp_path / "in/model.onnx_data")
    command("repack", source, out, "--without-weights")
    assert out.stat().st_size < MATRIX / 2
    structure = onnx.load(out, load_external_data=False)
    onnx.checker.check_model(structure, full_check=True)
    found = [(t.name, t.data_type, t.dims) for t in structure.graph.initializer]
    assert found == [(t.name, t.data_type, t.dims) for t in layers().graph.initializer]
    assert "without its weights" in command.error("extract", out, tmp_path / "w.npy", "--match=w0")


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("--set-dim rows=1", 1, "no dimension is named 'rows'; the model's are: 'batch'"),
        ("--set-dim x[1]=8", 1, "'x[1]' is fixed at 32 already"),
        *[(f"--set-dim {key}=1", 1, "as in 'x[0]'") for key in ("x[2]", "x[-3]", "x[]", "z[0]")],
        ("--set-dim batch=-1", 2, "not a dimension's size"),
        (f"--set-dim batch={2**63}", 2, "not a dimension's size"),
        ("--set-dim batch", 2, "not NAME=N"),
        *[
            (f"--max-data-size={size}", 2, "such as 2GB")
            for size in ("1.5", "2G", "-1", "1e9", "GB")
        ],
        ("--max-data-size 99999999TiB", 2, "such as 2GB"),
        ("--max-data-size 0", 2, "above zero"),
        ("--max-data-size 1GB --inline", 2, "needs the external layout"),
        ("--relocate a=b --inline", 2, "no other layout"),
        ("--relocate a=../b", 2, "without '..'"),
        ("--without-weights --skeleton", 2, "only one of"),
        ("--weights absent.safetensors", 1, "absent.safetensors"),
    ],
)
def test_refusals(command, save, out, line, code, cause):
    source = save(layers())
    assert cause in command.error("repack", source, out, *line.split(), code=code)
    assert list(out.parent.iterdir()) == [source]

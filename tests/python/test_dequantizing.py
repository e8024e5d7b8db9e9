"""Quantized parameters, against what ONNX Runtime multiplies by or looks up."""

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import onnxruntime.quantization
import pytest
from onnx import TensorProto, helper, numpy_helper
from support import exports

import onnxmap

K, N = 80, 6  # The last block of 32 is short.
RANDOM = np.random.default_rng(0)
W = RANDOM.standard_normal((K, N), np.float32)
EYE = np.eye(K, dtype=np.float32)


def model_of(nodes, weights, inputs=None, output=TensorProto.FLOAT, opset=21):
    described = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in (inputs or {}).items()
    ]
    tensors = [numpy_helper.from_array(np.asarray(x), name) for name, x in weights.items()]
    outputs = [helper.make_tensor_value_info("y", output, None)]
    imports = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "g", described, outputs, tensors)
    return helper.make_model(graph, opset_imports=imports, ir_version=10)


def run(model, **feeds):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    return onnxruntime.InferenceSession(source, options).run(None, feeds)[0]


def parameters_of(model):
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    return onnxmap.open(source).parameters


def assert_dequantizes_to(parameter, wanted, atol=0.0):
    assert parameter.is_quantized
    assert (parameter.shape, parameter.dtype) == (wanted.shape, wanted.dtype)
    whole = parameter.numpy()
    np.testing.assert_allclose(whole, wanted, rtol=0, atol=atol)
    if wanted.ndim != 0:
        for key in (np.s_[1:4], np.s_[..., 3:], np.s_[-1], np.s_[2:2], np.s_[1::2, ..., None]):
            np.testing.assert_array_equal(parameter[key], whole[key])


def codes(dtype, shape):
    if np.dtype(dtype).name.startswith("float"):
        return RANDOM.uniform(-6, 6, shape).astype(dtype)
    limits = ml_dtypes.iinfo(dtype)
    return RANDOM.integers(int(limits.min), int(limits.max) + 1, shape).astype(dtype)


def scales(shape, dtype=np.float32):
    return np.asarray(RANDOM.uniform(0.01, 0.1, shape)).astype(dtype)


def microsoft(op, inputs, **attributes):
    return helper.make_node(op, inputs, ["y"], domain="com.microsoft", **attributes)


INTEGERS = ["int2", "uint2", "int4", "uint4", "int8", "uint8", "int16", "uint16"]
GRIDS = {
    "tensor": ((), {}),
    "first": ((5,), {"axis": 0}),
    "middle": ((7,), {}),
    "last": ((9,), {"axis": -1}),
    "blocks_first": ((3, 7, 9), {"axis": 0, "block_size": 2}),
    "blocks_last": ((5, 7, 3), {"axis": 2, "block_size": 4}),
}


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("kind", [*INTEGERS, "int32", "float8_e4m3fn", "float8_e5m2fnuz"])
@pytest.mark.parametrize("real", [np.float32, np.float16])
def test_dequantize_linear(kind, grid, real):
    shape, attributes = GRIDS[grid]
    weights = {"w": codes(np.dtype(kind), (5, 7, 9)), "s": scales(shape, real)}
    if kind in INTEGERS:
        weights["z"] = codes(np.dtype(kind), shape)
    node = helper.make_node("DequantizeLinear", list(weights), ["y"], **attributes)
    output = helper.np_dtype_to_tensor_dtype(np.dtype(real))
    model = model_of([node], weights, output=output, opset=25)
    found = parameters_of(model)
    assert list(found) == ["w"]
    assert [each.name for each in found["w"].tensors] == list(weights)
    assert_dequantizes_to(found["w"], run(model))


def test_a_scalar_and_lists_that_need_decoding():
    model = model_of([helper.make_node("DequantizeLinear", ["w", "s"], ["y"])], {"s": scales(())})
    for shape in ([], [300, 200]):
        values = codes(np.int8, shape).ravel().tolist()
        del model.graph.initializer[1:]
        model.graph.initializer.append(helper.make_tensor("w", TensorProto.INT8, shape, values))
        assert_dequantizes_to(parameters_of(model)["w"], run(model))


@pytest.mark.parametrize(
    ("shape", "gathered", "attributes"),
    [
        ((), False, {}),
        ((8,), False, {"axis": 1}),
        ((8,), False, {"axis": -1}),
        ((8,), True, {"axis": 0}),
        ((8, 2), True, {"axis": -1, "block_size": 4}),
    ],
)
def test_dequantizing_after_a_gather(shape, gathered, attributes):
    weights = {"w": codes(np.uint8, (8, 8)), "s": scales(shape), "z": codes(np.uint8, shape)}
    taken = list(weights) if gathered else ["w"]
    nodes = [helper.make_node("Gather", [name, "i"], [name + "_rows"]) for name in taken]
    inputs = [name + "_rows" * (name in taken) for name in weights]
    nodes.append(helper.make_node("DequantizeLinear", inputs, ["y"], **attributes))
    model = model_of(nodes, weights, {"i": np.arange(8)})
    assert_dequantizes_to(parameters_of(model)["w"], run(model, i=np.arange(8)))


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("zero_points", ["none", "packed", "floats", "groups"])
def test_matmul_n_bits(bits, zero_points):
    if (zero_points == "groups" and bits != 4) or (zero_points, bits) == ("floats", 8):
        pytest.skip("ONNX Runtime has no such kernel")
    depth = 96 if zero_points == "groups" else K
    weights = {"w_Q4": codes(np.uint8, (N, 3, 4 * bits)), "s": scales(N * 3)}
    # With groups, ONNX Runtime's CPU kernel passes over packed zero points, against its own schema.
    if zero_points in ("floats", "groups"):
        weights["z"] = scales((N, 3)) * 30
    elif zero_points != "none":
        weights["z"] = codes(np.uint8, (N, (3 * bits + 7) // 8))
    if zero_points == "groups":
        weights["g"] = RANDOM.permutation(np.arange(depth, dtype=np.int32) // 32)
    node = microsoft("MatMulNBits", ["x", *weights], K=depth, N=N, bits=bits, block_size=32)
    eye = np.eye(depth, dtype=np.float32)
    model = model_of([node], weights, {"x": eye})
    assert_dequantizes_to(parameters_of(model)["w"], run(model, x=eye), atol=2e-6)


@pytest.mark.parametrize("table", [0, 1])
def test_matmul_bnb4(table):
    weights = {"w_Bnb4": codes(np.uint8, (35 * 5 + 1) // 2), "s": scales(11)}
    node = microsoft("MatMulBnb4", ["x", *weights], K=35, N=5, block_size=16, quant_type=table)
    model = model_of([node], weights, {"x": EYE[:35, :35]})
    assert_dequantizes_to(parameters_of(model)["w"], run(model, x=EYE[:35, :35].copy()), atol=1e-8)


@pytest.mark.parametrize("has_zero_points", [False, True])
@pytest.mark.parametrize(
    ("kind", "bits", "axis"),
    [("int4", 4, 1), ("uint4", 4, 1), ("uint4", 4, 0), *(("uint8", n, 1) for n in (2, 4, 8))],
)
def test_gather_block_quantized(kind, bits, axis, has_zero_points):
    grid = (20, 3) if axis == 1 else (2, 48)
    each = 8 // bits if kind == "uint8" else 1
    weights = {"w": codes(np.dtype(kind), (20, 48 // each)), "s": scales(grid)}
    if has_zero_points:
        weights["z"] = codes(np.dtype(kind), (grid[0], -(-grid[1] // each)))
    inputs = ["w", "i", *list(weights)[1:]]
    node = microsoft("GatherBlockQuantized", inputs, bits=bits, block_size=16, quantize_axis=axis)
    model = model_of([node], weights, {"i": np.arange(20)})
    assert_dequantizes_to(parameters_of(model)["w"], run(model, i=np.arange(20)))


@pytest.fixture
def product(save):
    return save(model_of([helper.make_node("MatMul", ["x", "w"], ["y"])], {"w": W}, {"x": EYE}))


@pytest.mark.parametrize(
    "options",
    [
        *({"bits": bits, "is_symmetric": both} for bits in (2, 4, 8) for both in (False, True)),
        {"form": "QDQ"},
        {"form": "QDQ", "is_symmetric": True, "channel_wised_quantize": True},
    ],
    ids=str,
)
def test_the_n_bit_quantizer(product, options):
    path = exports.quantize_bits(product, product.with_name("q.onnx"), block_size=32, **options)
    found = parameters_of(path)
    assert list(found) == ["w"]
    assert_dequantizes_to(found["w"], run(path, x=EYE), atol=2e-6)


@pytest.mark.parametrize("per_channel", [False, True])
def test_the_dynamic_quantizer(product, per_channel):
    path = exports.quantize_dynamic(product, product.with_name("q.onnx"), per_channel=per_channel)
    # Some processors overflow on large codes, but one term in each sum cannot.
    assert_dequantizes_to(parameters_of(path)["w"], run(path, x=EYE), atol=1e-6)


def test_conv_integer(save):
    kernel = W.T.reshape(N, 20, 2, 2)
    eye = EYE.reshape(K, 20, 2, 2)
    source = save(
        model_of([helper.make_node("Conv", ["x", "w"], ["y"])], {"w": kernel}, {"x": eye})
    )
    uint8 = onnxruntime.quantization.QuantType.QUInt8
    path = exports.quantize_dynamic(source, source.with_name("q.onnx"), weight_type=uint8)
    wanted = run(path, x=eye).reshape(K, N).T.reshape(kernel.shape)
    assert_dequantizes_to(parameters_of(path)["w"], wanted, atol=1e-6)


@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize("op", ["MatMul", "Gemm", "GemmTransposed", "Conv"])
def test_both_forms_of_the_static_quantizer(save, op, per_channel):
    """The operator form holds the numbers that the other gives to DequantizeLinear."""
    square = W[:N].copy()
    x = W[N : 2 * N].reshape((N, N, 1, 1) if op == "Conv" else (N, N))
    weights = {"w": square.reshape(x.shape)} | ({} if op == "MatMul" else {"b": W[-1]})
    attributes = {"transB": 1} if op == "GemmTransposed" else {}
    node = helper.make_node(
        op.removesuffix("Transposed"), ["x", *weights], ["y"], "n", **attributes
    )
    source = save(model_of([node], weights, {"x": x}))
    paths = [
        exports.quantize_static(
            source, source.with_name(form), {"x": x}, form, per_channel=per_channel
        )
        for form in ("QDQ", "QOperator")
    ]
    assert any(each.op_type.startswith(("QL", "QG")) for each in onnx.load(paths[1]).graph.node)
    for name, original in weights.items():
        probe = onnx.load(paths[0])
        (reader,) = (each for each in probe.graph.node if each.input[0] == name + "_quantized")
        probe.graph.output[0].CopyFrom(helper.make_empty_tensor_value_info(reader.output[0]))
        wanted = run(probe, x=x)
        np.testing.assert_allclose(wanted, original, atol=0.02)
        for found in map(parameters_of, paths):
            assert {key for key, each in found.items() if each.kind == "learned"} == set(weights)
            assert_dequantizes_to(found[name], wanted)


@pytest.mark.parametrize("op", ["Add", "Mul"])
def test_an_operand_of_a_quantized_sum_or_product(save, op):
    source = save(model_of([helper.make_node(op, ["x", "w"], ["y"], "n")], {"w": W}, {"x": W}))
    path = exports.quantize_static(source, source.with_name("q.onnx"), {"x": W}, "QOperator")
    graph = onnx.load(path).graph
    (reader,) = (each for each in graph.node if each.op_type == "QLinear" + op)
    probe = model_of([helper.make_node("DequantizeLinear", reader.input[3:6], ["y"])], {})
    probe.graph.initializer.extend(graph.initializer)
    assert_dequantizes_to(parameters_of(path)["w"], run(probe))


@pytest.mark.parametrize("per_channel", [False, True])
def test_a_quantized_lstm_is_within_half_a_step(save, per_channel):
    weights = {"w": W[:16].reshape(2, 8, N), "r": W[16:32, :2].reshape(2, 8, 2)}
    node = helper.make_node(
        "LSTM", ["x", *weights], ["y"], hidden_size=2, direction="bidirectional"
    )
    source = save(model_of([node], weights, {"x": W[None, :1]}))
    path = exports.quantize_dynamic(source, source.with_name("q.onnx"), per_channel=per_channel)
    for name, original in weights.items():
        assert_dequantizes_to(parameters_of(path)[name], original, np.abs(original).max() / 250)


@pytest.mark.parametrize("op", ["DynamicQuantizeMatMul", "MatMulIntegerToFloat"])
def test_the_fused_products(op):
    weights = {"w": codes(np.uint8, (K, N)), "s": scales(N), "z": codes(np.uint8, N)}
    inputs, x = ["x", "w", "s", "z"], EYE
    if op == "MatMulIntegerToFloat":
        inputs, x = ["x", "w", "one", "s", "", "z"], EYE.astype(np.uint8)
        weights["one"] = np.float32(1)
    model = model_of([microsoft(op, inputs)], weights, {"x": x})
    assert_dequantizes_to(parameters_of(model)["w"], run(model, x=x), atol=1e-5)


def others():
    """Nodes whose quantized forms hide their weights' values, with their inputs and weights."""
    x, ids = W[None, :4, :4].copy(), np.int32([[0, 1]])
    cell = {"w": W[:8].reshape(4, 12), "b": W[8:10].ravel()}
    yield microsoft("Attention", ["x", *cell], num_heads=2), {"x": x}, cell
    tables = {"w": W[:5], "p": W[5:9] * 2, "t": W[9:11] * 3, "gamma": W[11], "beta": W[12] / 2}
    node = microsoft("EmbedLayerNormalization", ["i", "j", *tables])
    node.output.append("mask")
    yield node, {"i": ids, "j": ids}, tables
    yield helper.make_node("Concat", ["x", "w"], ["y"], axis=0), {"x": x}, {"w": x * 2}
    where = helper.make_node("Where", ["c", "w", "v"], ["y"])
    yield where, {"c": x > 0}, {"w": x * 2, "v": x / 3}


@pytest.mark.parametrize(("node", "feeds", "weights"), list(others()))
def test_other_operators_are_within_half_a_step(save, node, feeds, weights):
    source = save(model_of([node], weights, feeds))
    path = source.with_name("q.onnx")
    if node.domain:
        exports.quantize_dynamic(source, path)
    else:
        forced = {"ForceQuantizeNoInputCheck": True}
        exports.quantize_static(source, path, feeds, "QOperator", extra_options=forced)
    for name in weights.keys() - {"b"}:
        found = parameters_of(path)[name]
        assert_dequantizes_to(found, weights[name], 0.501 * found.tensors[1].numpy())


def test_what_fits_no_one_rule_stays_as_it_is_stored():
    weights = {"w_quantized": codes(np.int8, (4, 4)), "s": scales(4), "t": scales(3)}
    by = lambda value, scale, **more: helper.make_node(  # noqa: E731
        "DequantizeLinear", [value, scale], [f"y{more}{scale}"], **more
    )
    turned = helper.make_node("Transpose", ["w_quantized"], ["turned"])
    for nodes in (
        [by("w_quantized", "t")],
        [by("w_quantized", "fed")],
        [by("w_quantized", "s", axis=2)],
        [by("w_quantized", "s", axis=0), by("w_quantized", "s", axis=1)],
        [by("w_quantized", "s", block_size=-1)],
        [turned, by("turned", "s")],
    ):
        found = parameters_of(model_of(nodes, weights))
        assert list(found) == list(weights)
        np.testing.assert_array_equal(found["w_quantized"], weights["w_quantized"], strict=True)


def test_a_shape_is_not_believed_without_its_data():
    model = model_of([helper.make_node("DequantizeLinear", ["w", "s"], ["y"])], {"s": scales(())})
    model.graph.initializer.add(name="w", data_type=TensorProto.INT8, dims=[2**40], raw_data=b"1")
    with pytest.raises(onnxmap.Error, match="tensor 'w'"):
        parameters_of(model)["w"].numpy()

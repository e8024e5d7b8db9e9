"""`nodes` with filters, and the values of small Constants."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from support.reference_statistics import REAL_TYPES


@pytest.mark.parametrize(
    ("options", "outputs"),
    [
        ("--op Neg", "e t"),
        ("--op If --op L*", "y l"),
        ("--op Twice", "z"),
        ("--op local::*", "z"),
        ("--match choose", "y"),
        ("--match [ek]", "e k"),
        ("--match [ek] --op Constant", "k"),
    ],
)
def test_filters(command, save, nested_model, options, outputs):
    path = save(nested_model)
    every_row = {row["outputs"][0]: row for row in command.json("nodes", path)}
    wanted = [every_row[output] for output in outputs.split()]
    assert command.json("nodes", path, *options.split()) == wanted
    assert command.json("nodes", "-", *options.split(), input=path.read_bytes()) == wanted


def test_a_filtered_listing_is_flat(command, save, nested_model):
    assert command("nodes", save(nested_model), "--op", "[CT]*").splitlines() == [
        "Constant() -> k  {value=INT64[2] {7, 8}}"
        "  @ graph.node[0].attribute[1].g.node[0].attribute[0].g.node[0]",
        "local::Twice(y) -> z  {alpha=0.5, axes=[0, 1]}",
        "Constant() -> rate  {value=FLOAT[] {0.1}}  @ training_info[0].algorithm.node[0]",
    ]


def test_small_constants_of_every_type_and_form(command, save, make_model, make_external):
    small = []
    for data_type in REAL_TYPES:
        array = np.float32([1, 0, 1]).astype(helper.tensor_dtype_to_np_dtype(data_type))
        array = array[np.isfinite(array.astype("f4"))]
        small.append(numpy_helper.from_array(array))
        small.append(helper.make_tensor("typed", data_type, array.shape, array))
    others = [
        numpy_helper.from_array(np.zeros(9)),
        make_external("outside", 1, "none.bin"),
        helper.make_tensor("words", TensorProto.STRING, [1], [b"a"]),
        TensorProto(data_type=TensorProto.FLOAT, dims=[2], raw_data=b"abcd"),
    ]
    nodes = [helper.make_node("Constant", [], ["k"], value=tensor) for tensor in small + others]
    path = save(make_model(nodes))
    rows = command.json("nodes", path)
    assert [row["attributes"][0].get("elements") for row in rows] == [
        *(numpy_helper.to_array(tensor).tolist() for tensor in small),
        *[None] * len(others),
    ]
    assert command.json("nodes", "-", input=path.read_bytes()) == rows


def test_formats(command, save, nested_model):
    path = save(nested_model)
    assert command("nodes", path, "--format", "json") == command("nodes", path, "--json")
    assert command("nodes", path, "--format", "text") == command("nodes", path)
    assert "--json and --format" in command.error("nodes", path, "--json", "--format=dot", code=2)

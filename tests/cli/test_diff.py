"""`diff`, with numpy as the reference for differences in value."""

import copy
import json

import ml_dtypes
import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper


@pytest.fixture
def diff(command, save):
    def run(before, after, *options):
        done = command.run("diff", save(before, "a"), save(after, "b"), "--json", *options)
        found = json.loads(done.stdout)
        assert (done.returncode, done.stderr) == (1 if found else 0, b"")
        return found

    return run


def summary(differences):
    return [(each["change"], each["path"]) for each in differences]


def test_storage_and_encoding_do_not_count(diff, save, make_model, make_external):
    def model(tensors, **zero):
        node = helper.make_node("Op", [], ["y"], nan=np.nan, **zero)
        node.attribute.add(name="axis", type=2, **({"i": 0} if zero else {}))
        return make_model([node], initializer=tensors)

    save(b"\x01\x02", "data")
    raw = [numpy_helper.from_array(np.uint8([1, 2]), name) for name in "ab"]
    other = [make_external("b", 2, "data"), helper.make_tensor("a", 2, [2], [1, 2])]
    split = model([], domain="ai.onnx", doc_string="").SerializeToString()
    split += type(model([]))(graph={"initializer": other}).SerializeToString()
    assert diff(model(raw), split) == []


def swap_inputs(model):
    model.graph.input.append(model.graph.input.pop(0))


EDITS = [
    (lambda m: setattr(m, "producer_name", "x"), "changed", "producer_name"),
    (
        lambda m: setattr(m.opset_import[0], "version", 1),
        "changed",
        "opset_import['ai.onnx'].version",
    ),
    (lambda m: m.metadata_props.pop(), "removed", "metadata_props['license']"),
    (lambda m: m.MergeFromString(b"\xf8\x07\x01"), "added", "unknown_field_127"),
    (lambda m: m.graph.output.add(name="o"), "added", "graph.output['o']"),
    (swap_inputs, "reordered", "graph.input"),
    (
        lambda m: m.graph.output[0].type.tensor_type.shape.SetInParent(),
        "changed",
        "graph.output['z'].type",
    ),
    (lambda m: setattr(m.graph.node[1], "op_type", "Thrice"), "changed", "graph.node['z'].op_type"),
    (lambda m: m.graph.node[1].output.append("more"), "changed", "graph.node['z'].output"),
    (
        lambda m: m.graph.node[1].attribute[1].ints.append(2),
        "changed",
        "graph.node['z'].attribute['axes'].ints",
    ),
    (
        lambda m: m.graph.node[0].attribute[0].g.node.pop(),
        "removed",
        "graph.node['choose'].attribute['else_branch'].g.node['e']",
    ),
    (lambda m: m.graph.initializer.pop(), "removed", "graph.initializer['w']"),
    (lambda m: m.graph.initializer[0].dims.reverse(), "changed", "graph.initializer['w'].dims"),
    (
        lambda m: setattr(m.graph.sparse_initializer[0].values, "raw_data", bytes(4)),
        "changed",
        "graph.sparse_initializer['s'].values",
    ),
    (lambda m: m.functions[0].input.append("c"), "changed", "functions['local::Twice'].input"),
    (lambda m: m.training_info.add(), "added", "training_info[1]"),
]


@pytest.mark.parametrize(("edit", "change", "path"), EDITS, ids=[each[2] for each in EDITS])
def test_one_edit_is_one_difference(diff, nested_model, edit, change, path):
    edited = copy.deepcopy(nested_model)
    edit(edited)
    assert summary(diff(nested_model, edited)) == [(change, path)]


def test_a_node_inserted_in_a_long_graph(command, save, make_model):
    def chain(outputs):
        pairs = zip(["x", *outputs], outputs, strict=False)
        return make_model(
            [helper.make_node("Neg" if b == "new" else "Abs", [a], [b]) for a, b in pairs]
        )

    names = [f"v{i}" for i in range(2000)]
    longer = [*names[:700], "new", *names[700:]]
    done = command.run("diff", save(chain(names), "a"), save(chain(longer), "b"))
    assert done.stdout.decode().splitlines() == [
        "+ graph.node['new']: Neg(v699) -> new",
        "~ graph.node['v700'].input: ['v699'] => ['new']",
    ]


KINDS = ["f4", "f8", "f2", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?", "c8", "c16"]
KINDS += [ml_dtypes.bfloat16, ml_dtypes.float8_e5m2, ml_dtypes.int4, ml_dtypes.uint2]


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        *((kind, kind, 1001) for kind in KINDS),
        ("f8", ml_dtypes.int4, 300_001),
        ("f2", "f8", 300_001),
    ],
)
def test_values(diff, old, new, count):
    random = np.random.default_rng(0)
    least = 0 if "uint" in np.dtype(old).name else -4
    before, after = (random.integers(least, 4, count).astype(kind) for kind in (old, new))
    if before.dtype.kind == "c":
        after *= 3 + 4j
    gaps = np.abs(before.astype(complex) - after.astype(complex))
    found = diff(*map(numpy_helper.from_array, (before, after)), "--type", "TensorProto")[-1]
    assert (found["elements"], found["differing"]) == (count, np.count_nonzero(gaps))
    assert found["max_abs_difference"] == pytest.approx(gaps.max(), rel=1e-12)


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        ([np.nan, np.inf, 1.0], [-np.nan, np.inf, 1.0], None),
        ([np.nan, 1.0, 2.0], [5.0, 1.5, np.nan], (3, 2, 0.5)),
        ([np.inf], [-np.inf], (1, 0, "Infinity")),
        ([0.0], [-0.0], (1, 0, 0)),
        ([2**62], [2**62 + 1], (1, 0, 1)),
        ([-(2**63)], [2**63 - 1], (1, 0, 2.0**64)),
    ],
)
def test_awkward_values(diff, before, after, wanted):
    tensors = (numpy_helper.from_array(np.array(values)) for values in (before, after))
    found = diff(*tensors, "--type", "TensorProto")
    rows = [(row["differing"], row["nan_mismatches"], row["max_abs_difference"]) for row in found]
    assert rows == ([wanted] if wanted else [])


def test_tensors_without_numbers_are_compared_as_written(diff, make_model):
    def model(last):
        return make_model(
            initializer=[
                helper.make_tensor("text", TensorProto.STRING, [2], [b"a", bytes([last])]),
                TensorProto(name="short", data_type=7, dims=[3], int64_data=[1000, last]),
                numpy_helper.from_array(np.uint8([last]), "sound"),
            ]
        )

    assert diff(model(1), model(1)) == []
    assert [row["name"] for row in diff(model(1), model(2))] == ["text", "short", "sound"]


def test_text_form(command, save, make_model):
    def model(value, note):
        made = make_model(initializer=[numpy_helper.from_array(np.float32([1, value]), "w\x1b")])
        made.doc_string = "." * 300 + note
        return made

    done = command.run("diff", save(model(2, "old"), "a"), save(model(2.25, "new"), "b"))
    assert done.stdout.decode().splitlines()[:2] == [
        f"~ doc_string: '{'.' * 28}old' => '{'.' * 28}new'",
        "~ graph.initializer['w\\x1b']: FLOAT[2], 1 of 2 elements differ, by at most 0.25; "
        f"relative error {0.25 / 5**0.5:.3g}, cosine {5.5 / (5 * 6.0625) ** 0.5:.9f}",
    ]


def test_what_cannot_be_read_is_never_equal(command, save, make_model, make_external):
    path = save(make_model(initializer=[make_external("w", 2, "absent.data")]))
    assert "absent.data" in command.error("diff", path, path, code=2)
    path = save(b"\x10\x07\x3a\x01\x80", "damaged.pb")
    assert "damaged" in command.error("diff", path, path, "--type", "TensorProto", code=2)

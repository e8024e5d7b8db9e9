"""Parameters of small modules that PyTorch exports here, against their `state_dict`."""

import copy
import hashlib
import json
import pickle
import re

import ml_dtypes
import numpy as np
import onnx
import pytest
import safetensors.numpy
import safetensors.torch
import torch
from onnx import helper, numpy_helper
from support import exports
from support.layers import run
from torch import nn

import onnxmap

WIDTH, WORDS = 32, 48
TOKENS = torch.tensor([[3, 1, 4, 15]])
QUERY = "model.layers.0.q_proj.weight"
DOWN = "model.layers.0.mlp.1.0.weight"


class OwnMatrix(nn.Module):
    """As in GPT-2, its matrix is not a transpose."""

    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(WIDTH, WIDTH) / 6)
        self.bias = nn.Parameter(torch.randn(WIDTH))

    def forward(self, x):
        return torch.addmm(self.bias, x.view(-1, WIDTH), self.weight).view(x.shape)


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.q_proj = nn.Linear(WIDTH, WIDTH, bias=False)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, 64), nn.Sequential(nn.Linear(64, WIDTH, False)))
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, x):
        return self.norm(x + self.mlp(self.q_proj(self.q_proj(x))))


class Body(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, WIDTH)
        self.layers = nn.ModuleList([Layer(), Layer()])
        self.own = OwnMatrix()
        self.pool = nn.Linear(WIDTH, WIDTH)
        self.groups = nn.GroupNorm(2, 4)
        self.register_buffer("shift", torch.randn(WIDTH), persistent=False)

    def forward(self, tokens):
        x = self.embed(tokens)
        for layer in self.layers:
            x = layer(x)
        return self.groups(self.own(x) + self.shift) + self.pool(x[0])


class Language(nn.Module):
    """Its head is tied, its matrices are square, and its layers' normalizations are equal."""

    def __init__(self, seed):
        super().__init__()
        torch.manual_seed(seed)
        self.model = Body()
        self.head = nn.Linear(WIDTH, WORDS, bias=False)
        self.head.weight = self.model.embed.weight
        for norm in (self.model.groups, self.model.layers[0].norm):
            nn.init.normal_(norm.weight)
            nn.init.normal_(norm.bias)
        self.model.layers[1].norm.load_state_dict(self.model.layers[0].norm.state_dict())

    def forward(self, tokens):
        return self.head(self.model(tokens))


class Altered(nn.Module):
    """The exporter folds something else than a transpose into each but the last."""

    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv1d(4, 4, 1), nn.BatchNorm1d(4)
        self.places = nn.Embedding(4, 4)
        self.negated, self.doubled = (nn.Parameter(torch.randn(4, 4)) for _ in range(2))
        self.last = nn.Linear(4, 4)
        nn.init.normal_(self.norm.weight)

    def forward(self, x):
        x = self.norm(self.conv(x)) + self.places(torch.tensor([3, 2, 1, 0]))
        return self.last(nn.functional.linear(x @ -self.negated, self.doubled * 2))


def arrays_of(module):
    return {name: value.numpy().copy() for name, value in module.state_dict().items()}


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    folder, module = tmp_path_factory.mktemp("language"), Language(0)
    return {
        exporter: exports.export(module, {"tokens": TOKENS}, folder / f"{exporter}.onnx", exporter)
        for exporter in exports.EXPORTERS
    }


@pytest.fixture(params=exports.EXPORTERS)
def path(request, language):
    return language[request.param]


@pytest.fixture(scope="module", params=exports.EXPORTERS)
def altered(request, tmp_path_factory):
    module, path = Altered(), tmp_path_factory.mktemp("altered") / "model.onnx"
    exports.export(module, {"x": torch.randn(1, 4, 4)}, path, request.param)
    return path, arrays_of(module)


@pytest.fixture(scope="module")
def state():
    return arrays_of(Language(0))


@pytest.fixture
def checkpoint(tmp_path):
    def write(arrays, name="new.safetensors"):
        safetensors.numpy.save_file(arrays, tmp_path / name)
        return tmp_path / name

    return write


def learned_names(parameters):
    learned = (each for each in parameters.values() if each.kind == "learned")
    return {name for each in learned for name in (each.name, *each.other_names)}


def assert_runs_as_module(path, module):
    wanted = module.float().eval()(TOKENS).detach().numpy()
    np.testing.assert_allclose(run(path, tokens=TOKENS.numpy())[0], wanted, atol=1e-4)


def test_names_shapes_and_values_are_the_checkpoints(path, state):
    for by_ranges in (False, True):
        parameters = onnxmap.open(path, by_ranges=by_ranges).parameters
        assert learned_names(parameters) == state.keys()
        for name, wanted in state.items():
            for each in (parameters[name], *parameters[name].copies):
                np.testing.assert_array_equal(each.numpy(), wanted, strict=True)
                np.testing.assert_array_equal(each.numpy(copy=True), wanted, strict=True)
                np.testing.assert_array_equal(each[1:3, ...], wanted[1:3])
                np.testing.assert_array_equal(each[..., 2:], wanted[..., 2:])


def test_every_weight_belongs_to_one(path):
    model = onnxmap.open(path)
    copies = [each for whole in model.parameters.values() for each in (whole, *whole.copies)]
    held = [tensor.field_path() for each in copies for tensor in each.tensors]
    assert sorted(held) == sorted(tensor.field_path() for _, tensor in model.all_tensors())


def test_a_transposed_one_is_a_view(path):
    query = onnxmap.open(path).parameters[QUERY]
    assert (query.permutation, query.is_quantized) == ((1, 0), False)
    assert query.numpy(copy=False).strides == query.numpy().strides == (4, 4 * WIDTH)


def test_a_tied_one_is_listed_once(language):
    parameters = onnxmap.open(language["dynamo"]).parameters
    assert parameters["head.weight"] is parameters["model.embed.weight"]
    assert [name in list(parameters) for name in ("model.embed.weight", "head.weight")] == [1, 0]


def test_listing_needs_no_data(language, tmp_path, state):
    onnxmap.repack(language["script"], tmp_path / "bare.onnx", without_weights=True)
    query = onnxmap.open(tmp_path / "bare.onnx").parameters[QUERY]
    assert query.shape == state[QUERY].shape
    with pytest.raises(onnxmap.Error, match="without its weights"):
        query.numpy()


def test_they_outlive_the_model_and_pickle(path, state):
    with onnxmap.open(path) as model:
        parameters = model.parameters
    for each in (pickle.loads(pickle.dumps(parameters))[QUERY], copy.deepcopy(parameters[QUERY])):
        np.testing.assert_array_equal(each, state[QUERY])


def test_a_folded_one_has_no_checkpoints_name(altered, tmp_path, checkpoint):
    path, state = altered
    parameters = onnxmap.open(path).parameters
    assert parameters.match(state).keys() == {"last.weight", "last.bias"}
    for name in ("conv.weight", "places.weight", "negated", "doubled"):
        new = checkpoint({name: state[name], "last.bias": state["last.bias"]})
        with pytest.raises(onnxmap.Error, match=f"(folded|match no weight).*'{name}'"):
            onnxmap.repack(path, tmp_path / "out.onnx", weights=new)
    if "conv.weight_folded" in parameters:
        with pytest.raises(onnxmap.Error, match="has folded"):
            onnxmap.edit(path).weights.update(state)
    for as_parameters in (False, True):
        onnxmap.extract(path, tmp_path / "own.safetensors", parameters=as_parameters)
        onnxmap.repack(path, tmp_path / "out.onnx", weights=tmp_path / "own.safetensors")
        assert onnxmap.diff(path, tmp_path / "out.onnx") == []


QUANTIZERS = {
    "dynamic": exports.quantize_dynamic,
    "QDQ": lambda *paths: exports.quantize_static(*paths, {"tokens": TOKENS}, "QDQ"),
    "QOperator": lambda *paths: exports.quantize_static(*paths, {"tokens": TOKENS}, "QOperator"),
    "4 bits": lambda *paths: exports.quantize_bits(
        *paths, block_size=16, op_types_to_quantize=("MatMul", "Gather")
    ),
    "4 bits in QDQ": lambda *paths: exports.quantize_bits(*paths, "QDQ", block_size=16),
    "HQQ": lambda *paths: exports.quantize_bits(*paths, hqq=True, block_size=16),
}


@pytest.mark.parametrize("quantizer", QUANTIZERS)
def test_a_quantized_copy_keeps_the_names(path, quantizer, state, tmp_path, checkpoint, command):
    quantized = QUANTIZERS[quantizer](path, tmp_path / "quantized.onnx")
    parameters = onnxmap.open(quantized).parameters
    found = learned_names(parameters)
    assert found <= state.keys()
    assert {name for name in state if state[name].ndim == 2} - found <= {"model.embed.weight"}
    for name in found:
        for each in (parameters[name], *parameters[name].copies):
            error = np.linalg.norm(each.numpy() - state[name]) / np.linalg.norm(state[name])
            assert error < (0.15 if each.is_quantized else 1e-9), name
    assert parameters[DOWN].is_quantized

    differences = onnxmap.diff(path, quantized, weights_only=True)
    errors = {each.name: each.values.relative_error for each in differences if each.values}
    wanted = np.linalg.norm(parameters[DOWN].numpy() - state[DOWN]) / np.linalg.norm(state[DOWN])
    assert errors[DOWN] == pytest.approx(wanted, 1e-5)
    listed = [each.values.relative_error if each.values else -1 for each in differences]
    assert listed == sorted(listed, reverse=True)

    (row,) = command.json("tensors", quantized, "--parameters", "--stats", "--match", DOWN)
    assert row["stats"]["std"] == pytest.approx(parameters[DOWN].numpy().std(), 1e-5)
    if quantizer != "QDQ":  # It copies a bias that two nodes read.
        assert (
            command.json("info", quantized)["parameters"]
            == command.json("info", path)["parameters"]
        )
    new = checkpoint({DOWN: state[DOWN]})
    assert re.search(
        f"quantized.*'{DOWN}'",
        command.error(
            "repack", quantized, tmp_path / "out.onnx", "--weights", new, "--skip-unmatched"
        ),
    )


def test_a_gemm_that_an_older_quantizer_transposed_under_its_own_name(path, state, tmp_path):
    model = onnx.load(exports.quantize_dynamic(path, tmp_path / "quantized.onnx"))
    for tensor in model.graph.initializer:
        tensor.name = tensor.name.replace("_Transposed", "")
    for node in model.graph.node:
        node.input[:] = [name.replace("_Transposed", "") for name in node.input]
    parameters = onnxmap.open(model.SerializeToString()).parameters
    for name in ("model.pool.weight", "model.own.weight"):
        np.testing.assert_allclose(parameters[name], state[name], atol=0.01)


def test_a_signature_as_pytorch_2_7_writes_it(language, state):
    """That is Python's plain `repr` of what later releases print as a table."""
    program = torch.export.export(Language(0).eval(), (TOKENS,))
    model = onnx.load(language["dynamo"])
    (entry,) = (each for each in model.graph.metadata_props if each.key.endswith("signature"))
    entry.value = repr(program.graph_signature)
    assert "InputSpec(kind=<InputKind.PARAMETER: 2>, arg=TensorArgument(name=" in entry.value
    assert learned_names(onnxmap.open(model.SerializeToString()).parameters) == state.keys()


def test_matching_allows_one_prefix_on_either_side(language):
    parameters = onnxmap.open(language["dynamo"]).parameters
    found = lambda *names: [each.name for each in parameters.match(names).values()]  # noqa: E731
    embed, pool = "model.embed.weight", "model.pool.bias"
    assert found("embed.weight", "pool.bias", "head.weight") == [embed, pool, embed]
    assert found("module.model.pool.bias", "other") == [pool]
    assert found("q_proj.weight") == []  # Of which layer?
    assert found("other.pool.bias") == []
    assert found("a.model.pool.bias", "b.model.pool.bias") == []


def test_the_command_lists_matches_and_counts_them(path, state, command, tmp_path):
    rows = {row["name"]: row for row in command.json("tensors", path, "--parameters", "--hash")}
    assert rows[QUERY]["sha256"] == hashlib.sha256(state[QUERY].tobytes()).hexdigest()
    assert (rows[QUERY]["shape"], rows[QUERY]["transposed"]) == ([WIDTH, WIDTH], True)
    assert re.search(rf"{QUERY} .*, transposed", command("tensors", path, "--parameters"))
    stored = command.json("tensors", path, "--match", "*0.q_proj*")
    assert [row["name"] for row in stored] == rows[QUERY]["tensors"]

    command("extract", path, tmp_path / "one.npy", "--match", QUERY)
    np.testing.assert_array_equal(np.load(tmp_path / "one.npy"), state[QUERY])
    command("info", path, "--html", tmp_path / "page.html")
    assert f'["{QUERY}",' in (tmp_path / "page.html").read_text()

    # Equal tensors are stored once, and the older exporter does not say that the head is tied.
    count = sum(each.numel() for each in Language(0).parameters()) - 2 * WIDTH
    count += WORDS * WIDTH * (path.stem == "script")
    assert command.json("info", path)["parameters"] == count


def test_extracted_parameters_load_into_the_module(path, command, tmp_path):
    command("extract", path, tmp_path / "out.safetensors", "--parameters")
    module = Language(1)
    module.load_state_dict(safetensors.torch.load_file(tmp_path / "out.safetensors"))
    module.model.shift = Language(0).model.shift
    assert_runs_as_module(path, module)


def tuned_module():
    module = Language(1).bfloat16()
    module.model.shift = Language(0).model.shift
    return module


def publish(arrays, folder):
    """In shards with an index, as `transformers` does."""
    folder.mkdir()
    places = {name: f"model-{at % 3}.safetensors" for at, name in enumerate(arrays)}
    for shard in set(places.values()):
        some = {name: arrays[name].clone() for name in arrays if places[name] == shard}
        safetensors.torch.save_file(some, folder / shard)
    index = {"metadata": {"total_size": 1}, "weight_map": places}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index, indent=2))
    return folder / "model.safetensors.index.json"


@pytest.mark.parametrize("prefix", ["", "model.", "base.model."])
def test_a_published_checkpoint_is_swapped_in(path, prefix, command, tmp_path):
    module = tuned_module()
    arrays = {prefix + name: value for name, value in module.model.state_dict().items()}
    index = publish(arrays, tmp_path / "published")
    command("repack", path, tmp_path / "out.onnx", "--weights", index if prefix else index.parent)
    assert_runs_as_module(tmp_path / "out.onnx", module)
    assert onnxmap.diff(index, tmp_path / "out.onnx") == []
    assert onnxmap.diff(tmp_path / "out.onnx", index.parent) == []


def test_one_export_is_compared_with_the_other_and_swapped_into_it(language, path, tmp_path):
    assert onnxmap.diff(*language.values(), weights_only=True) == []
    (other,) = set(language.values()) - {path}
    module = tuned_module()
    onnxmap.repack(
        other, tmp_path / "tuned.onnx", weights=publish(module.state_dict(), tmp_path / "published")
    )
    onnxmap.repack(path, tmp_path / "out.onnx", weights=tmp_path / "tuned.onnx")
    assert_runs_as_module(tmp_path / "out.onnx", module)


def test_names_for_one_tensor_must_have_equal_values(path, state, checkpoint, tmp_path):
    name = "model.layers.1.norm.bias"
    with pytest.raises(onnxmap.Error, match="differ, but the model has one tensor for both"):
        onnxmap.repack(
            path, tmp_path / "out.onnx", weights=checkpoint(state | {name: state[name] + 1})
        )


def test_a_tie_that_the_exporter_does_not_record(tmp_path, checkpoint):
    """As T5's `shared`, which no module reads under that name."""

    class Shared(nn.Module):
        def __init__(self):
            super().__init__()
            self.shared, self.inner = nn.Embedding(WORDS, 4), nn.Embedding(WORDS, 4)
            self.inner.weight = self.shared.weight

        def forward(self, tokens):
            return self.inner(tokens)

    path = exports.export(Shared(), {"tokens": TOKENS}, tmp_path / "model.onnx", "dynamo")
    module = Shared()
    for names in (["shared.weight"], ["shared.weight", "inner.weight"]):
        new = checkpoint({name: arrays_of(module)[name] for name in names})
        onnxmap.repack(path, tmp_path / "out.onnx", weights=new)
        assert_runs_as_module(tmp_path / "out.onnx", module)


def test_indexed_tables_and_a_weight_that_is_also_a_constant(tmp_path, checkpoint):
    class Untrained(nn.Module):
        def __init__(self):
            super().__init__()
            self.rows, self.columns = (nn.Parameter(torch.randn(16, 16)) for _ in range(2))
            self.norm = nn.LayerNorm(16)

        def forward(self, tokens):
            x = nn.functional.layer_norm(self.norm(self.rows[tokens]) + 1, [16])
            return nn.functional.interpolate(x, scale_factor=2.0), self.columns[:, tokens]

    module = Untrained()
    path = exports.export(module, {"tokens": TOKENS}, tmp_path / "model.onnx", "dynamo")
    parameters, state = onnxmap.open(path).parameters, arrays_of(module)
    assert parameters.match(state).keys() == {"rows", "norm.weight", "norm.bias"}
    np.testing.assert_array_equal(parameters["rows"], state["rows"])
    assert [each.folded_from for each in parameters.values() if each.kind == "folded"] == [
        ("columns",)
    ]

    del state["columns"]
    onnxmap.repack(path, tmp_path / "out.onnx", weights=checkpoint(state))
    state["norm.weight"] += 1
    with pytest.raises(onnxmap.Error, match=r"folded.*'norm\.weight'"):
        onnxmap.repack(path, tmp_path / "out.onnx", weights=checkpoint(state))


def test_a_sharded_checkpoint_pickles(tmp_path, state):
    index = publish(Language(0).state_dict(), tmp_path / "published")
    for source in (index, index.parent):
        weights = pickle.loads(pickle.dumps(onnxmap.open_safetensors(source))).weights
        np.testing.assert_equal({name: each.numpy() for name, each in weights.items()}, state)


def test_a_draft_takes_pytorchs_tensors_by_the_checkpoints_names(path, tmp_path):
    module, draft = tuned_module().float(), onnxmap.edit(path)
    count = len(draft.weights)
    draft.weights.update(module.state_dict(keep_vars=True))
    draft.weights[QUERY] = lambda: module.get_parameter(QUERY)
    np.testing.assert_array_equal(draft.weights[QUERY], module.state_dict()[QUERY])
    assert len(draft.weights) == count
    draft.save(tmp_path / "out.onnx")
    assert_runs_as_module(tmp_path / "out.onnx", module)

    half = nn.Parameter(torch.randn(WIDTH, WIDTH).bfloat16().T)
    draft.weights["new"] = half
    assert draft.weights["new"].dtype == ml_dtypes.bfloat16
    np.testing.assert_array_equal(draft.weights["new"].numpy().astype("f"), half.detach().float())


def test_a_name_that_two_claim_goes_to_neither(make_model):
    scopes = ["/a/fc", "/a.fc", "/b", "/b_1", "/c"]
    names = [f"onnx::MatMul_{at}" for at in range(len(scopes))]
    nodes = [
        helper.make_node("MatMul", ["x", name], [f"y{name}"], f"{scope}/MatMul")
        for scope, name in zip(scopes, names, strict=True)
    ]
    weights = [numpy_helper.from_array(np.ones((2, 3), np.float32), name) for name in names]
    parameters = onnxmap.open(make_model(nodes, initializer=weights).SerializeToString()).parameters
    shapes = {name: each.shape for name, each in parameters.items()}
    assert shapes == dict.fromkeys(names[:-1], (2, 3)) | {"c.weight": (3, 2)}

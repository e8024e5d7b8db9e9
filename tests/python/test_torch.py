"""`onnxmap.torch`, against the modules that were exported and against `load_state_dict`."""

import gzip
import io
import signal
import threading

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from onnx import helper, numpy_helper
from support import exports
from support.servers import ScriptedServer
from torch import nn

import onnxmap
from onnxmap import _torch_fill
from onnxmap.torch import load_file, load_model

TOKENS = torch.tensor([[3, 1, 4, 15]])
no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


class Net(nn.Module):
    """Its head is tied, and its matrices are larger than a buffer of the ring, with odd rows."""

    def __init__(self, seed=0, inner=301):
        super().__init__()
        torch.manual_seed(seed)
        self.embed = nn.Embedding(50, 96)
        self.up, self.down = nn.Linear(96, inner), nn.Linear(inner, 96, bias=False)
        self.head = nn.Linear(96, 50, bias=False)
        self.head.weight = self.embed.weight
        self.register_buffer("scale", torch.rand(96))
        self.register_buffer("shift", torch.rand(96), persistent=False)

    def forward(self, tokens):
        return self.head(self.down(self.up(self.embed(tokens))) * self.scale + self.shift)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    target = tmp_path_factory.mktemp("torch") / "net.onnx"
    return exports.export(Net(), {"tokens": TOKENS}, target, "dynamo", external_data=False)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=no_gpu)])
def device(request):
    return request.param


def assert_has_the_state_of(expected, state):
    for name, each in expected.state_dict().items():
        torch.testing.assert_close(state[name].cpu(), each, rtol=0, atol=0, msg=name)


def saved(path, *tensors):
    onnx.save(helper.make_model(helper.make_graph([], "g", [], [], tensors)), path)
    return path


@pytest.mark.parametrize("dtype", [None, torch.bfloat16, torch.float64])
def test_load_file_gives_the_checkpoint(path, device, dtype):
    state = load_file(path, device, dtype)
    assert state.keys() == Net().state_dict().keys()
    assert_has_the_state_of(Net().to(dtype), state)
    assert state["head.weight"] is state["embed.weight"]
    assert all(each.is_contiguous() and each.device.type == device for each in state.values())


@pytest.mark.parametrize("exporter", ["dynamo", "script"])
def test_tensors_that_are_merely_equal_stay_apart(tmp_path, exporter):
    module = nn.Sequential(nn.LayerNorm(8), nn.Linear(8, 8), nn.LayerNorm(8))
    inputs = {"input": torch.rand(2, 3, 8)}
    state = load_file(exports.export(module, inputs, tmp_path / "equal.onnx", exporter))
    assert_has_the_state_of(module, state)
    assert len({each.data_ptr() for each in state.values()}) == len(state)


@pytest.mark.parametrize("dtype", ["float16", torch.int8])
def test_a_type_that_cannot_hold_the_weights_is_refused(path, dtype):
    with pytest.raises(TypeError, match="floating-point"):
        load_file(path, dtype=dtype)


def test_every_source_that_open_takes(path):
    content = path.read_bytes()
    packed = path.with_suffix(".gz")
    packed.write_bytes(gzip.compress(content, 1))
    with ScriptedServer(path.parent) as server:
        url = f"{server.url}/{path.name}"
        for source in (content, io.BytesIO(content), packed, url, onnxmap.open(path)):
            assert_has_the_state_of(Net(), load_file(source))


def test_element_types_and_forms_of_storage(tmp_path, device):
    values = np.array([[0, 1, 1], [1, 0, 1]])
    same = ["bool", "uint8", "int16", "uint32", "int64", "float16", "complex64"]
    same += ["bfloat16", "float8_e4m3fn", "float8_e5m2"]
    widened = {"int4": "int8", "uint4": "uint8", "int2": "int8", "float4_e2m1fn": "float32"}
    expected = {name: name for name in same} | widened
    tensors = [
        numpy_helper.from_array(values.astype(getattr(ml_dtypes, name, name)), name)
        for name in expected
    ]
    tensors += [
        helper.make_tensor("listed", onnx.TensorProto.INT16, [2, 3], values.ravel()),
        helper.make_tensor("scalar", onnx.TensorProto.FLOAT, [], [2.5]),
        helper.make_tensor("empty", onnx.TensorProto.FLOAT, [0, 3], []),
        helper.make_tensor("words", onnx.TensorProto.STRING, [1], [b"text"]),
    ]
    state = load_file(saved(tmp_path / "m.onnx", *tensors), device)
    for name, kind in (expected | {"listed": "int16"}).items():
        assert state[name].dtype == getattr(torch, kind) and state[name].tolist() == values.tolist()
    assert state["scalar"].tolist() == 2.5 and state["empty"].shape == (0, 3)
    assert "words" not in state
    assert load_file(tmp_path / "m.onnx", dtype=torch.half)["int64"].dtype == torch.int64


def test_a_shape_that_the_data_does_not_fill_allocates_nothing(tmp_path):
    huge = onnx.TensorProto(name="w", dims=[1 << 45], data_type=1, raw_data=bytes(4))
    with pytest.raises(onnxmap.Error, match="'w'"):
        load_file(saved(tmp_path / "m.onnx", huge))


def test_a_quantized_export_gives_onnx_runtimes_results(path, tmp_path, monkeypatch, device):
    monkeypatch.setattr(_torch_fill, "_COMPUTED_ELEMENTS", 1000)
    small = exports.quantize_bits(path, tmp_path / "q.onnx", block_size=32, bits=4)
    module = Net(1).to(device)
    load_model(module, small)
    assert not torch.equal(module.up.weight.cpu(), Net().up.weight)
    # The quantizer leaves the embedding as it was, and so unties the head.
    module.head.weight = nn.Parameter(
        torch.tensor(onnxmap.open(small).parameters["head.weight"].copies[0].numpy(), device=device)
    )
    (expected,) = onnxruntime.InferenceSession(small).run(None, {"tokens": TOKENS.numpy()})
    np.testing.assert_allclose(module(TOKENS.to(device)).detach().cpu(), expected, atol=1e-3)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_a_modules_own_tensors_are_filled_in_place(path, device, dtype):
    module = Net(1).to(device, dtype)
    module.down.weight.data = module.down.weight.data.T.contiguous().T
    module.up.bias.requires_grad_(False)

    def identities():
        held = module.state_dict(keep_vars=True).values()
        return [(id(each), each.data_ptr(), each.stride(), each.requires_grad) for each in held]

    before = identities()
    assert load_model(module, path) == ([], [])
    assert identities() == before
    assert_has_the_state_of(Net().to(dtype), module.state_dict())
    assert all(each.untyped_storage().resizable() for each in module.parameters())


def test_autograd_sees_that_a_weight_has_changed(path):
    module = Net(1)
    loss = (module.embed.weight**2).sum()
    load_model(module, path)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_module_on_the_meta_device_is_made_real(path, device):
    with torch.device("meta"):
        module = Net(1)
    load_model(module, path, device=device)
    assert module.head.weight is module.embed.weight and module.up.weight.requires_grad
    assert "shift" not in module.state_dict()
    torch.testing.assert_close(module(TOKENS.to(device)).cpu(), Net()(TOKENS))


def test_either_side_may_have_a_prefix(path):
    wrapper = nn.ModuleDict({"model": Net(1)})
    load_model(wrapper, path)
    assert_has_the_state_of(Net(), wrapper["model"].state_dict())


def test_strict_means_what_it_does_in_load_state_dict(path):
    module = Net(1)
    del module.down
    module.extra, module.norm = nn.Linear(2, 2), nn.BatchNorm1d(2)
    untouched = module.up.weight.clone()
    with pytest.raises(RuntimeError, match=r"Missing key.*extra.weight.*\n.*Unexpected key.*down"):
        load_model(module, path)
    assert torch.equal(module.up.weight, untouched)

    keys = load_model(module, path, strict=False)
    assert torch.equal(module.up.weight, Net().up.weight)
    assert keys == module.load_state_dict(dict(Net().state_dict()), strict=False)


@pytest.mark.parametrize("strict", [True, False])
def test_another_shape_is_always_refused(path, strict):
    module = Net(1, inner=300)
    with pytest.raises(
        RuntimeError, match=r"size mismatch for up.weight.*\[301, 96\].*\[300, 96\]"
    ):
        load_model(module, path, strict)
    assert_has_the_state_of(Net(1, inner=300), module.state_dict())


def test_a_folded_normalization_is_missing_and_the_error_says_why(tmp_path):
    module = nn.Sequential(nn.Conv1d(4, 4, 1), nn.BatchNorm1d(4))
    path = exports.export(module, {"x": torch.randn(1, 4, 4)}, tmp_path / "m.onnx", "script")
    with pytest.raises(RuntimeError, match=r"(?s)Missing key.*0\.weight.*exporter folded"):
        load_model(module, path)


@pytest.mark.parametrize("failure", [onnxmap.Error, KeyboardInterrupt])
def test_a_failure_ends_the_copies_and_the_load_can_be_repeated(tmp_path, device, failure):
    module = nn.Linear(1024, 1024, bias=False, device=device, dtype=torch.float64)
    weight = numpy_helper.from_array(np.ones((1024, 1024), np.float32), "weight")
    content = saved(tmp_path / "m.onnx", weight).read_bytes()
    once = threading.Lock()

    class Failing(onnxmap.ByteSource):
        def size(self):
            return len(content)

        def read(self, ranges):
            if 2 << 20 < ranges[0][0] < 3 << 20 and once.acquire(blocking=False):
                if failure is KeyboardInterrupt:
                    signal.raise_signal(signal.SIGINT)
                else:
                    raise ConnectionError("the link is down")
            return [content[offset : offset + length] for offset, length in ranges]

    model = onnxmap.open(Failing())
    with pytest.raises(failure):
        load_model(module, model)
    assert device == "cpu" or torch.cuda.current_stream().query()
    load_model(module, model)
    assert module.weight.eq(1).all()

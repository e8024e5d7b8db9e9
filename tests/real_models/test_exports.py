"""Parameters of real models from both of PyTorch's exporters, against their checkpoints."""

import os
from pathlib import Path

import make_exports
import numpy as np
import pytest
import safetensors.numpy
import torch
from huggingface_hub import hf_hub_download
from support import exports
from support.layers import run

import onnxmap

FOLDER = Path(os.environ["ONNXMAP_EXPORTS"])
# The file has their values under another of their names, and does not say so.
UNRECORDED = {"bert.dynamo": {"cls.predictions.bias"}, "t5.dynamo": {"shared.weight"}}
# The exporter computed these, and the file does not show that their values came out unchanged.
FOLDED_TO_THE_SAME = {
    "vit.dynamo": {"vit.embeddings.cls_token"},
    "whisper.script": {"model.encoder.embed_positions.weight"},
}


def exported(name, exporter):
    make_exports.make(FOLDER, name)
    return FOLDER / f"{name}.{exporter}.onnx"


def fingerprint(array):
    return array.shape, np.ascontiguousarray(array).tobytes()


@pytest.mark.parametrize("exporter", exports.EXPORTERS)
@pytest.mark.parametrize("name", make_exports.MODELS)
def test_each_named_one_is_the_checkpoints_and_none_is_missed(name, exporter):
    parameters = onnxmap.open(exported(name, exporter)).parameters
    state = safetensors.numpy.load_file(FOLDER / f"{name}.safetensors")
    learned = [each for each in parameters.values() if each.kind == "learned"]
    found = {key for each in learned for key in (each.name, *each.other_names)}
    assert found == state.keys() & set(parameters.match(state))
    for key in found:
        for each in (parameters[key], *parameters[key].copies):
            assert each.dtype == state[key].dtype and np.array_equal(each, state[key]), key

    # What was not found must not be in the file, transposed or not.
    missed = state.keys() - found - UNRECORDED.get(f"{name}.{exporter}", set())
    arrays = [each.numpy() for each in parameters.values() if missed and each.kind != "learned"]
    held = {fingerprint(form) for array in arrays if array.size > 1 for form in (array, array.T)}
    same = {key for key in missed if fingerprint(state[key]) in held}
    assert same == FOLDED_TO_THE_SAME.get(f"{name}.{exporter}", set())


@pytest.mark.parametrize("file", ["model", "model_quantized"])
def test_minilm_in_both_precisions(file):
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{file}.onnx")
    checkpoint = hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    state = safetensors.numpy.load_file(checkpoint)
    found = onnxmap.open(path).parameters.match(state)
    assert state.keys() - found.keys() == {"pooler.dense.weight", "pooler.dense.bias"}
    for key, each in found.items():
        step = each.tensors[1].numpy().max() if each.is_quantized else 0
        np.testing.assert_allclose(each.numpy(), state[key], rtol=0, atol=0.501 * step, err_msg=key)


@pytest.mark.parametrize("exporter", exports.EXPORTERS)
def test_smollm2_with_a_changed_checkpoint_gives_pytorchs_logits(command, tmp_path, exporter):
    path = exported("smollm2", exporter)
    model, inputs = make_exports.load("smollm2")
    feeds = {key: value.numpy() for key, value in inputs.items()}
    with torch.no_grad():
        before = model(*inputs.values()).numpy()
        for each in model.parameters():
            each.copy_((each * (1 + 0.05 * torch.randn_like(each))).bfloat16())
        wanted = model(*inputs.values()).numpy()
    model.bfloat16().save_pretrained(tmp_path / "tuned", max_shard_size="100MB")
    assert (tmp_path / "tuned/model.safetensors.index.json").exists()

    command("repack", path, tmp_path / "out.onnx", "--weights", tmp_path / "tuned", "--inline")
    error = np.abs(run(tmp_path / "out.onnx", **feeds)[0] - wanted).max()
    print(
        f"off by {error:.2g}, where the change moved logits by {np.abs(before - wanted).max():.2g}"
    )
    assert error < 1e-3 < 1 < np.abs(before - wanted).max()
    assert command.json("diff", tmp_path / "out.onnx", tmp_path / "tuned") == []
    (tmp_path / "out.onnx").unlink()


def test_smollm2_in_4_bits_is_counted_and_compared(command, tmp_path):
    path = exported("smollm2", "dynamo")
    small = exports.quantize_bits(path, tmp_path / "small.onnx", block_size=32)
    state = safetensors.numpy.load_file(FOLDER / "smollm2.safetensors")
    count = sum(array.size for key, array in state.items() if key != "lm_head.weight")
    assert [command.json("info", each)["parameters"] for each in (path, small)] == [count] * 2
    differences = onnxmap.diff(path, small, weights_only=True)
    assert {each.name for each in differences} == {key for key in state if "_proj" in key}
    assert all(0.05 < each.values.relative_error < 0.15 for each in differences)

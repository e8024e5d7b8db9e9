"""ONNX Runtime's C++ API, given a skeleton."""

import shutil
import subprocess

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download

LENGTH = 4

pytestmark = pytest.mark.skipif(
    not shutil.which("ort_session"),
    reason="ONNX Runtime's C++ package was not found: install micromamba, or set "
    "ONNXMAP_ONNXRUNTIME",
)


def compare_sessions(model):
    """Requires equal outputs, and gives each session's anonymous memory."""
    output = subprocess.check_output(["ort_session", model, str(LENGTH)], text=True)
    header, *lines = map(str.split, output.splitlines())
    rows = {(line[0], line[1]): dict(zip(header, line, strict=True)) for line in lines}

    # Python's session shows that what was hashed is the model's answer.
    session = onnxruntime.InferenceSession(model)
    feeds = {}
    for value in session.get_inputs():
        shape = [dim if isinstance(dim, int) else LENGTH for dim in value.shape]
        dtype = np.int64 if value.type == "tensor(int64)" else np.float32
        feeds[value.name] = np.resize(np.array([0, 1], dtype), shape)
    magnitude = sum(np.abs(output).sum() for output in session.run(None, feeds))
    assert magnitude > 1

    for prepacking in "off", "on":
        ours, ordinary = rows["skeleton", prepacking], rows["ordinary", prepacking]
        assert ours["output_hash"] == ordinary["output_hash"]
        assert float(ours["output_magnitude"]) == pytest.approx(magnitude, rel=1e-3)
    return {key: float(row["anonymous_MB"]) for key, row in rows.items()}


def test_a_real_model_in_the_hugging_face_cache():
    revision = "751bff37182d3f1213fa05d7196b954e230abad9"
    model = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", revision=revision)
    memory = compare_sessions(model)
    assert memory["skeleton", "off"] < memory["ordinary", "off"] / 2


def test_768_mib_of_inline_weights_take_under_32_mb(make_stack, tmp_path):
    matrix = np.random.default_rng(0).standard_normal((2048, 2048), np.float32) / 2048**0.5
    model = tmp_path / "stack.onnx"
    model.write_bytes(make_stack(np.roll(matrix, i, 0) for i in range(48)).SerializeToString())
    try:
        memory = compare_sessions(model)
    finally:
        model.unlink()
    assert memory["skeleton", "off"] < 32
    assert memory["ordinary", "off"] > 768

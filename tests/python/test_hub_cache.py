"""A Hugging Face cache, whose shared store is filled by huggingface_hub's own code."""

import hashlib
import os

import numpy as np
import onnx
import onnxruntime
import pytest
from huggingface_hub.utils._shared_blobs import publish_blob_to_shared_store
from onnx import TensorProto, helper, numpy_helper

import onnxmap

MODEL, DATA = "model.onnx", "model.onnx_data"


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "hub"


@pytest.fixture
def download(cache):
    """Leaves a file as `hf_hub_download` does, and gives its path in the snapshot."""

    def add(name, content, shared, repository="models--org--name", prefix=""):
        digest = hashlib.sha256(content).hexdigest()
        blob = cache / repository / "blobs" / digest
        link = cache / repository / "snapshots/main/onnx" / name
        (
            blob.parent.mkdir(parents=True, exist_ok=True),
            link.parent.mkdir(parents=True, exist_ok=True),
        )
        blob.write_bytes(content)
        link.symlink_to(os.path.relpath(blob, link.parent))
        if shared:
            xet_hash = prefix + digest[len(prefix) :]
            assert publish_blob_to_shared_store(
                blob_path=str(blob), xet_hash=xet_hash, cache_dir=cache, expected_size=len(content)
            )
        return link

    return add


@pytest.mark.parametrize("shared", [(), (MODEL,), (DATA,), (MODEL, DATA)], ids="+".join)
def test_it_reads_with_no_option(download, tmp_path, matrix, shared):
    tensors = [numpy_helper.from_array(matrix, "w"), numpy_helper.from_array(matrix[0:8], "b")]
    nodes = [helper.make_node("MatMul", ["b", "w"], ["y"])]
    result = helper.make_tensor_value_info("y", TensorProto.FLOAT, [8, 64])
    graph = helper.make_graph(nodes, "main", [], [result], tensors)
    proto = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(
        proto, tmp_path / MODEL, save_as_external_data=True, location=DATA, size_threshold=4096
    )
    path, data = (download(n, (tmp_path / n).read_bytes(), n in shared) for n in (MODEL, DATA))
    (expected,) = onnxruntime.InferenceSession(tmp_path / MODEL).run(None, {})

    (tmp_path / "mine").mkdir()
    for file in (path, data):
        (tmp_path / "mine" / file.name).symlink_to(file)
    for each in (path, tmp_path / "mine" / MODEL):
        assert np.array_equal(onnxmap.open(each).weights["w"], matrix)
    onnxmap.edit(path).save(tmp_path / "draft.onnx")
    assert onnx.load(tmp_path / "draft.onnx").graph.initializer[0].raw_data == matrix.tobytes()
    skeleton = onnxmap.make_skeleton(path)
    session = onnxruntime.InferenceSession(skeleton.bytes, skeleton.session_options())
    assert np.array_equal(session.run(None, {})[0], expected)


@pytest.mark.parametrize("route", ["store", "blob", "snapshot", "link", "own blob, no marker"])
def test_the_rest_of_the_cache_stays_closed(download, cache, make_model, make_external, route):
    secret = download("secret", b"weights!", True, "models--org--private", prefix="aa")
    own = download("own", b"my data.", True, prefix="bb")
    own.with_name("link").symlink_to(secret.resolve())
    target = {
        "store": secret.resolve(),
        "blob": os.path.normpath(secret.parent / secret.readlink()),
        "snapshot": secret,
        "link": own.with_name("link"),
    }.get(route, own)
    tensor = make_external("w", 8, os.path.relpath(target, own.parent))
    # The model's own blob lies in the same folder of the store as the secret.
    path = download(MODEL, make_model(initializer=[tensor]).SerializeToString(), True, prefix="aa")
    if target == own:
        assert onnxmap.open(path).weights["w"].bytes() == b"my data."
        (cache / "blobs/.huggingface-shared-blobs").unlink()
    with pytest.raises(onnxmap.Error) as raised:
        onnxmap.open(path).weights["w"].bytes()
    assert raised.value.code == "forbidden_location"

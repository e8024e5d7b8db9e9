"""huggingface_hub's own file system, against a Hub on loopback."""

import json
import pickle
import re
import time

import fsspec
import numpy as np
import onnx
import pytest
from huggingface_hub import HfFileSystem
from onnx import numpy_helper

import onnxmap

COMMITS = ["a" * 40, "b" * 40]


class Hub:
    """One repository. Each weight is full of the number of its commit."""

    def __init__(self, server):
        self.server, self.main, self.refusals = server, COMMITS[0], {}
        self.store = HfFileSystem(endpoint=server.url, token=False, skip_instance_cache=True)
        server.script = self.answer

    def answer(self, each):
        commit = next((commit for commit in COMMITS if commit in each.path), self.main)
        folder = self.server.folder / commit
        if each.number in self.refusals:
            each.answer(429, RateLimit=f'"api";r=0;t={self.refusals[each.number]}')
        elif found := re.fullmatch("/org/repo/resolve/[^/]+/(.*)", each.path):
            each.serve(folder / found[1], True)
        elif "/tree/" in each.path:
            rows = [
                {"type": "file", "path": f"onnx/{f.name}", "size": f.stat().st_size, "oid": commit}
                for f in (folder / "onnx").iterdir()
            ]
            each.answer(200, json.dumps(rows).encode())
        else:
            each.answer(200, json.dumps({"id": "org/repo", "sha": commit}).encode())

    @property
    def questions(self):
        return sum(each.path.startswith("/api/") for each in self.server.log)


@pytest.fixture
def hub(server, make_model, tmp_path):
    for number, commit in enumerate(COMMITS):
        (folder := tmp_path / commit / "onnx").mkdir(parents=True)
        arrays = [numpy_helper.from_array(np.full(2000, number, "f4"), f"w{i}") for i in range(20)]
        model = make_model(initializer=arrays)
        onnx.save(model, folder / "inline.onnx")
        onnx.save(model, folder / "split.onnx", save_as_external_data=True, location="data")
    return Hub(server)


@pytest.mark.parametrize("way", ["path", "cache", "file object"])
def test_a_model_stays_at_its_commit_and_asks_little(hub, way):
    if way == "file object":
        model = onnxmap.open(hub.store.open("org/repo/onnx/inline.onnx"))
    else:
        store = fsspec.filesystem("simplecache", fs=hub.store) if way == "cache" else hub.store
        model = onnxmap.open("hf://org/repo/onnx/split.onnx", filesystem=store)
    hub.main = COMMITS[1]
    assert not any(tensor.numpy().any() for tensor in model.weights.values())
    assert hub.questions <= 5
    if way == "path":
        assert not pickle.loads(pickle.dumps(model)).weights["w3"].numpy().any()
        newer = onnxmap.open("org/repo/onnx/split.onnx", filesystem=hub.store)
        assert all(array.all() for array in newer.load_weights().values())


def test_it_waits_as_the_hub_says(hub, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    hub.refusals = {0: 200, 2: 201, 4: 202, 6: 203}
    onnxmap.open("org/repo/onnx/split.onnx", filesystem=hub.store)
    assert [round(pause) for pause in pauses if pause > 100] == pytest.approx(
        [200, 201, 202, 203], abs=1
    )
    hub.refusals = {len(hub.server.log): 86400}
    with pytest.raises(onnxmap.Error, match="429"):
        onnxmap.open("org/repo/onnx/split.onnx", filesystem=hub.store)

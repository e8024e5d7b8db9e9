"""Each kind of fingerprint that release 1.1 stored still opens its model, and no other."""

import pickle

import numpy as np
import pytest
from stored_pickles import FOLDER, RAMP, STORED_FOLDER, STORED_SERVER, serve, write_files

import onnxmap

MODELS = sorted(path.stem for path in FOLDER.iterdir() if path.stem != "skeleton")


@pytest.fixture
def unpickle(server):
    write_files(server.folder)
    serve(server)

    def load(name):
        content = (FOLDER / f"{name}.pickle").read_bytes()
        content = content.replace(STORED_FOLDER, str(server.folder).encode("raw_unicode_escape"))
        return pickle.loads(content.replace(STORED_SERVER, server.url.encode()))

    return load


@pytest.mark.parametrize("name", MODELS)
def test_a_model(unpickle, name):
    assert np.array_equal(unpickle(name).weights["w"][:300_000], RAMP[:300_000])


def test_other_weights_are_still_refused(unpickle, tmp_path):
    skeleton = unpickle("skeleton")
    assert skeleton.session_options() is not None
    for name in ("small.data", "large.data"):
        with (tmp_path / name).open("r+b") as file:
            file.write(b"other")
    for use in (
        lambda: unpickle("overlapping"),
        lambda: unpickle("large"),
        skeleton.session_options,
    ):
        with pytest.raises(onnxmap.Error, match="has changed"):
            use()

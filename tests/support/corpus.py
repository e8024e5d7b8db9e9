"""A small folder of unlike files, for the tests that hold a rule on any model."""

import random
import shutil

from support.every_storage import files_of_a_model
from support.valid_models import ValidModel

# Subgraphs, strings, sequences, and the output of a real exporter. Each with its data's type.
FROM_ONNX = {
    "test_if": "TensorProto",
    "test_loop11": "TensorProto",
    "test_identity_sequence": "SequenceProto",
    "test_strnorm_model_monday_empty_output": "TensorProto",
    "test_BatchNorm2d_eval": "TensorProto",
    "test_operator_params": "TensorProto",
}


def write_corpus(folder, onnx_test_models):
    """Each model has a folder. MANIFEST.tsv gives the type of each `.pb` file that counts."""
    cases = {model.parent.name: model.parent for model in onnx_test_models}
    rows = []
    for name, kind in FROM_ONNX.items():
        shutil.copytree(cases[name], folder / name)
        rows += [f"{path.relative_to(folder)}\t{kind}\n" for path in (folder / name).rglob("*.pb")]
    (folder / "MANIFEST.tsv").write_text("".join(sorted(rows)))

    for seed in range(4):
        ValidModel(random.Random(seed)).save(folder / f"random {seed}/model.onnx")
    (folder / "every storage").mkdir()
    for name, content in files_of_a_model().items():
        (folder / "every storage" / name).write_bytes(content)

"""However a valid model is written, it stays valid, or the call refuses and names the remedy."""

import itertools
import os
import random
import re
import shutil

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from support.valid_models import DATA_FILES, ENGINE, ValidModel, tensors_in

import onnxmap

# Set this variable to try more.
SEEDS = range(int(os.environ.get("ONNXMAP_SEEDS", "18")))
REMEDY = re.compile(r"; (choose|copy|give|name|write) ")
LAYOUTS = ["keep", "inline", "external", "skeleton", "max_data_size", "without_weights"]
OUTPUTS = {
    "itself": "top/in/m.onnx",
    "beside": "top/in/out.onnx",
    "above": "top/out.onnx",
    "below": "top/in/sub/out.onnx",
    "elsewhere": "top/out/m.onnx",
    "beside copies": "top/copy/out.onnx",
}


def require_valid(path):
    onnx.checker.check_model(path, full_check=True)
    assert [each for each in onnxmap.check(path, checksums=True) if each.severity == "error"] == []


def weights_in(path):
    """As `onnx` reads them, whatever their names."""
    arrays = map(numpy_helper.to_array, tensors_in(onnx.load(path)))
    return {
        (each.dtype, each.shape, str(each) if each.dtype == object else each.tobytes())
        for each in arrays
    }


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def random_options(chance, layout, model, twin):
    options = {"deduplicate": chance.random() < 0.4}
    if layout == "external":
        options["external"] = chance.choice([*DATA_FILES, ENGINE, "new.data", "new.data", "m.onnx"])
    elif layout == "max_data_size":
        options["max_data_size"] = 5000
    elif layout != "keep":
        options[layout] = True
    if layout in ("inline", "external") and chance.random() < 0.3:
        options["align"] = chance.choice([1, 16, 65536])
    if chance.random() < 0.2:
        options["metadata"] = {"key": "value"}
    if chance.random() < 0.3:
        symbols = re.findall(rb"batch|size\d+", model.proto.SerializeToString())
        options["dims"] = {chance.choice(symbols).decode(): model.width}
    if chance.random() < 0.2:
        options["weights"] = twin
    if layout == "keep" and model.files and chance.random() < 0.3:
        options["relocate"] = {chance.choice(sorted(model.files)): "renamed.data"}
    return options


def repack(chance, model, source, output, options):
    onnxmap.repack(source, output, **options)


def cut(chance, model, source, output, options):
    graph = model.proto.graph
    names = [name for node in graph.node for name in node.output]
    names += [each.name for each in graph.initializer]
    starts = [each.name for each in graph.input] + chance.sample(names, 1)
    inputs = chance.choice([[], list(dict.fromkeys(starts))])
    onnxmap.cut(source, output, inputs, chance.sample(names, chance.randrange(3)), **options)


def save_draft(chance, model, source, output, options):
    draft = chance.choice([onnxmap.edit, onnxmap.infer_shapes])(source)
    for name, weight in list(draft.weights.items()):
        if weight.dtype == np.float32 and chance.random() < 0.3:
            same = [weight.numpy(), weight.numpy, weight.map(np.copy), weight]
            draft.weights[name] = chance.choice([*same * 3, weight.numpy().astype(np.float64)])
    draft.save(output, **options)


def is_about_a_name(error):
    """The part or the layout lacks something that a random option names."""
    return error.code == "unknown_name" or "need different names" in str(error)


def try_writing(root, seed, write, layout, place):
    """Whether the call wrote."""
    chance = random.Random(f"{seed} {write.__name__} {layout}")
    model = ValidModel(chance)
    source, output = model.save(root / "top/in/m.onnx"), root / OUTPUTS[place]
    others = [source, model.save(root / "top/copy/m.onnx")]
    (output.parent / "sub").mkdir(parents=True, exist_ok=True)
    require_valid(source)
    if chance.random() < 0.3 and ENGINE not in model.files:
        others.append(root / "skeleton.onnx")
        onnxmap.repack(source, others[-1], skeleton=True)
    options = random_options(chance, layout, model, twin=others[1])
    for old, new in options.get("relocate", {}).items():
        shutil.copy(source.parent / old, output.parent / new)
    weights, before = weights_in(source), files_in(root)

    try:
        write(chance, model, source, output, options)
    except (onnxmap.Error, ValueError) as error:
        assert REMEDY.search(str(error)) or is_about_a_name(error)
        assert files_in(root) == before
        return False
    if layout == "without_weights":
        onnx.checker.check_model(onnx.load(output, load_external_data=False), full_check=True)
        assert all(each.severity != "error" for each in onnxmap.check(output, data_files=False))
    else:
        require_valid(output)
        found = weights_in(output)
        assert found == weights or (write is cut and found < weights)
    for other in set(others) - {output}:
        require_valid(other)
        assert weights_in(other) == weights
    return True


@pytest.mark.filterwarnings("ignore:.*a file of its own")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("write", [repack, cut, save_draft])
def test_what_was_valid_stays_valid(tmp_path, write, layout):
    written = 0
    for seed, place in zip(SEEDS, itertools.cycle(OUTPUTS)):
        try:
            written += try_writing(tmp_path / "case", seed, write, layout, place)
        except Exception as failure:
            raise AssertionError(f"seed {seed}, written {place}") from failure
        shutil.rmtree(tmp_path / "case")
    assert written > len(SEEDS) / 3

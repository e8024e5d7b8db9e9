"""What `repack` and `make_skeleton` give, on real releases of ONNX Runtime."""

import os
import re
import subprocess
import sys
from pathlib import Path

import models
import onnx
import onnxruntime
import pytest
from support.needs import lacking

ROOT = Path(__file__).parents[2]
NEWEST = onnxruntime.__version__
OLDEST = "1.21.0"
TOO_OLD = "1.20.1"
TYPES_WITHOUT_KERNELS = {"COMPLEX64", "COMPLEX128", "FLOAT4E2M1", "FLOAT6E2M3", "FLOAT6E3M2"}
TYPES_AFTER_THE_OLDEST = {"FLOAT8E8M0", "INT2", "UINT2"}


def python_with(version, *arguments):
    """Runs a Python that imports that release of ONNX Runtime."""
    folders = [os.environ["PYTHONPATH"]]
    if version != NEWEST:
        folders.insert(0, ROOT / f"build/older/onnxruntime-{version}")
        if not folders[0].is_dir():
            lacking(f"ONNX Runtime {version} is not installed: run scripts/setup integrations")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def refused_from_the_start(version, folder):
    """Requires that every other model gives the same outputs after each layout."""
    done = python_with(version, ROOT / "scripts/check_layouts.py", folder, "--run", "--verbose")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"onnxruntime {version} loads" in done.stdout
    return set(re.findall(r"^(.*)\.onnx: \w+: refused as it is", done.stdout, re.MULTILINE))


both_releases = pytest.mark.parametrize("version", [OLDEST, NEWEST])


@both_releases
@pytest.mark.parametrize("make", [models.shape_inputs, models.attribute_tensors, models.weights])
def test_what_loaded_before_loads_after(save, tmp_path, version, make):
    for name, model in make().items():
        save(model, f"{name}.onnx")
    assert refused_from_the_start(version, tmp_path) == set()


@both_releases
def test_weights_that_were_external_before(tmp_path, version):
    for name, model in models.weights().items():
        path = tmp_path / f"{name}.onnx"
        onnx.save(model, path, save_as_external_data=True, convert_attribute=True, location=name)
    assert refused_from_the_start(version, tmp_path) == set()


@both_releases
def test_every_element_type(save, tmp_path, version):
    for name, model in models.element_types().items():
        save(model, f"{name}.onnx")
    refused = {name.split("-")[0] for name in refused_from_the_start(version, tmp_path)}
    assert refused <= TYPES_WITHOUT_KERNELS | (
        TYPES_AFTER_THE_OLDEST if version == OLDEST else set()
    )


ASK_FOR_OPTIONS = """
import sys, onnxmap, onnxruntime
skeleton = onnxmap.make_skeleton(sys.argv[1])
for given in None, onnxruntime.SessionOptions():
    try:
        skeleton.session_options(given)
    except onnxmap.Error as error:
        print(error.code, error)
"""


def test_a_runtime_that_ignores_the_folder_is_refused():
    done = python_with(TOO_OLD, "-c", ASK_FOR_OPTIONS, ROOT / "examples/sample.onnx")
    assert done.returncode == 0, done.stderr
    refusals = re.findall(rf"^unsupported .*{TOO_OLD}.* 1\.21 or later", done.stdout, re.MULTILINE)
    assert len(refusals) == 2


def test_a_runtime_that_takes_no_files_in_memory_is_refused():
    program = "import sys, onnxmap; onnxmap.inference_session(sys.argv[1])"
    done = python_with(OLDEST, "-c", program, ROOT / "examples/sample.onnx")
    assert re.search(rf"{OLDEST} cannot take data files from memory; use 1\.24", done.stderr)

"""Builds the wheel, and uses it in a clean environment outside the checkout."""

import lzma
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = HERE.parents[2]
SAMPLE = PROJECT / "examples/sample.onnx"

USE = """
import importlib.metadata, importlib.util, sys
import onnxmap
assert not importlib.util.find_spec("onnx") and not importlib.util.find_spec("google")
assert onnxmap.__version__ == importlib.metadata.version("onnxmap")
with onnxmap.open(sys.argv[1]) as model:
    assert sum(tensor.numpy().size for tensor in model.weights.values()) > 0
print(onnxmap.__version__)
"""


def test_the_wheel_brings_the_package_and_the_command(tmp_path, command):
    def run(*args):
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        return subprocess.check_output(args, cwd=tmp_path, env=environment, text=True)

    # Everything but the compiling is real: that is done, and would take minutes to do again.
    launcher = f"cmake.define.CMAKE_CXX_COMPILER_LAUNCHER={HERE / 'reuse_object'}"
    pip = (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--config-settings", launcher, PROJECT)
    (wheel,) = tmp_path.glob("onnxmap-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"onnxmap/py.typed", "onnxmap/_message_types.pyi", "onnxmap/_core.pyi"} <= set(names)
    assert all(name.startswith("onnxmap") for name in names)
    assert wheel.stat().st_size < 4 << 20

    venv.create(tmp_path / "clean")
    programs = tmp_path / "clean/bin"
    run(*pip, "--python", programs / "python", "install", "--no-compile", wheel)
    version = run(programs / "python", "-c", USE, SAMPLE).strip()
    assert version in run(programs / "onnxmap", "--version")
    assert run(programs / "onnxmap", "info", SAMPLE) == command("info", SAMPLE)

    (extension,) = (tmp_path / "clean/lib").rglob("onnxmap/_core.*.so")
    for binary in (programs / "onnxmap", extension):
        assert "boost" not in run("readelf", "--dynamic", binary)
    (tmp_path / "m.xz").write_bytes(lzma.compress(SAMPLE.read_bytes()))
    assert run(programs / "onnxmap", "nodes", "m.xz") == command("nodes", SAMPLE)

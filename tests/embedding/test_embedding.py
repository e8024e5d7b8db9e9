"""What it costs to put the reader into another program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("program", "most"), [("embedded_readme_example", 400_000), ("embedded_list_tensors", 450_000)]
)
def test_a_small_program_stays_small(program, most, tmp_path):
    stripped = tmp_path / "stripped"
    subprocess.run(["strip", "-o", stripped, shutil.which(program)], check=True)
    listed = subprocess.check_output([stripped, "examples/sample.onnx"], cwd=ROOT, text=True)
    assert "fc1.weight" in listed
    assert stripped.stat().st_size <= most


def test_the_amalgamation_reads_external_data(make_model, tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/amalgamate", tmp_path], check=True)
    example = Path(os.environ["README_EXAMPLE"]).read_text()
    (tmp_path / "main.cpp").write_text(example.replace("<onnxmap/onnxmap.hpp>", '"onnxmap.hpp"'))
    compile_it = [os.environ["CXX"], "-std=c++20", "-Wall", "-Werror", "main.cpp", "onnxmap.cpp"]
    subprocess.run(compile_it, cwd=tmp_path, check=True)

    weights = [numpy_helper.from_array(np.ones(n, np.float32), f"w{n}") for n in (3, 5000)]
    (tmp_path / "examples").mkdir()
    path = tmp_path / "examples/sample.onnx"
    onnx.save(make_model(initializer=weights), path, save_as_external_data=True, location="data")
    assert path.with_name("data").stat().st_size == 20_000
    assert subprocess.check_output(["./a.out"], cwd=tmp_path) == b"w3 12\nw5000 20000\n"

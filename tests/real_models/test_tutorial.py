"""The tutorial, as a reader follows it in an empty folder."""

import os
import subprocess
import sys
from pathlib import Path

from docs.blocks import blocks, follow, in_tutorial

import onnxmap


def of_tutorial(language):
    found = [text for name, text in blocks(language).items() if in_tutorial(name)]
    assert found
    return "".join(found)


def test_tutorial(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}")
    monkeypatch.setenv("PYTHONPATH", str(Path(onnxmap.__file__).absolute().parents[1]))

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    follow(of_tutorial("console"), run)
    done = run(sys.executable, "-B", "-c", of_tutorial("python"))
    assert done.returncode == 0, done.stderr

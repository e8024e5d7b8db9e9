"""The classes and the drop-in's headers are checked in, so that a build needs no Python."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = "scripts/make_proto_classes.py"


def generated_files(root):
    files = [path for top in ("include", "generated") for path in (root / top).rglob("*.*")]
    texts = {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in files}
    return {name: text for name, text in texts.items() if SCRIPT in text.partition("\n")[0]}


def test_what_is_checked_in_is_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / SCRIPT, tmp_path], check=True)
    written, checked_in = generated_files(tmp_path), generated_files(ROOT)
    assert "generated/placements.hpp" in written
    stale = [name for name in written | checked_in if written.get(name) != checked_in.get(name)]
    assert stale == [], f"run {SCRIPT}, and remove what it no longer writes"

"""The source, against the table of layers in docs/design.md."""

import re

from blocks import ROOT


def test_includes_run_one_way():
    rows = re.findall(r"^\| ((?:`\w+`(?:, )?)+) \|", (ROOT / "docs/design.md").read_text(), re.M)
    rank = {layer: at for at, row in enumerate(rows) for layer in re.findall(r"\w+", row)}
    assert rank.keys() == {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}

    upward = [
        (path.relative_to(ROOT), used)
        for layer in rank
        for path in (ROOT / "src" / layer).rglob("*.?pp")
        for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.M)
        if used not in (layer, "onnxmap") and rank[used] >= rank[layer]
    ]
    assert upward == []

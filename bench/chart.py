"""The chart that the README shows."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from results import Results

PANELS = (
    ("warm/tensors/embedded", "List the tensors of a 1.9 GB model"),
    ("warm/fields/graph", "Read every field of 300,000 nodes"),
    ("warm/fields/trees", "Read a 14-million-entry tree ensemble"),
    ("warm/halves/varint", "Decode 64 million float16 varints"),
)
BARS = (
    ("libprotobuf", "libprotobuf, arena", "#9aa3ad"),
    ("protozero", "protozero, unverified", "#9aa3ad"),
    ("onnxmap", "onnxmap, verified", "#1668c7"),
)


def draw_chart(results: Results, file: Path) -> None:
    figure = Figure(figsize=(9, 3.3), layout="constrained")
    for axes, (contest, title) in zip(figure.subplots(2, 2).flat, PANELS, strict=True):
        times = [results.milliseconds(f"{contest}/{name}") for name, _, _ in BARS]
        bars = axes.barh([bar[1] for bar in BARS], times, color=[bar[2] for bar in BARS])
        labels = [f"{time:,.{1 if time < 10 else 0}f} ms" for time in times]
        axes.bar_label(bars, labels, padding=4)
        axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
        axes.set_xlim(0, max(times) * 1.3)
        axes.set_xticks([])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    with mpl.rc_context({"svg.hashsalt": "onnxmap", "svg.fonttype": "none"}):
        figure.savefig(file, metadata={"Date": None, "Creator": None})

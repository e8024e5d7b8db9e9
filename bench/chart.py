"""The chart that the README shows."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from results import Results

PANELS = (
    ("warm/current/exported", "Every field of 50,000 nodes as PyTorch exports them"),
    ("warm/current/graph", "Every field of 300,000 small nodes"),
    ("warm/current/trees", "A tree ensemble of 14 million entries"),
    ("warm/current/kokoro", "Every field of Kokoro, a 326 MB speech model"),
)
BARS = (
    ("libprotobuf", "libprotobuf, arena", "#9aa3ad"),
    ("upb", "upb, aliasing", "#9aa3ad"),
    ("protozero", "protozero, unverified", "#9aa3ad"),
    ("onnxmap", "onnxmap, verified", "#1668c7"),
)


def draw_chart(results: Results, file: Path) -> None:
    figure = Figure(figsize=(10.5, 3.8), layout="constrained")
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

#!/usr/bin/env python3
"""Print one benchmark run as Markdown, and draw its chart. Exits with 1 if a target is missed."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from chart import draw_chart
from results import Results
from targets import REAL_WORKLOADS, WORKLOADS, Row, target_rows


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(cells), "|")
    print()


def target_cells(row: Row) -> list[str]:
    bound = f"≥ {row.at_least:g}" if row.at_least is not None else f"≤ {row.at_most:g}"
    measured = f"{figure(row.measured)} {row.unit}"
    return [row.work, row.workload, measured, bound if row.holds() else f"{bound}, **missed**"]


def print_times(results: Results) -> None:
    columns = {
        "Verified": "current/{}/onnxmap",
        "Lazy": "current/{}/onnxmap_lazy",
        "protozero": "current/{}/protozero",
        "upb": "current/{}/upb",
        "Current libprotobuf": "current/{}/libprotobuf",
        "Drop-in": "current/{}/dropin",
    }

    def cells(workload: str) -> list[str]:
        times = [results.milliseconds(f"warm/{name.format(workload)}") for name in columns.values()]
        if workload not in REAL_WORKLOADS:
            return [workload, *map(figure, times), ""]
        floor = results.milliseconds(f"warm/current_floor/{workload}/touch")
        return [workload, *map(figure, [*times, floor])]

    workloads = ("exported", "graph", "trees", "external", *REAL_WORKLOADS)
    print_table(["Every field, in ms", *columns, "Floor"], map(cells, workloads))


def print_indexing(results: Results) -> None:
    def cells(label: str, contest: str) -> list[str]:
        times = (results.milliseconds(f"warm/{contest}/{way}") for way in ("onnxmap", "range_for"))
        return [label, *map(figure, times)]

    rows = [
        cells("`graph().node(i)` on `graph`", "node_loop/graph"),
        cells("`ints(i)` on `trees`", "ints_loop/trees"),
    ]
    print_table(["Open and loop, in ms", "By index", "Range-for"], rows)


def print_loads(results: Results) -> None:
    def cells(cache: str, workload: str) -> list[str]:
        def time(name: str) -> str:
            return figure(results.milliseconds(f"{cache}/load/{workload}/{name}"))

        direct = "" if cache == "warm" else time("direct")
        return [workload, cache, time("onnxmap"), direct, time("pread")]

    rows = [cells(c, name) for name in ("embedded", "split", "shards") for c in ("cold", "warm")]
    heading = ["Loading, in ms", "Cache", "`load`", "Direct reads", "`pread`"]
    print_table(heading, [*rows, cells("half", "embedded")])


def print_classes(results: Results) -> None:
    columns = {
        "Walk: drop-in": "classes/{}/dropin",
        "With `data()`": "classes/{}/dropin_aligned",
        "libprotobuf": "classes/{}/libprotobuf",
        "Serialize: drop-in": "round_trip/{}/dropin",
        "Serialize: libprotobuf": "round_trip/{}/libprotobuf",
    }

    def cells(workload: str) -> list[str]:
        times = (results.milliseconds(f"warm/{name.format(workload)}") for name in columns.values())
        return [workload, *map(figure, times)]

    print_table(["Parse and free, in ms", *columns], map(cells, (*WORKLOADS, *REAL_WORKLOADS)))


def print_costs(results: Results) -> None:
    kept = {
        "Position index, an element": "positions/graph",
        "Name index with its position index, a name": "names/graph",
        "A mapped data file": "data_files/shards",
    }
    print_table(
        ["Kept on first use", "Bytes"],
        (
            [label, figure(results.median(f"heap/{name}/onnxmap", "bytes_per_entry"))]
            for label, name in kept.items()
        ),
    )
    footprint = json.loads((results.folder / "footprint.json").read_text())
    print_table(
        ["Embedding", "Stripped, in kB", "To compile its header, in s"],
        (
            [name, figure(cost["bytes"] / 1e3), figure(cost["seconds"])]
            for name, cost in footprint.items()
        ),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder that scripts/bench filled")
    parser.add_argument("chart", type=Path, help="the image to write")
    options = parser.parse_args()
    results = Results(options.results)
    rows = target_rows(results)
    print_table(["Work", "Workload", "Measured", "Target"], map(target_cells, rows))
    print_times(results)
    print_indexing(results)
    print_loads(results)
    print_classes(results)
    print_costs(results)
    draw_chart(results, options.chart)
    return 0 if all(row.holds() for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())

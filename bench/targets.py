"""The figures that the project must reach, each computed from one run's results."""

from collections.abc import Iterator
from dataclasses import dataclass

from results import Results

WORKLOADS = ("embedded", "external", "graph", "exported", "trees", "varint", "shards")
REAL_WORKLOADS = ("minilm", "kokoro", "piper")


@dataclass
class Row:
    work: str
    workload: str
    unit: str
    measured: float
    at_least: float | None = None
    at_most: float | None = None

    def holds(self) -> bool:
        high_enough = self.at_least is None or self.measured >= self.at_least
        return high_enough and (self.at_most is None or self.measured <= self.at_most)


def warm_rows(results: Results) -> Iterator[Row]:
    def faster(work: str, job: str, workload: str, peer: str, times: float) -> Row:
        ratio = results.ratio(f"warm/{job}/{workload}", peer, "onnxmap")
        return Row(work, workload, f"x {peer}'s speed", ratio, at_least=times)

    work = "Verified open, every tensor's name, shape and bytes"
    yield faster(work, "tensors", "embedded", "libprotobuf", 100)
    ratio = results.ratio("warm/tensors/embedded", "onnxmap", "protozero")
    yield Row(work, "embedded", "x protozero's time", ratio, at_most=1.25)
    ratio = results.ratio("warm/fields/graph", "onnxmap_lazy", "protozero")
    yield Row("Lazy open, every field", "graph", "x protozero's time", ratio, at_most=1.25)
    ratio = max(
        results.ratio("warm", f"versions/{name}/onnxmap_lazy", f"first_touch/{name}/mmap")
        for name in WORKLOADS
    )
    work = "Lazy open, versions and opsets"
    yield Row(work, "worst of all", "x a bare mapping's time", ratio, at_most=2)
    ratio = results.ratio("warm/guard/minilm", "onnxmap", "unguarded")
    yield Row(
        "Verified open, every field", "minilm", "x the time with no guard", ratio, at_most=1.1
    )
    yield faster("Decode to float16", "halves", "varint", "protozero", 4)


def fields_rows(results: Results) -> Iterator[Row]:
    work = "Verified open, every field"
    for workload, times, share in (
        ("exported", 6, 1.1),
        ("graph", 8, 1.1),
        ("trees", 3, 0.6),
        ("external", None, 1.1),
    ):
        if times is not None:
            for job, peer in (("fields", "libprotobuf 3.21"), ("current", "current libprotobuf")):
                ratio = results.ratio(f"warm/{job}/{workload}", "libprotobuf", "onnxmap")
                yield Row(work, workload, f"x {peer}'s speed", ratio, at_least=times)
        ratio = results.ratio(f"warm/fields/{workload}", "onnxmap", "protozero")
        yield Row(work, workload, "x protozero's time", ratio, at_most=share)
    for workload, share in zip(REAL_WORKLOADS, (1.2, 1.25, 1.6), strict=True):
        ratio = results.ratio(f"warm/current/{workload}", "upb", "onnxmap")
        against_upb = Row(work, workload, "x upb's speed", ratio, at_least=2)
        ours, floor = f"current/{workload}/onnxmap", f"current_floor/{workload}/touch"
        ratio = results.ratio("warm", ours, floor)
        against_floor = Row(work, workload, "x the floor's time", ratio, at_most=share)
        # Either will do.
        both = (against_upb, against_floor)
        yield from [row for row in both if row.holds()] or both


def classes_rows(results: Results) -> Iterator[Row]:
    def speed(workload: str, job: str = "classes") -> float:
        return results.ratio(f"warm/{job}/{workload}", "libprotobuf", "dropin")

    work, unit = "Drop-in: parse, walk and free", "x libprotobuf's speed"
    yield Row(work, "embedded", unit, speed("embedded"), at_least=100)
    for workload in ("graph", "exported"):
        yield Row(work, workload, unit, speed(workload), at_least=2.5)
    every_workload = (*WORKLOADS, *REAL_WORKLOADS)
    yield Row(work, "worst of all", unit, min(map(speed, every_workload)), 1)
    worst = min(speed(workload, "round_trip") for workload in every_workload)
    yield Row("Drop-in: parse, serialize and free", "worst of all", unit, worst, 1)


def cold_rows(results: Results) -> Iterator[Row]:
    work = "Cold: verified open, list tensors"
    megabytes = results.median("cold/tensors/embedded/onnxmap", "disk_bytes") / 1e6
    yield Row(work, "embedded", "MB from disk", megabytes, at_most=8)
    ratio = results.ratio("cold/tensors/graph", "onnxmap", "default_readahead")
    yield Row(work, "graph", "x the time with default readahead", ratio, at_most=1.5)
    ratio = results.ratio("cold/weights/embedded", "read", "onnxmap")
    yield Row("Cold: list, then read all weights", "embedded", "x `read`'s speed", ratio, 0.9)


def load_rows(results: Results) -> Iterator[Row]:
    for workload in ("embedded", "split"):
        ratio = results.ratio(f"cold/load/{workload}", "onnxmap", "direct")
        yield Row("Cold: open and `load`", workload, "x direct reads' time", ratio, at_most=1.1)
        ratio = results.ratio(f"warm/load/{workload}", "onnxmap", "pread")
        yield Row("Warm: open and `load`", workload, "x `pread`'s time", ratio, at_most=1)
        most = max(
            results.median(f"{cache}/load/{workload}/onnxmap", "more_resident_bytes")
            for cache in ("cold", "warm")
        )
        yield Row("Memory beyond the destinations", workload, "MB", most / 1e6, at_most=128)
    for cache, most in (("cold", 1.3), ("warm", 2)):
        ratio = results.ratio(f"{cache}/load/shards", "onnxmap", "pread")
        yield Row(
            f"{cache.title()}: open and `load`", "shards", "x `pread`'s time", ratio, None, most
        )


def transfer_rows(results: Results) -> Iterator[Row]:
    ratio = results.ratio("warm/pipe/embedded", "read", "onnxmap")
    yield Row("Stream from a pipe", "embedded", "x `read`'s speed", ratio, at_least=0.8)
    ratio = results.ratio("warm/repack/embedded", "onnxmap", "cp_sync")
    yield Row("Repack", "embedded", "x the time of `cp` and `sync`", ratio, at_most=1.5)


def growth_rows(results: Results) -> Iterator[Row]:
    for work, job, workload in (
        ("`graph().node(i)` in a loop", "node_loop", "graph"),
        ("`ints(i)` in a loop", "ints_loop", "trees"),
        ("Look-ups by name", "look_ups", "graph"),
    ):
        ratio = results.ratio(f"warm/{job}", f"{workload}/onnxmap", f"{workload}_tenth/onnxmap")
        yield Row(work, workload, "x the time on a tenth", ratio, at_most=15)
    for work, job, workload, most in (
        ("`graph().node(i)` in a loop", "node_loop", "graph", 1.3),
        ("`ints(i)` in a loop", "ints_loop", "trees", 2),
    ):
        ratio = results.ratio(f"warm/{job}/{workload}", "onnxmap", "range_for")
        yield Row(work, workload, "x range-for's time", ratio, at_most=most)


def heap_rows(results: Results) -> Iterator[Row]:
    def worst(figure: str) -> float:
        return max(results.median(f"heap/fields/{name}/onnxmap", figure) for name in WORKLOADS)

    work = "Heap to open and iterate"
    yield Row(work, "worst of all", "kB", worst("peak_bytes") / 1e3, at_most=2000)
    # The smallest workload with many nodes or tensors has 288 tensors.
    yield Row(work, "worst of all", "allocations", worst("allocations"), at_most=100)


def target_rows(results: Results) -> list[Row]:
    reading = (warm_rows, fields_rows, classes_rows, cold_rows)
    groups = (*reading, load_rows, transfer_rows, growth_rows, heap_rows)
    return [row for group in groups for row in group(results)]

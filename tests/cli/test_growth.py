"""Memory and stack stay in step with the file."""

import bz2
import gzip
import resource
import subprocess
import sys

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

pytestmark = pytest.mark.usefixtures("unsanitized")


def within(limit, mebibytes):
    size = int(mebibytes * 2**20)
    return {"preexec_fn": lambda: resource.setrlimit(limit, (size, size))}


def heap_of(mebibytes):
    return within(resource.RLIMIT_DATA, mebibytes)


def test_diff_holds_a_long_name_once(command, save, make_model):
    def model(**storage):
        tensors = [TensorProto(data_type=TensorProto.UINT8, **storage)] * 3000
        return make_model([helper.make_node("F", [], ["y"], "n" * 50_000, many=tensors)])

    files = save(model(raw_data=b"\1"), "a.onnx"), save(model(int32_data=[1]), "b.onnx")
    assert command("diff", *files, **heap_of(64)) == ""


@pytest.mark.parametrize("streamed", [False, True])
def test_nodes_holds_a_long_name_once(command, save, make_model, streamed):
    body = [helper.make_node("Relu", ["x"], ["y"])] * 3000
    branch = {"b" * 50_000: helper.make_graph(body, "", [], [])}
    model = make_model([helper.make_node("If", [], [], **branch)])
    model.functions.append(helper.make_function("local", "f" * 50_000, ["x"], ["y"], body, []))
    content = model.SerializeToString()
    path = save(bz2.compress(content) if streamed else content)
    assert command("nodes", path, **heap_of(64)).count("Relu") == 6000


def test_nodes_holds_no_subgraph(command, save, make_model):
    branch = helper.make_graph([helper.make_node("A", [], [])] * 200_000, "", [], [])
    path = save(make_model([helper.make_node("If", [], [], then_branch=branch)]))
    assert command("nodes", path, **heap_of(32)).count("A()") == 200_000


def record(number, payload=b""):
    assert len(payload) < 2**21
    length = [len(payload) & 127 | 128, len(payload) >> 7 & 127 | 128, len(payload) >> 14]
    return bytes([number << 3 | 2, *length]) + payload


@pytest.mark.parametrize("verb", ["info", "tensors"])
def test_a_few_compressed_bytes_give_only_so_much_structure(command, save, make_model, verb):
    empty_tensors = record(7, record(5) * 400_000) * 4
    path = save(bz2.compress(make_model().SerializeToString() + empty_tensors))
    assert "--max-expansion" in command.error(verb, path, **heap_of(48))


@pytest.mark.parametrize("report", [["info"], ["nodes"], ["tensors", "--hash"], ["check"]])
def test_a_pipe_is_not_held(command, make_model, report):
    weight = numpy_helper.from_array(np.zeros(64 << 20, np.uint8), "w")
    content = make_model(initializer=[weight]).SerializeToString()
    command(*report, "-", input=content, **heap_of(32))


PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=False)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@pytest.mark.parametrize("report", [["info"], ["tensors", "--hash"]])
def test_a_stream_takes_no_more_than_its_limit(command, save, make_model, report):
    def peak_with(limit):
        line = [sys.executable, "-Sc", PEAK, command.program, *report, path, "--max-expansion=0"]
        done = subprocess.run([*line, f"--max-record={limit}MiB"], capture_output=True, check=True)
        assert b"--max-record" in done.stderr
        return int(done.stdout) / 1024

    # A buffer that doubled past 32 MiB would hold 64 while it moved.
    long_text = gzip.compress(record(6, bytes(2**20 - 8)))
    path = save(gzip.compress(make_model().SerializeToString()) + long_text * 50)
    assert peak_with(40) - peak_with(1) < 40 * 1.25


def test_every_verb_fits_a_small_stack_at_the_nesting_limit(command, save, make_model, tmp_path):
    def model(value):
        weight = numpy_helper.from_array(np.full(300, value, np.float32), "w")
        graph = helper.make_graph([], "g", [], [], [weight])
        for _ in range(32):
            node = helper.make_node("If", [], ["y"], then_branch=graph)
            graph = helper.make_graph([node], "g", [], [])
        return make_model(graph.node)

    first, second, out = save(model(1), "a.onnx"), save(model(2), "b.onnx"), tmp_path / "o.onnx"
    small = within(resource.RLIMIT_STACK, 0.25)
    compared = command.run("diff", first, second, **small)
    assert (compared.returncode, compared.stderr) == (1, b"")
    assert b"300 of 300 elements differ" in compared.stdout
    for verb, *more in (
        ["info"],
        ["info", "--html", tmp_path / "page.html", "--stats"],
        ["nodes"],
        ["nodes", "--format", "dot"],
        ["tensors", "--hash", "--stats"],
        ["dump"],
        ["dump", "--json"],
        ["check"],
        ["repack", out, "--inline"],
        ["repack", out, "--external", "o.data"],
        ["extract", tmp_path / "w.npy"],
        ["cut", out, "--output", "y", "--value-type", "y=FLOAT[1]"],
    ):
        command(verb, first, *more, **small)

"""Every verb gives for a URL what it gives for the file."""

import gzip
from urllib.parse import quote

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

LINES = [
    "info",
    "nodes",
    "tensors --json --hash",
    "check --checksums",
    "dump --data",
    "repack {out}/new.onnx",
    "repack {out}/new.onnx --inline",
    "repack {out}/new.onnx --external new.data",
    "extract {out}/new.safetensors --skip-unsupported",
    "diff {model}",
]


def assert_alike(command, model, url, lines=LINES):
    def outcome(line, source):
        verb, *rest = (word.format(out=model.parent, model=model) for word in line.split())
        done = command.run(verb, source, *rest)
        written = {path.name: path.read_bytes() for path in model.parent.glob("new.*")}
        for name in written:
            (model.parent / name).unlink()
        return done.returncode, done.stdout, done.stderr, written

    def with_local_names(text):
        return text.replace(url.removesuffix(quote(model.name)).encode(), b"%s/" % model.parent)

    for line in lines:
        code, out, errors, written = outcome(line, url)
        found = (code, with_local_names(out), with_local_names(errors), written)
        assert found == outcome(line, model), (model, line)


def test_through_nginx(command, nginx, model, nested_model, save, monkeypatch):
    ramp = helper.make_tensor("varints", TensorProto.INT64, [90_000], range(90_000))
    nested_model.graph.initializer.append(ramp)
    assert_alike(command, save(nested_model, "é x.onnx"), f"{nginx.url}/{quote('é x.onnx')}")
    monkeypatch.setenv("CURL_CA_BUNDLE", str(nginx.certificate))
    assert_alike(command, model.parent / "sub/split.onnx", f"{nginx.tls_url}/sub/split.onnx")


@pytest.mark.parametrize("size", [0, 1, 200_000])
def test_a_file_that_is_cut_short(command, nginx, server, model, save, size):
    cut = save(model.read_bytes()[:size], "cut.onnx")
    for origin in (nginx.url, server.url):
        assert_alike(command, cut, f"{origin}/cut.onnx", ["info", "check"])


def test_a_compressed_file_is_streamed(command, server, model, save):
    packed = save(gzip.compress((model.parent / "sub/split.onnx").read_bytes()), "sub/m.onnx.gz")
    url = f"{server.url}/sub/m.onnx.gz"
    assert_alike(command, packed, url, ["info --json", "nodes", "tensors --hash", "check"])


def test_later_headers_are_asked_for_together(command, server, make_model, save):
    sizes = [300_000, 300_000, 700_000] * 40
    tensors = [numpy_helper.from_array(np.zeros(n, "u1"), f"w{i}") for i, n in enumerate(sizes)]
    path = save(make_model(initializer=tensors))
    server.delay = 0.02
    assert command("tensors", f"{server.url}/model.onnx") == command("tensors", path)
    assert server.sent < path.stat().st_size / 20
    # Only requests that overlap need more connections, and only reuse keeps those few.
    assert 8 < len({each.connection for each in server.log}) <= 32 < len(server.log)


def test_one_tensor_costs_only_its_bytes(command, server, model, weights, tmp_path):
    command("extract", f"{server.url}/sub/split.onnx", tmp_path / "w.npy", "--match", "w2")
    assert np.array_equal(np.load(tmp_path / "w.npy"), weights["w2"])
    assert server.sent < weights["w2"].nbytes + 20_000


def test_a_tensor_larger_than_the_read_ahead(command, server, make_model, save):
    random = np.random.default_rng(2)
    sizes = [5000, 41 << 20, 70_000, 3 << 20]
    arrays = [np.frombuffer(random.bytes(size), "u1") for size in sizes]
    path = save(make_model(initializer=[numpy_helper.from_array(a, str(a.size)) for a in arrays]))
    assert_alike(command, path, f"{server.url}/model.onnx", [LINES[2], LINES[5]])
    assert server.sent < 2.02 * path.stat().st_size


def test_wrong_usage(command, url):
    assert "not a URL" in command.error("repack", url, url, code=2)
    assert "only http and https" in command.error("info", url.replace("http", "ftp"), code=2)
    assert "more than 100 bytes" in command.error("info", url, "--max-structure-bytes", 100)


def test_a_corpus(command, nginx, corpus, tmp_path):
    for model in corpus:
        address = f"{nginx.url}/{model.parent.relative_to(tmp_path)}/{quote(model.name)}"
        assert_alike(command, model, address)

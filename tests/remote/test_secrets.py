"""A secret goes to one origin, and into nothing that is shown or stored."""

import pickle
import traceback
from pathlib import Path

import fsspec
import pytest

import onnxmap

SECRET = "s3cr3t"
KEY = ("--header", f"Key: {SECRET}")
# None of these can be fetched. The port of the last two is no number.
MISTYPED = [
    f" http://127.0.0.1/m.onnx?{SECRET}",
    f"127.0.0.1/m.onnx?{SECRET}",
    f"127.0.0.1:80/m.onnx?sig={SECRET}",
    f"localhost/m.onnx?a=b&sig={SECRET}",
    f"me:{SECRET}@127.0.0.1/m.onnx",
    f"'http://me:{SECRET}@127.0.0.1/m.onnx'",
    f"http:/127.0.0.1/m.onnx#{SECRET}",
    f"//127.0.0.1/m.onnx?sig={SECRET}" + "x" * 300,
    f"cache::http://me:{SECRET}@127.0.0.1/m.onnx?{SECRET}",
    f"http://127.0.0.1:{SECRET}/x@127.0.0.1/m.onnx",
    f"http://127.0.0.1:{SECRET}#x@127.0.0.1/m.onnx?{SECRET}",
]


@pytest.mark.parametrize(
    "line",
    [
        "diff {0} {1}",
        "check {0} {1} {0}",
        "repack {0} out.onnx --weights {1}",
        "diff model.onnx {0}",
    ],
)
def test_headers_go_to_the_first_origin(command, server, other_server, model, line):
    urls = (f"{each.url}/sub/split.onnx" for each in (server, other_server))
    command.run(*line.format(*urls).split(), *KEY, cwd=model.parent)
    assert {each.request.get("key") for each in server.log} == {SECRET}
    assert [each.request.get("key") for each in other_server.log] == [None] * len(other_server.log)
    assert bool(other_server.log) == ("{1}" in line)


def test_and_to_every_url_there(command, server, other_server, url):
    server.script = other_server.script = lambda e: "key" in e.request or e.answer(401)
    assert command("diff", url, f"{server.url.upper()}/sub/split.onnx", *KEY) == ""
    refused = command.run("diff", url, f"{other_server.url}/model.onnx", *KEY)
    assert b"only to the server of the first URL" in refused.stderr


@pytest.mark.parametrize("text", MISTYPED, ids=range(len(MISTYPED)))
def test_the_command_shows_nothing_of_a_mistyped_url(command, model, text):
    for line in (
        "info @",
        "tensors @ --hash",
        "check model.onnx @ --json",
        "diff model.onnx @",
        "repack model.onnx @",
        "repack model.onnx out.onnx --weights @",
        "extract model.onnx @",
        "info model.onnx --html @",
        "info model.onnx --base-folder @",
        "info model.onnx @ @",
        "@",
    ):
        done = command.run(*(text if w == "@" else w for w in line.split()), cwd=model.parent)
        assert done.returncode != 0, line
        assert SECRET.encode() not in done.stdout + done.stderr, line


def shown_by(mistake):
    with pytest.raises((ValueError, OSError)) as raised:
        mistake()
    error = raised.value
    return "".join(traceback.format_exception(error)) + repr((error, vars(error)))


@pytest.mark.parametrize("text", MISTYPED, ids=range(len(MISTYPED)))
def test_nor_does_python(model, text, monkeypatch):
    monkeypatch.chdir(model.parent)
    for mistake in (
        lambda: onnxmap.open(text),
        lambda: onnxmap.open(Path(text)),
        lambda: onnxmap.open_safetensors(text),
        lambda: onnxmap.repack(model, text),
        lambda: onnxmap.extract(model, text),
        lambda: onnxmap.edit(model).save(text),
        lambda: onnxmap.open("sub/split.onnx", base_folder=text).load_weights(),
    ):
        assert SECRET not in shown_by(mistake)


def test_an_ordinary_name_is_shown_whole(command, tmp_path):
    for name in ("what?.onnx", "a#b/m@2.onnx", "v@1/a=b.onnx", "12:30/m.onnx"):
        assert name in command.error("info", name, cwd=tmp_path)


def test_a_file_system_keeps_them_too(server, url):
    store = fsspec.filesystem("http", headers={"Key": SECRET})
    signed = f"{url}?sig={SECRET}"
    for source in (store.open(signed), signed):
        model = onnxmap.open(source, filesystem=store if source is signed else None)
        assert SECRET not in repr(model)
    assert SECRET.encode() not in pickle.dumps(model)
    server.script = lambda each: each.answer(403)
    assert SECRET not in shown_by(model.load_weights)
    assert SECRET not in shown_by(lambda: onnxmap.open(signed, filesystem=store))
    for address in (f"memory://absent.onnx?sig={SECRET}", f"zip://m::memory://a?sig={SECRET}"):
        assert SECRET not in shown_by(lambda address=address: onnxmap.open(address))


def test_written_files_hold_none(command, server, model, tmp_path):
    signed = server.url.replace("//", f"//me:{SECRET}@") + f"/sub/split.onnx?sig={SECRET}"
    (out := tmp_path / "out").mkdir()
    command("info", signed, "--html", out / "page.html", *KEY)
    command("repack", signed, out / "m.onnx", "--external", "m.data", *KEY)
    command("extract", signed, out / "w.safetensors", *KEY)
    assert not any(SECRET.encode() in file.read_bytes() for file in out.iterdir())

"""Each read of each call fails in turn. The call gives its result or that error, and then works."""

import itertools
from pathlib import Path

import pytest
from support.every_storage import files_of_a_model

import onnxmap

FILES = files_of_a_model()


class Flaky(onnxmap.ByteSource):
    def __init__(self, name, countdown):
        self.content, self.countdown = FILES[name], countdown

    def count(self):
        self.countdown[0] -= 1
        if self.countdown[0] == -1:
            raise OSError("a bad block")

    def size(self):
        return len(self.content)

    def read(self, ranges):
        self.count()
        return [self.content[offset : offset + length] for offset, length in ranges]

    def open_data_file(self, location):
        self.count()
        return Flaky(location, self.countdown)


def written(write):
    def call(model):
        write(model)
        return {file.name: file.read_bytes() for file in Path().glob("out*")}

    return call


def tensors(model):
    return model.graph.initializer


CALLS = {
    "numpy": lambda m: [each.numpy().tobytes() for each in tensors(m)],
    "slices": lambda m: [each[100:9000:7].tobytes() for each in tensors(m)],
    "fields": lambda m: [(bytes(t.raw_data), t.float_data[:], t.int64_data[:]) for t in tensors(m)],
    "sparse": lambda m: m.graph.sparse_initializer[0].numpy().tobytes(),
    "serialize": lambda m: m.SerializeToString(),
    "equal": lambda m: m == onnxmap.open(FILES["model.onnx"]),
    "repr": lambda m: [repr(each) for each in tensors(m)],
    "load": lambda m: {name: array.tobytes() for name, array in m.load_weights().items()},
    "stream": lambda m: [bytes(chunk.bytes) for chunk in m.stream_weights()],
    "statistics": lambda m: onnxmap.statistics({t.name: t for t in tensors(m)}),
    "check": lambda m: onnxmap.check(m, finite=True),
    "dump": lambda m: onnxmap.dump(m, data=True),
    "diff": lambda m: onnxmap.diff(m, "model.onnx"),
    "diff weights": lambda m: onnxmap.diff("model.onnx", m, weights_only=True),
    "page": written(lambda m: onnxmap.save_html(m, "out.html", statistics=True)),
    "extract": written(lambda m: onnxmap.extract(m, "out.safetensors")),
    "inline": written(lambda m: onnxmap.repack(m, "out.onnx", inline=True)),
    "external": written(lambda m: onnxmap.repack(m, "out.onnx", external="out.data")),
    "no weights": written(lambda m: onnxmap.repack(m, "out.onnx", without_weights=True)),
    "cut": written(lambda m: onnxmap.cut(m, "out.onnx", outputs=["varints_out"])),
    "draft": written(lambda m: onnxmap.edit(m).save("out.onnx", inline=True)),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_gives_its_result_or_the_error(name, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, content in FILES.items():
        save(content, file)

    def call(model):
        for file in Path().glob("out*"):
            file.unlink()
        return CALLS[name](model)

    usual = call(onnxmap.open(Flaky("model.onnx", [-1])))
    for failing in itertools.count():
        countdown = [-1]
        model = onnxmap.open(Flaky("model.onnx", countdown))
        countdown[0] = failing
        try:
            found = call(model)
            assert found == usual or (name == "check" and "a bad block" in str(found))
        except (OSError, onnxmap.Error) as error:
            assert "a bad block" in str(error)
            assert not list(Path().glob("out*"))
        if countdown[0] >= 0:
            break
        assert call(model) == usual
        assert model.damage() is None
    assert failing > 0 or name == "repr"

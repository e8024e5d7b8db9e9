"""Standard input, FIFOs and compressed files."""

import bz2
import gzip
import hashlib
import lzma
import os
import pty
import shutil
import signal
import subprocess
import threading
import time

import numpy as np
import onnx
import pytest
from onnx import GraphProto, ModelProto, TensorProto, helper, numpy_helper

REPORTS = [
    ["info"],
    ["info", "--json"],
    ["nodes"],
    ["nodes", "--json"],
    ["tensors"],
    ["tensors", "--hash", "--json"],
    ["tensors", "--hash", "--match", "k", "--match", "bytes"],
]


def zstd(data, *options):
    if not shutil.which("zstd"):
        pytest.skip("zstd is not installed")
    return subprocess.run(["zstd", *options], input=data, capture_output=True, check=True).stdout


CODECS = {"gz": gzip.compress, "zst": zstd, "xz": lzma.compress, "bz2": bz2.compress}


def record(number, payload):
    length, size = bytearray(), len(payload)
    while size > 127:
        length.append(size & 127 | 128)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + payload


def in_model(*tensor_parts):
    """A model whose one initializer has these parts, in this order."""
    return record(7, record(5, b"".join(part.SerializeToString() for part in tensor_parts)))


@pytest.mark.parametrize("suffix", CODECS)
def test_a_compressed_file_prints_what_the_plain_one_does(command, save, nested_model, suffix):
    plain = save(nested_model)
    packed = save(CODECS[suffix](plain.read_bytes()), f"model.onnx.{suffix}")
    for report in REPORTS:
        assert command(*report, packed) == command(*report, plain)


def test_standard_input_is_called_dash(command, save, nested_model):
    plain = save(nested_model, "-")
    for report in REPORTS:
        assert command(*report, "-", input=plain.read_bytes()) == command(*report, plain)


def test_a_fifo_waits_for_its_writer(command, save, nested_model, tmp_path):
    plain = save(nested_model, "plain/model.onnx")
    fifo = tmp_path / "model.onnx"
    os.mkfifo(fifo)
    writer = threading.Timer(0.2, fifo.write_bytes, [gzip.compress(plain.read_bytes())])
    writer.daemon = True
    writer.start()
    assert command("info", fifo) == command("info", plain)


def test_joined_models_list_in_the_same_order(command, save, nested_model):
    both = save(nested_model.SerializeToString() * 2, "-")
    for report in REPORTS:
        assert command(*report, "-", input=both.read_bytes()) == command(*report, both)


@pytest.mark.parametrize("count", [5, 200_000])
@pytest.mark.parametrize(
    "dtype", ["int8", "bool", "float16", "int32", "uint32", "int64", "float32"]
)
def test_typed_data_hashes_alike_wherever_the_type_is(command, dtype, count):
    values = (np.arange(count) % 300 - 3).astype(dtype)
    data = helper.make_tensor("", helper.np_dtype_to_tensor_dtype(values.dtype), [count], values)
    facts = TensorProto(name="w", data_type=data.data_type)
    data.ClearField("data_type")
    data.ClearField("name")
    for parts in [(facts, data), (data, facts)]:
        (row,) = command.json("tensors", "--hash", "-", input=in_model(*parts))
        assert (row["name"], row["sha256"]) == ("w", hashlib.sha256(values.tobytes()).hexdigest())


def test_a_later_payload_or_type_replaces_the_first(command):
    def hash_of(*parts):
        return command.json("tensors", "--hash", "-", input=in_model(*parts))[0]["sha256"]

    first = TensorProto(data_type=TensorProto.INT16, dims=[2], int32_data=[1, 2])
    raws = [TensorProto(raw_data=b"wrong size"), TensorProto(raw_data=b"last")]
    narrow = TensorProto(data_type=TensorProto.INT8)
    assert hash_of(first, *raws) == hashlib.sha256(b"last").hexdigest()
    assert hash_of(first, narrow) == hashlib.sha256(b"\1\2").hexdigest()

    large = TensorProto(data_type=TensorProto.INT16, dims=[10**6], int32_data=[1] * 10**6)
    message = command.error("tensors", "--hash", "-", input=in_model(large, narrow))
    assert "one type before its data and another after" in message


def test_a_bad_tensor_fails_only_its_hash(command, save):
    bad = save(in_model(TensorProto(name="w", data_type=1, dims=[3], raw_data=b"1234")), "-")
    assert command("tensors", "-", input=bad.read_bytes()) == command("tensors", bad)
    streamed = command.error("tensors", "--hash", "-", input=bad.read_bytes())
    assert streamed == command.error("tensors", "--hash", "./-", cwd=bad.parent).replace("./", "")


def test_another_root_message(command, save):
    tensor = save(numpy_helper.from_array(np.float32([1, 2]), "x"), "-")
    report = ["tensors", "--type", "TensorProto", "--hash", "--json"]
    assert command(*report, "-", input=tensor.read_bytes()) == command(*report, tensor)
    assert "a single tensor" in command.error("info", "-", input=tensor.read_bytes())


def test_external_data(command, save, make_model, make_external, tmp_path):
    save(b"abcd", "data")
    plain = save(make_model(initializer=[make_external("w", 4, "data")]))
    data = plain.read_bytes()
    packed = save(gzip.compress(data), "model.onnx.gz")
    report = ["tensors", "--hash"]
    expected = command(*report, plain)
    assert command(*report, packed) == expected
    assert command(*report, "-", "--base-folder", tmp_path, input=data) == expected
    assert "needs a base folder" in command.error(*report, "-", input=data, cwd=tmp_path)


@pytest.mark.parametrize("suffix", CODECS)
def test_a_cut_says_so(command, nested_model, suffix):
    data = nested_model.SerializeToString()
    assert "cut short" in command.error("info", "-", input=CODECS[suffix](data)[:-1])
    assert "cut short" in command.error("info", "-", input=CODECS[suffix](data[:-1]))


def test_zstd_frames_of_every_shape(command):
    values = np.concatenate([np.zeros(400_000), np.random.default_rng(0).random(40_000)])
    data = in_model(numpy_helper.from_array(values))
    skippable = b"\x50\x2a\x4d\x18\3\0\0\0abc"
    expected = command("tensors", "--hash", "-", input=data)
    for packed in [
        zstd(data, "--no-check"),
        zstd(data, f"--stream-size={len(data)}"),
        skippable + zstd(data[:9], "--stream-size=9") + zstd(data[9:]) + skippable,
    ]:
        assert command("tensors", "--hash", "-", input=packed) == expected
        assert "cut short" in command.error("info", "-", input=packed[:-1])
    assert "too large a window" in command.error("info", "-", input=zstd(data, "--long=30"))


def test_limits_are_options(command):
    data = ModelProto(doc_string="x" * 5000, graph=GraphProto()).SerializeToString()
    assert "record limit" in command.error("info", "-", "--max-record", 4000, input=data)
    assert "stream limit" in command.error("info", "-", "--max-stream", 4000, input=data)
    assert command("info", "-", "--max-record", 6000, "--max-stream", 6000, input=data)


def weighty_model(make_model):
    """Payloads of each kind on both sides of the size that is left out, over several reads."""
    values = np.random.default_rng(0).integers(-100, 100, 100_000)
    tensors = [numpy_helper.from_array(values.astype("f4"), "raw")]
    for name, kind in {"floats": TensorProto.FLOAT, "bytes": TensorProto.INT8}.items():
        tensors.append(helper.make_tensor(name, kind, values.shape, values))
    tensors += [numpy_helper.from_array(values[:n], f"w{n}") for n in range(400, 600)]
    node = helper.make_node("Add", ["raw", "floats"], ["y"])
    return make_model([node], initializer=tensors)


@pytest.mark.parametrize("piped", [False, True])
def test_every_verb_takes_a_stream(command, save, make_model, tmp_path, piped):
    model = weighty_model(make_model)
    plain = save(model, "-")
    data = plain.read_bytes()
    operand, how = ("-", {"input": data}) if piped else (save(gzip.compress(data, 1), "-.gz"), {})
    for verb, *more in [
        *REPORTS,
        ["tensors", "--stats", "--hash"],
        ["nodes", "--format=dot"],
        ["dump"],
        ["check", "--finite"],
        ["diff", plain],
    ]:
        ours, wanted = command.run(verb, operand, *more, **how), command.run(verb, plain, *more)
        assert (ours.returncode, ours.stdout) == (wanted.returncode, wanted.stdout)
        assert ours.stderr == b""

    command("repack", operand, tmp_path / "out.onnx", **how)
    assert onnx.load(tmp_path / "out.onnx") == model
    command("extract", operand, tmp_path / "w.npy", "--match", "bytes", **how)
    assert np.load(tmp_path / "w.npy").tolist() == model.graph.initializer[2].int32_data
    part = ("--output", "y", "--value-type", "y=FLOAT[100000]")
    command("cut", operand, tmp_path / "cut.onnx", *part, **how)
    kept = [numpy_helper.to_array(t) for t in onnx.load(tmp_path / "cut.onnx").graph.initializer]
    assert np.array_equal(kept, [numpy_helper.to_array(t) for t in model.graph.initializer[:2]])
    command("info", operand, "--html", tmp_path / "page.html", **how)
    refusal = command.error("repack", operand, tmp_path / "skeleton.onnx", "--skeleton", **how)
    assert "repack the model first" in refusal


def test_listing_and_hashing_need_no_disk(command, make_model, tmp_path):
    how = {"input": weighty_model(make_model).SerializeToString()}
    how["env"] = {**os.environ, "TMPDIR": str(tmp_path / "absent")}
    for report in REPORTS:
        command(*report, "-", **how)
    assert "TMPDIR" in command.error("check", "-", **how)


def test_a_cut_or_damaged_pipe_gives_the_error_of_the_file(command, save, make_model):
    data = weighty_model(make_model).SerializeToString()
    damaged = data.replace(b"\x42\4w400", b"\x47\4w400")
    for content in (data[:600], data[:300_000], data[:-1], data + bytes(99_999), damaged):
        wanted = command.error("info", "./-", cwd=save(content, "-").parent).replace("./", "")
        assert command.error("info", "-", input=content) == wanted


def test_an_endless_device_is_refused_at_once(command):
    assert "zeros" in command.error("check", "/dev/zero")


def test_a_private_compressed_file_stays_private(command, save, nested_model, tmp_path):
    packed = save(gzip.compress(nested_model.SerializeToString()), "model.gz")
    packed.chmod(0o600)
    command("repack", packed, tmp_path / "out.onnx")
    assert (tmp_path / "out.onnx").stat().st_mode & 0o077 == 0


def test_a_closed_output_ends_it_quietly(command, make_model):
    data = make_model([helper.make_node("Relu", ["x"], ["y"])] * 20_000).SerializeToString()
    reader, writer = os.pipe()
    os.close(reader)
    done = command.run("nodes", "-", input=data, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


@pytest.mark.parametrize("pause", [0, 0.8])
def test_progress_shows_on_a_terminal_for_long_work(command, nested_model, pause):
    data = nested_model.SerializeToString()
    screen, terminal = pty.openpty()
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen([command.program, "info", "-"], bufsize=0, **streams) as process:
        if pause:
            process.stdin.write(record(6, bytes(2 << 20)))  # Returns once the command is reading.
            time.sleep(pause)
        process.communicate(data)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert process.returncode == 0
    if pause:
        assert shown.startswith(b"\rreading ")
        assert shown.endswith(b"\r\x1b[Kend")
    else:
        assert shown == b"end"

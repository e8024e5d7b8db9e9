"""`load_weights`, against `onnx`."""

import mmap
import signal
import sys

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

import onnxmap

NUMERIC = sorted(set(TensorProto.DataType.values()) - {TensorProto.UNDEFINED, TensorProto.STRING})


def two_values(data_type, shape):
    least = int(data_type == TensorProto.FLOAT8E8M0)  # It has no zero.
    values = np.random.default_rng(data_type).integers(least, least + 2, shape)
    return values.astype(np.float32).astype(helper.tensor_dtype_to_np_dtype(data_type))


@pytest.fixture
def large(save, make_model):
    arrays = {f"w{i}": np.arange(i, i + 1_500_001, dtype=np.int32) for i in range(3)}
    tensors = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    return onnxmap.open(save(make_model(initializer=tensors))), arrays


@pytest.mark.parametrize("by_ranges", [False, True])
def test_every_type_and_storage(save, make_model, by_ranges):
    tensors = [helper.make_tensor("text", TensorProto.STRING, [2, 1], [b"a", b"bc"])]
    for data_type in NUMERIC:
        for shape in ((), (0, 3), (5, 3), (301, 233)):
            array = two_values(data_type, shape)
            tensors.append(numpy_helper.from_array(array, f"raw {data_type} {shape}"))
        array = two_values(data_type, (7, 3))
        tensors.append(helper.make_tensor(f"typed {data_type}", data_type, array.shape, array))
    with onnxmap.open(save(make_model(initializer=tensors)), by_ranges=by_ranges) as model:
        arrays = model.load_weights()
    assert list(arrays) == [tensor.name for tensor in tensors]
    assert arrays["text"].tolist() == [["a"], ["bc"]]
    for tensor in tensors[1:]:
        array, wanted = arrays[tensor.name], numpy_helper.to_array(tensor)
        assert (array.dtype, array.shape) == (wanted.dtype, wanted.shape)
        assert array.tobytes() == wanted.tobytes()
        assert array.flags.writeable
        assert array.size == 0 or array.ctypes.data % 64 == 0


def test_a_segment_is_flat_as_numpy_gives_it(save, make_model):
    chunk = numpy_helper.from_array(np.float32([4, 5]), "w")
    chunk.dims[:] = [2, 3]
    chunk.segment.begin, chunk.segment.end = 4, 6
    model = onnxmap.open(save(make_model(initializer=[chunk])))
    assert model.load_weights()["w"].tolist() == [4, 5]


@pytest.mark.parametrize("direct_io", ["automatic", "never", "always"])
@pytest.mark.parametrize("threads", [None, 1, 3])
def test_options(large, threads, direct_io):
    model, wanted = large
    told = []
    arrays = model.load_weights(
        ["w2", "w0", "w2"], threads=threads, direct_io=direct_io, progress=lambda *x: told.append(x)
    )
    assert list(arrays) == ["w2", "w0"]
    assert list(model.load_weights("w0")) == ["w0"]
    for name, array in arrays.items():
        assert np.array_equal(array, wanted[name])
        assert array.ctypes.data % mmap.PAGESIZE == 0
    assert told[-1] == (12_000_008, 12_000_008)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_each_array_is_given_back_by_itself(large):
    def resident():
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) << 10 for line in status if "RssAnon" in line)

    model, wanted = large
    arrays = model.load_weights()
    part, before = arrays["w1"][5:].view(np.uint32)[::2], resident()
    del arrays
    assert before - resident() > 10_000_000
    assert np.array_equal(part, wanted["w1"][5::2])


def test_ctrl_c_stops_it(large):
    with pytest.raises(KeyboardInterrupt):
        large[0].load_weights(threads=1, progress=lambda *_: signal.raise_signal(signal.SIGINT))


def test_bad_requests(large):
    model = large[0]
    with pytest.raises(KeyError, match="nowhere"):
        model.load_weights(["w0", "nowhere"], progress=pytest.fail)
    with pytest.raises(ValueError, match="direct_io"):
        model.load_weights(direct_io=True)
    with pytest.raises(ValueError, match="threads"):
        model.load_weights(threads=-1)
    assert model.load_weights([]) == {}


@pytest.mark.parametrize("storage", ["raw", "typed", "external"])
def test_a_huge_shape_with_no_data_allocates_nothing(save, make_model, make_external, storage):
    save(b"tiny", "data")
    tensor = {
        "raw": TensorProto(raw_data=b"tiny"),
        "typed": TensorProto(int32_data=[1, 2]),
        "external": make_external("w", 1, "data"),
    }[storage]
    tensor.name, tensor.data_type, tensor.dims[:] = "w", TensorProto.UINT8, [1 << 55]
    with pytest.raises(onnxmap.Error) as raised:
        onnxmap.open(save(make_model(initializer=[tensor]))).load_weights()
    assert raised.value.code in ("size_mismatch", "truncated")

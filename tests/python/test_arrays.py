"""Tensors as arrays, against `onnx` and `ml_dtypes`."""

import ctypes
import itertools
import re
import tracemalloc
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import onnxmap

NUMERIC = [name for name in TensorProto.DataType.keys() if name not in ("UNDEFINED", "STRING")]  # noqa: SIM118
SHAPE = (5, 3, 7)
KEYS = np.s_[2, -1, 1:4, ::-2, 3:1, 9:, ..., (), None, [0, 3], True]
KEYS += (np.s_[1, 2, 3], np.s_[..., 1:6:2], np.s_[None, 4:0:-3, ..., np.int64(-2)], np.s_[:, 1])


def width(name):
    """How many bits of each of an array's bytes count."""
    packed = {"INT2": 2, "UINT2": 2, "INT4": 4, "UINT4": 4, "FLOAT4E2M1": 4}
    return 6 if name.startswith("FLOAT6E") else packed.get(name, 8)


def random_array(name):
    dtype = helper.tensor_dtype_to_np_dtype(TensorProto.DataType.Value(name))
    top = 2 if name == "BOOL" else 2 ** width(name)
    size = int(np.prod(SHAPE)) * dtype.itemsize
    array = np.random.default_rng(1).integers(0, top, size, np.uint8).view(dtype).reshape(SHAPE)
    with np.errstate(invalid="ignore"):
        array[~np.isfinite(array)] = 1
    return array


def assert_same(array, wanted):
    assert (type(array), array.dtype, array.shape) == (type(wanted), wanted.dtype, wanted.shape)
    assert array.tobytes() == wanted.tobytes()


def stored(array, storage, folder):
    tensor = numpy_helper.from_array(array, "t")
    if storage == "typed":
        return helper.make_tensor("t", tensor.data_type, array.shape, array)
    if storage == "external":
        (folder / "data").write_bytes(b"odd" + tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, "data", 3, len(tensor.raw_data))
        tensor.ClearField("raw_data")
    return tensor


@pytest.mark.parametrize("storage", ["raw", "typed", "external"])
@pytest.mark.parametrize("name", NUMERIC)
def test_every_type_in_every_storage(opened, tmp_path, name, storage):
    proto = stored(random_array(name), storage, tmp_path)
    wanted = numpy_helper.to_array(proto, str(tmp_path))
    tensor = opened(proto)
    packed = numpy_helper.from_array(wanted).raw_data
    assert (tensor.shape, tensor.dtype, tensor.nbytes) == (SHAPE, wanted.dtype, len(packed))
    assert tensor.bytes() == tensor.bytes(copy=True) == packed
    for array in (tensor.numpy(), tensor.numpy(copy=True), np.asarray(tensor), np.array(tensor)):
        assert_same(array, wanted)
    for key in KEYS:
        assert_same(tensor[key], wanted[key])

    copy = tensor.numpy(copy=True)
    assert copy.flags.writeable and copy.flags.aligned
    assert not np.shares_memory(copy, tensor.numpy())
    fixed_width = name in ("FLOAT", "DOUBLE", "COMPLEX64", "COMPLEX128")
    if width(name) == 8 and (storage != "typed" or fixed_width):
        assert copied_kilobytes(tensor.numpy(copy=False), "") == 0
        assert not tensor.numpy().flags.writeable
    else:
        with pytest.raises(ValueError, match=r"cop(y|ied)") as raised:
            np.asarray(tensor, copy=False)
        assert raised.value.code == "not_in_place"


def test_the_mapping_cannot_be_made_writable(model_path):
    tensor = onnxmap.open(model_path).weights["w"]
    assert tensor.raw_data.readonly and tensor.bytes().readonly
    for array in (np.frombuffer(tensor.raw_data, np.uint8), tensor.numpy(), tensor[1:]):
        assert copied_kilobytes(array, r"\.onnx") == 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        tensor.numpy().setflags(write=True)


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2)])
@pytest.mark.parametrize("raw", [True, False])
def test_scalars_and_empty_tensors(opened, shape, raw):
    wanted = np.full(shape, 7, np.int32)
    tensor = opened(stored(wanted, "raw" if raw else "typed", None))
    for array in (tensor.numpy(), tensor.numpy(copy=True), tensor[...], np.from_dlpack(tensor)):
        assert_same(array, wanted)


def test_array_converts(opened):
    tensor = opened(numpy_helper.from_array(np.int8([1, -2])))
    assert_same(np.asarray(tensor, np.float32), np.float32([1, -2]))
    with pytest.raises(ValueError, match="copy"):
        np.asarray(tensor, np.float32, copy=False)


def test_strings(opened):
    proto = TensorProto(data_type=TensorProto.STRING, dims=[1, 3])
    proto.string_data.extend(["é".encode(), b"\xff", b"end\0"])
    tensor = opened(proto)
    assert tensor.numpy().tolist() == [["é", b"\xff", "end\0"]]
    assert tensor[0, 0] == "é"
    with pytest.raises(BufferError, match="strings"):
        np.from_dlpack(tensor)


@pytest.mark.parametrize("data_type", [TensorProto.INT64, TensorProto.INT4])
def test_a_slice_copies_only_its_part(opened, data_type):
    values = (np.arange(100_000) % 7).astype(helper.tensor_dtype_to_np_dtype(data_type))
    tensor = opened(helper.make_tensor("t", data_type, [1000, 100], values))
    tracemalloc.start()
    part = tensor[500, 1:4]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert_same(part, values[50_001:50_004])
    assert peak < tensor.nbytes / 2
    for key in (1000, (0, 0, 0), (..., ...)):
        with pytest.raises(IndexError):
            tensor[key]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"data_type": 1, "dims": [2], "raw_data": b"1234"}, "size_mismatch"),
        ({"data_type": 7, "dims": [2**50], "int64_data": [1]}, "size_mismatch"),
        ({"data_type": 8, "dims": [2**50], "string_data": [b""]}, "size_mismatch"),
        ({"data_type": 1, "dims": [-1]}, "bad_shape"),
        ({"data_type": 99}, "unknown_data_type"),
    ],
)
def test_bad_tensors(opened, fields, code):
    tensor = opened(TensorProto(**fields))
    for read in (tensor.numpy, lambda: tensor.numpy(copy=True), lambda: tensor[...]):
        with pytest.raises(onnxmap.Error) as raised:
            read()
        assert raised.value.code == code


@pytest.mark.parametrize("name", ["FLOAT", "INT4", "STRING"])
def test_sparse_tensors(opened, name):
    dtype = helper.tensor_dtype_to_np_dtype(TensorProto.DataType.Value(name))
    zero, values = ("", ["a", "b"]) if name == "STRING" else (0, [5, -3])
    parts = map(numpy_helper.from_array, (np.array(values, dtype), np.int64([1, 5])))
    proto = helper.make_sparse_tensor(*parts, [2, 3])
    dense = np.asarray(opened(proto))
    assert dense.dtype == dtype
    assert dense.tolist() == [[zero, values[0], zero], [zero, zero, values[1]]]
    proto.dims[0] = 2**40
    with pytest.raises(onnxmap.Error) as raised:
        opened(proto).numpy()
    assert raised.value.code == "limit_exceeded"


def test_segments(opened, make_model):
    def segment(begin, end):
        tensor = TensorProto(name="w", data_type=TensorProto.INT64, dims=[2, 3])
        tensor.int64_data.extend(range(begin, end))
        tensor.segment.begin, tensor.segment.end = begin, end
        return tensor

    graph = opened(make_model(initializer=[segment(4, 6), segment(0, 4)])).graph
    assert graph.initializer[0].numpy().tolist() == [4, 5]
    assert graph.assemble("w").tolist() == [[0, 1, 2], [3, 4, 5]]
    with pytest.raises(onnxmap.Error) as raised:
        opened(make_model(initializer=[segment(0, 4)])).graph.assemble("w")
    assert raised.value.code == "bad_segment"


@pytest.mark.parametrize(
    ("data_type", "values"),
    [(TensorProto.STRING, ["a", "b", "c", "d"]), (TensorProto.INT4, [-8, 7, 0, -1])],
)
def test_segments_of_strings_and_of_parts_of_bytes(opened, make_model, data_type, values):
    def segment(begin, end):
        tensor = helper.make_tensor("w", data_type, [end - begin], values[begin:end])
        tensor.dims[:] = [2, 2]
        tensor.segment.begin, tensor.segment.end = begin, end
        return tensor

    graph = opened(make_model(initializer=[segment(1, 4), segment(0, 1)])).graph
    assert graph.assemble("w").tolist() == [values[:2], values[2:]]


class VersionedTensor(ctypes.Structure):
    """DLPack's DLManagedTensorVersioned."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context_and_deleter", ctypes.c_void_p * 2),
        ("flags", ctypes.c_uint64),
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("rank", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
    )

    @classmethod
    def inside(cls, capsule):
        signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        pointer = signature(("PyCapsule_GetPointer", ctypes.pythonapi))
        return cls.from_address(pointer(capsule, b"dltensor_versioned"))


class Legacy:
    """Makes NumPy take the capsule that an old consumer would get."""

    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, **_):
        return self.tensor.__dlpack__()


def placed(opened, array, aligned):
    for padding in itertools.count():
        tensor = opened(numpy_helper.from_array(array, "n" * padding))
        if tensor.numpy().flags.aligned == aligned:
            return tensor


def copied_kilobytes(array, name=r"\.pb"):
    """Of the file mapping that the array lies in, once it has been read."""
    array.tobytes()
    for area in re.split(r"\n(?=\w+-\w+ )", Path("/proc/self/smaps").read_text()):
        begin, end = (int(text, 16) for text in area.split()[0].split("-"))
        if begin <= array.ctypes.data < end and re.search(f" /.*{name}( .deleted.)?\n", area):
            return int(re.search(r"Anonymous: *(\d+)", area)[1])
    return None


@pytest.mark.parametrize("origin", ["mapped", "read", "replaced", "data file", "buffer"])
def test_a_write_through_dlpack_changes_nothing_else(save, matrix, origin):
    proto = numpy_helper.from_array(matrix, "12345678")
    data = save(proto.raw_data, "data.pb")
    if origin == "data file":
        onnx.external_data_helper.set_external_data(proto, data.name)
        proto.ClearField("raw_data")
    content = proto.SerializeToString()
    assert origin == "data file" or content.index(matrix.tobytes()) % 4 == 0
    path = save(content, "tensor.pb")
    source = np.frombuffer(content, np.uint8).copy() if origin == "buffer" else path
    tensor = onnxmap.open_as(onnxmap.TensorProto, source, map=origin != "read")
    if origin == "replaced":
        content = content.replace(matrix.tobytes(), (matrix + 1).tobytes())
        save(content, "new").replace(path)

    first, second = np.from_dlpack(tensor), np.from_dlpack(tensor)
    assert copied_kilobytes(first) == (None if origin in ("read", "buffer") else 0)
    ctypes.memset(first.ctypes.data, 0xFF, first.nbytes)  # As PyTorch does, whatever the flags.
    assert np.isnan(first).all()
    assert_same(second, matrix)
    assert_same(tensor.numpy(), matrix)
    assert (path.read_bytes(), data.read_bytes()) == (content, matrix.tobytes())


def test_dlpack_shares_aligned_data_read_only(opened, matrix):
    tensor = placed(opened, matrix, aligned=True)
    shared = np.from_dlpack(tensor, copy=False)
    assert not shared.flags.writeable
    assert copied_kilobytes(shared) == copied_kilobytes(np.from_dlpack(tensor)) == 0
    for copy in (np.from_dlpack(tensor, copy=True), np.from_dlpack(Legacy(tensor))):
        assert_same(copy, matrix)
        assert not np.shares_memory(copy, shared)
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__(copy=False)
    with pytest.raises(BufferError, match="CPU"):
        tensor.__dlpack__(dl_device=(2, 0))
    del tensor
    assert_same(shared, matrix)


def test_dlpack_copies_misaligned_data(opened, matrix):
    tensor = placed(opened, matrix, aligned=False)
    copy = np.from_dlpack(tensor)
    assert_same(copy, matrix)
    assert copy.flags.aligned and copy.flags.writeable
    with pytest.raises(BufferError, match="misaligned"):
        np.from_dlpack(tensor, copy=False)


@pytest.mark.parametrize("name", NUMERIC)
def test_dlpack_types(opened, name):
    beyond_numpy = {
        "BFLOAT16": 4, "FLOAT8E4M3FN": 10, "FLOAT8E4M3FNUZ": 11, "FLOAT8E5M2": 12,
        "FLOAT8E5M2FNUZ": 13, "FLOAT8E8M0": 14, "FLOAT6E2M3": 15, "FLOAT6E3M2": 16,
        "FLOAT4E2M1": 17, "INT4": 0, "UINT4": 1, "INT2": 0, "UINT2": 1,
    }  # fmt: skip
    array = random_array(name)
    proto = numpy_helper.from_array(array)
    if name not in beyond_numpy:
        assert_same(np.from_dlpack(opened(proto)), array)
        return
    capsule = opened(proto).__dlpack__(max_version=(1, 1), copy=True)
    head = VersionedTensor.inside(capsule)
    is_copied = 2
    assert (head.code, head.bits) == (beyond_numpy[name], width(name) * array.itemsize)
    assert (head.version[0], head.flags, head.rank) == (1, is_copied, len(SHAPE))
    assert ctypes.string_at(head.data, len(proto.raw_data)) == proto.raw_data


def test_a_tensor_is_no_sequence_of_bytes(opened):
    tensor = opened(numpy_helper.from_array(np.int64([1, 2, 3])))
    for convert in (bytes, list):
        with pytest.raises(TypeError):
            convert(tensor)

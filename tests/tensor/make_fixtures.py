"""Writes a tensor of every type in every storage form, and what onnx and numpy make of it."""

import sys
from pathlib import Path

import ml_dtypes
import numpy as np
from onnx import TensorProto, helper, numpy_helper

FOLDER = Path(sys.argv[1])
RANDOM = np.random.default_rng(1)
SLICES = [
    [],
    [(0, 1, 3)],
    [(1, 2, 4)],
    [(-1, 4, 12)],
    [(2, 1, 2)],
    [(0, 2, 3), (1, 4, 5)],
    [(2, 3, 20), (0, 1, 3), (1, 1, 4)],
    [(1, 2, 2)],
]


def write(name, data):
    (FOLDER / name).write_bytes(data)


def bit_width(dtype):
    for info in (ml_dtypes.iinfo, ml_dtypes.finfo):
        if dtype.itemsize == 1 and dtype != np.bool_:
            try:
                return info(dtype).bits
            except ValueError:
                continue
    return dtype.itemsize * 8


def sample(dtype):
    """Every bit pattern up to 16 bits; above that, numbers of every length."""
    bits = 1 if dtype == np.bool_ else bit_width(dtype)
    shape = (7, 97, 101) if bits == 16 else (3, 5, 23)
    count = np.prod(shape)
    if bits <= 16:
        patterns = RANDOM.permutation(count) % (1 << bits)
        return patterns.astype(f"u{dtype.itemsize}").view(dtype).reshape(shape)
    if dtype.kind in "iu":
        full = np.frombuffer(RANDOM.bytes(count * dtype.itemsize), dtype)
        return (full >> RANDOM.integers(0, bits, count).astype(dtype)).reshape(shape)
    numbers = RANDOM.normal(size=shape) * 10.0 ** RANDOM.integers(-30, 30, shape)
    return (numbers + 1j * numbers[::-1] if dtype.kind == "c" else numbers).astype(dtype)


def typed_forms(number, array):
    field = helper.tensor_dtype_to_field(number)
    bits = bit_width(array.dtype)
    if bits in (2, 4):
        entries = np.frombuffer(raw_bytes(array), "u1")
    elif array.dtype.kind == "c":
        entries = array.view(array.real.dtype)
    elif field == "int32_data" and array.dtype.kind not in "iu":
        entries = array.view(f"u{array.dtype.itemsize}")
    else:
        entries = array
    entries = entries.ravel().tolist()

    def run(part):
        return TensorProto(**{field: part}).SerializeToString()

    head = TensorProto(name="t", data_type=number, dims=array.shape).SerializeToString()
    wire_type = {"float_data": 5, "double_data": 1}.get(field, 0)
    tag = bytes([run(entries[:1])[0] & ~7 | wire_type])
    singles = b"".join(tag + run([entry])[2:] for entry in entries[:200])
    return {
        "packed": head + run(entries),
        "split": run(entries[:5]) + head + run(entries[5:38]) + run(entries[38:]),
        "unpacked": head + singles + run(entries[200:]),
    }


def raw_bytes(array):
    return numpy_helper.from_array(np.ascontiguousarray(array)).raw_data


def write_type(number):
    array = sample(helper.tensor_dtype_to_np_dtype(number))
    forms = typed_forms(number, array)
    forms["raw"] = numpy_helper.from_array(array, "t").SerializeToString()
    for form, data in forms.items():
        assert numpy_helper.to_array(TensorProto.FromString(data)).tobytes() == array.tobytes()
        write(f"{number}.{form}", data)
    write(f"{number}.bytes", raw_bytes(array))
    write(f"{number}.memory", array.tobytes())
    if array.dtype.kind != "c":
        with np.errstate(all="ignore"):
            write(f"{number}.float", array.astype("<f4").tobytes())
            write(f"{number}.double", array.astype("<f8").tobytes())
            write(f"{number}.int64", array.astype("<i8").tobytes())

    for index, ranges in enumerate(SLICES):
        box = [slice(None)] * 3
        for axis, begin, end in ranges:
            box[axis] = slice(begin, end)
        write(f"{number}.slice{index}", raw_bytes(array[tuple(box)]))

    flat = array.ravel()
    for index, (begin, end) in enumerate([(7, 102), (102, flat.size), (0, 7)]):
        data = typed_forms(number, flat[begin:end])["packed"]
        chunk = TensorProto.FromString(data) if index else numpy_helper.from_array(flat[begin:end])
        chunk.name, chunk.dims[:] = "t", array.shape
        chunk.segment.begin, chunk.segment.end = begin, end
        write(f"{number}.chunk{index}", chunk.SerializeToString())

    places = np.sort(RANDOM.choice(flat.size, 41, replace=False))
    dense = np.zeros(flat.nbytes, "u1").view(flat.dtype)
    dense[places] = flat[places]
    write(f"{number}.dense", raw_bytes(dense))
    coordinates = np.stack(np.unravel_index(places, array.shape), axis=1)
    for layout, indices in {
        "linear": numpy_helper.from_array(places),
        "coordinates": helper.make_tensor("", TensorProto.INT64, coordinates.shape, coordinates),
    }.items():
        values = numpy_helper.from_array(flat[places], "t")
        sparse = helper.make_sparse_tensor(values, indices, array.shape)
        write(f"{number}.{layout}", sparse.SerializeToString())


FOLDER.mkdir(parents=True, exist_ok=True)
for data_type in range(1, 29):
    if data_type != TensorProto.STRING:
        write_type(data_type)
lines = (" ".join(str(n) for axis_range in ranges for n in axis_range) for ranges in SLICES)
write("slices.txt", "".join(f"{line}\n" for line in lines).encode())

"""Filling PyTorch's tensors from parameters, on any device, in bounded memory."""

from __future__ import annotations

import collections
import ctypes
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import torch

from . import _core
from ._arrays import bytes_of
from ._dtypes import PACKED
from ._memory import new_blocks
from ._parameters import Parameter

if TYPE_CHECKING:
    from ._message_types import TensorProto

Box: TypeAlias = list[tuple[int, int]]

_RING_BUFFERS = 16
_RING_BUFFER_BYTES = 8 << 20
_LEAST_RING_BUFFER_BYTES = 64 << 10
_COMPUTED_ELEMENTS = 2 << 20


class Part(NamedTuple):
    """A range along each axis of a parameter, and the tensor of that shape that takes it."""

    parameter: Parameter
    box: Box
    out: torch.Tensor

    @classmethod
    def whole(cls, parameter: Parameter, out: torch.Tensor) -> Part:
        return cls(parameter, [(0, length) for length in parameter.shape], out)


class _Stored(NamedTuple):
    """A part whose elements are in the file as they are. `out` has its axes in their order."""

    what: TensorProto | tuple[TensorProto, Box]
    dtype: torch.dtype
    out: torch.Tensor


def torch_dtype(parameter: Parameter) -> torch.dtype:
    """PyTorch cannot compute with elements of less than a byte, so those are widened."""
    name = parameter.dtype.name
    if parameter.data_type in PACKED:
        name = "float32" if name.startswith("float") else name.rstrip("24") + "8"
    dtype = getattr(torch, name, None)
    if not isinstance(dtype, torch.dtype):
        raise TypeError(f"PyTorch has no element type for {parameter!r}")
    return dtype


def new_tensors(
    shapes: Sequence[tuple[int, ...]], dtypes: Sequence[torch.dtype], device: torch.device
) -> list[torch.Tensor]:
    kinds = list(zip(shapes, dtypes, strict=True))
    if device.type != "cpu":
        return [torch.empty(shape, dtype=dtype, device=device) for shape, dtype in kinds]
    blocks = new_blocks([math.prod(shape) * dtype.itemsize for shape, dtype in kinds])
    return [
        torch.frombuffer(block, dtype=dtype).view(shape)
        if block.size
        else torch.empty(shape, dtype=dtype, device=device)
        for block, (shape, dtype) in zip(blocks, kinds, strict=True)
    ]


@torch.no_grad()
def fill(parts: Iterable[Part]) -> None:
    """However it ends, no copy is still under way."""
    direct: dict[int, _Stored] = {}
    staged: list[_Stored] = []
    for part in parts:
        if part.out.is_meta or not part.out.numel():
            continue
        stored = _as_stored(part)
        if stored is None:
            _compute(part)
        elif _can_be_read_into(stored):
            direct[stored.out.data_ptr()] = stored
        else:
            staged.append(stored)
    requests = [(each.what, _memory_of(each.out)) for each in direct.values()]
    _core.load(requests, 0, _core.DirectIo.automatic, None)
    if staged:
        _stage(staged)


def _as_stored(part: Part) -> _Stored | None:
    parameter, box, out = part
    tensor, dtype = parameter._plain_tensor(), torch_dtype(parameter)
    if tensor is None or parameter.data_type in PACKED:
        return None
    order = np.argsort(parameter.permutation or range(parameter.ndim)).tolist()
    if out.shape == parameter.shape:
        return _Stored(tensor, dtype, out.permute(order))
    if tensor.shape != tuple(parameter.shape[axis] for axis in order):
        return None
    return _Stored((tensor, [box[axis] for axis in order]), dtype, out.permute(order))


def _can_be_read_into(stored: _Stored) -> bool:
    """One that is only some of its storage might overlap another, which `load` refuses."""
    out = stored.out
    is_plain = type(out) is torch.Tensor and out.is_cpu and out.dtype == stored.dtype
    return is_plain and out.is_contiguous() and out.nbytes == out.untyped_storage().nbytes()


def _memory_of(tensor: torch.Tensor) -> Any:
    """`numpy()` would forbid resizing its storage for ever, as FSDP does."""
    return (ctypes.c_char * tensor.nbytes).from_address(tensor.data_ptr())


def _compute(part: Part) -> None:
    parameter, dtype = part.parameter, torch_dtype(part.parameter)
    for _, box, out in _in_pieces(part):
        values = parameter._read(box)
        if parameter.data_type in PACKED:
            values = values.astype(str(dtype).removeprefix("torch."))
        out.copy_(torch.frombuffer(bytes_of(values), dtype=dtype).view(out.shape))


def _in_pieces(part: Part) -> Iterator[Part]:
    parameter, box, out = part
    if out.numel() <= _COMPUTED_ELEMENTS:
        yield part
        return
    axis = next(axis for axis in parameter.permutation or range(out.ndim) if out.shape[axis] > 1)
    begin = box[axis][0]
    for half in out.chunk(2, axis):
        end = begin + half.shape[axis]
        yield from _in_pieces(Part(parameter, [*box[:axis], (begin, end), *box[axis + 1 :]], half))
        begin = end


def _stage(parts: list[_Stored]) -> None:
    """Through a ring of buffers: threads fill some while the devices drain the others."""
    accelerator = torch.accelerator.current_accelerator()
    devices = {each.out.device for each in parts}
    streams = {
        device: torch.accelerator.current_stream(device)
        for device in devices
        if accelerator is not None and device.type == accelerator.type
    }
    total = sum(each.out.numel() * each.dtype.itemsize for each in parts)
    size = min(_RING_BUFFER_BYTES, 1 << max(total // _RING_BUFFERS, 1).bit_length())
    ring = torch.empty(
        (_RING_BUFFERS, max(size, _LEAST_RING_BUFFER_BYTES)),
        dtype=torch.uint8,
        device="cpu",
        pin_memory=bool(streams),
    )
    in_flight: collections.deque[tuple[list[torch.Event], object]] = collections.deque()

    def send(buffer: int, pieces: list[tuple[int, int, int, int]], hold: object) -> None:
        for item, offset, begin, end in pieces:
            _, dtype, out = parts[item]
            values, later = ring[buffer, begin:end].view(dtype), out.device in streams
            if out.dtype != dtype or not out.is_contiguous():
                values = values.to(out.device, non_blocking=later)  # Rearranged on the device.
            _copy_run(out, offset // dtype.itemsize, values, later)
        in_flight.append(([stream.record_event() for stream in streams.values()], hold))
        while in_flight and (
            len(in_flight) > _RING_BUFFERS // 2 or all(each.query() for each in in_flight[0][0])
        ):
            for event in in_flight[0][0]:
                event.synchronize()
            in_flight.popleft()

    try:
        _core.load_staged([each.what for each in parts], [_memory_of(each) for each in ring], send)
    finally:
        for stream in streams.values():
            stream.synchronize()


def _copy_run(out: torch.Tensor, start: int, values: torch.Tensor, later: bool) -> None:
    """As `out.flatten()[start:]` would take the values, if that were a view."""
    if out.is_contiguous():
        out.view(-1)[start : start + len(values)].copy_(values, non_blocking=later)
        return
    row = out[0].numel()
    while len(values):
        first, skipped = divmod(start, row)
        rows = 0 if skipped else len(values) // row
        count = rows * row or min(row - skipped, len(values))
        if rows:
            out[first : first + rows].copy_(values[:count].view(rows, *out.shape[1:]))
        else:
            _copy_run(out[first], skipped, values[:count], later)
        start, values = start + count, values[count:]

"""`onnx.load`, a few megabytes at a time."""

from __future__ import annotations

import heapq
import io
import os
import time
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._extras import import_onnx
from ._file_system import reads_by_requests
from ._left_out import OnnxMessage, follow
from ._messages import ModelProto, TensorProto
from ._opening import Drafted, Openable, OpenOptions, is_a_file_object, open, seeks_quickly
from ._source import ByteSource
from ._writing import Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SECONDS_BETWEEN_REPORTS = 0.1
_HUGE_PAGE = 2 << 20


def path_of(f: object) -> str | None:
    """As `onnx` finds it: that of a file object is its name."""
    name = f if isinstance(f, str | os.PathLike) else getattr(f, "name", None)
    return os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else None


def format_of(f: object, given: str | None) -> str:
    extension = os.path.splitext(path_of(f) or "")[1]
    by_name = import_onnx().serialization.registry.get_format_from_file_extension(extension)
    return given if given is not None else by_name or "protobuf"


class _Meter:
    def __init__(self, progress: Progress | None, total: int) -> None:
        self._progress, self._total = progress, total
        self._done, self._due = 0, 0.0

    def add(self, size: int) -> None:
        self._done += size
        if self._progress is not None and time.monotonic() >= self._due:
            self._progress(self._done, self._total)
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def finish(self) -> None:
        if self._progress is not None:
            self._progress(self._total, self._total)


def _turn(size: int, total: int) -> int:
    """A tensor is held twice while it is copied. So the largest come first, while little else is
    held, and the rest come in the order of their file."""
    return -size if size > total // 16 else 0


def _prepare_memory(size: int) -> None:
    """NumPy asks Linux for huge pages, and `malloc` then gives protobuf the block that was freed.

    That spares most page faults, which are otherwise most of the time.
    """
    if size >= _HUGE_PAGE:
        np.empty(size + _HUGE_PAGE, np.uint8)


def _parse(model: ModelProto, meter: _Meter) -> OnnxMessage:
    proto, total = import_onnx().ModelProto(), model.ByteSize()
    # The elements of a list never merge, so each can be filled at any time.
    waiting = [(0, 0, proto, _core.parts_of_model(model))]

    def merge(message: OnnxMessage, parts: list[_core.Part]) -> None:
        for field, offset, length, inner in parts:
            if field is None:
                _prepare_memory(length)
                _core.show_range(model, offset, length, message.MergeFromString)
                meter.add(length)
            elif inner is None:
                setattr(message, field, _core.bytes_of_model(model, offset, length))
                meter.add(length)
            elif hasattr(child := getattr(message, field), "add"):
                heapq.heappush(waiting, (_turn(length, total), offset, child.add(), inner))
            else:
                merge(child, inner)

    while waiting:
        merge(*heapq.heappop(waiting)[2:])
    return proto


def _fill(proto: OnnxMessage, external: list[TensorProto], meter: _Meter) -> None:
    """Those of the tensors that `onnx.load` would, which leaves out sparse ones among others."""
    helper = import_onnx().external_data_helper
    wanted = {
        id(each): each for each in helper._get_all_tensors(proto) if helper.uses_external_data(each)
    }
    pairs = [(each, follow(proto, _core.field_steps(each))) for each in external]
    pairs = [(stored, tensor) for stored, tensor in pairs if id(tensor) in wanted]
    for stored, _ in pairs:
        _core.locate(stored)  # A missing file is an error before the others are read.
    total = sum(stored.nbytes for stored, _ in pairs)
    pairs.sort(key=lambda pair: _turn(pair[0].nbytes, total))
    if _core.origin(external[0]).source is not None:
        for stored, _ in pairs:
            stored.prefetch()  # So that one request brings many.
    for stored, tensor in pairs:
        _prepare_memory(stored.nbytes)
        content = _core.bytes_of_tensor(stored)
        _prepare_memory(len(content))
        tensor.raw_data = content
        del content  # Before the next is read.
        tensor.data_location = tensor.DEFAULT
        tensor.ClearField("external_data")
        meter.add(stored.nbytes)


def _size_if_known(tensor: TensorProto) -> int:
    try:
        return tensor.nbytes
    except ValueError:
        return 0  # Reading it says why, if it is one to be read.


def _opened(f: Openable, options: OpenOptions) -> tuple[ModelProto, bool]:
    """Also tells whether there is anywhere to look for its data files."""
    has_a_place = isinstance(f, str | os.PathLike | ByteSource | Drafted) or reads_by_requests(f)
    if is_a_file_object(f) and not isinstance(f, io.TextIOBase):
        if not has_a_place and options.get("base_folder") is None and (path := path_of(f)):
            options["base_folder"] = os.path.dirname(os.path.abspath(path))
        if seeks_quickly(f) and f.tell() == 0:
            f.seek(0, os.SEEK_END)  # Where `onnx` leaves it. `open` reads it whole all the same.
        else:
            f = f.read()
    model = open(f, **options)
    return model, has_a_place or _core.origin(model).has_data_files


def load(
    f: Openable,
    format: str | None = None,
    load_external_data: bool = True,
    *,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> Any:
    """What `onnx.load` gives, in less time and memory, from anything that `open` takes.

    Args:
        f: A file object is read from where it stands to its end.
        format: By default, that of the name's extension. `onnx` itself reads the text forms.
        load_external_data: False leaves such tensors as they are. So does a buffer, or a file
            object without a name, unless it has a `base_folder` or a `resolver`.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
        options: Those of `open`.
    """
    if format_of(f, format) != "protobuf":
        if options:
            raise TypeError("the options of open are not for the text forms, which onnx reads")
        return import_onnx().load(f, format, load_external_data)

    model, finds_data = _opened(f, {"release_pages": True, **options, "verify": True})
    tensors = model.all_tensors() if load_external_data and finds_data else ()
    external = [tensor for _, tensor in tensors if tensor.data_location == tensor.EXTERNAL]
    meter = _Meter(progress, model.ByteSize() + sum(map(_size_if_known, external)))
    proto = _parse(model, meter)
    if external:
        _fill(proto, external, meter)
    meter.finish()
    return proto

"""`onnx.save`, a tensor at a time."""

from __future__ import annotations

import functools
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from . import _core
from ._errors import Error, make_error
from ._extras import import_onnx
from ._left_out import OnnxMessage, Steps, follow
from ._messages import TensorProto
from ._onnx_load import format_of, path_of
from ._opening import StrPath, open, open_as
from ._taking_apart import serialize_without, tensors_below
from ._writing import Progress

_USUAL_THRESHOLD = 1024
_LISTS = ("float_data", "int32_data", "int64_data", "double_data", "uint64_data")
_LEAST_LONG_LIST = 4096
_MOST_NAMES_TO_TRY = 100
_MOST_BYTES_AROUND_DATA = 128
"""The record's head, its padding, and what the lengths around it gain."""


@dataclass
class _Data:
    """A field of a tensor that is written apart from the structure."""

    steps: Steps
    tensor: OnnxMessage
    field: str
    size: int
    marked_for: str = ""
    """The location that `convert_model_to_external_data` or the like gave it."""
    is_seen_by_onnx: bool = False

    @property
    def is_initializer(self) -> bool:
        return self.steps[-2] == "initializer"

    def _view(self) -> TensorProto:
        return open_as(TensorProto, self.tensor.SerializeToString())

    def as_it_is(self) -> Iterator[Any]:
        if self.field == "raw_data":
            yield self.tensor.raw_data
        else:
            yield _core.payload_of(self._view(), _number_of(self.field))

    def as_raw_data(self) -> Iterator[Any]:
        yield self._view().bytes()


def _number_of(field: str) -> int:
    return TensorProto.DESCRIPTOR.fields_by_name[field].number


def _mark_of(tensor: OnnxMessage) -> str:
    location = {entry.key: entry.value for entry in tensor.external_data}.get("location", "")
    if _core.is_left_out(location):
        raise make_error(
            "bad_external_data",
            f"the weight {tensor.name!r} is not in this proto; write a draft with its own save",
        )
    if not location:
        raise make_error("bad_external_data", f"tensor {tensor.name!r} is external, but nowhere")
    return str(location)


def _data_in(proto: OnnxMessage, least_size: int, follows_marks: bool) -> Iterator[_Data]:
    @functools.cache
    def seen_by_onnx() -> dict[int, OnnxMessage]:
        return {id(x): x for x in import_onnx().external_data_helper._get_all_tensors(proto)}

    for steps, tensor in tensors_below(proto):
        if tensor.HasField("raw_data"):
            data = _Data(steps, tensor, "raw_data", len(tensor.raw_data))
            is_marked = tensor.data_location == tensor.EXTERNAL
            if is_marked or least_size < _USUAL_THRESHOLD:
                data.is_seen_by_onnx = id(tensor) in seen_by_onnx()
            if is_marked and data.is_seen_by_onnx:
                location = _mark_of(tensor)
                data.marked_for = location if follows_marks else ""
            if data.marked_for or data.size >= least_size:
                yield data
        elif name := next((x for x in _LISTS if len(getattr(tensor, x)) >= _LEAST_LONG_LIST), ""):
            data = _Data(steps, tensor, name, 0)
            data.size = sum(map(len, data.as_it_is()))
            yield data


@dataclass
class _Wishes:
    """Which tensors go into data files, in the terms of `onnx.save`."""

    one_file: bool = True
    size_threshold: int = _USUAL_THRESHOLD
    convert_attribute: bool = True
    convert_lists: bool = False

    def location_for(self, data: _Data, file: str, position: int) -> str:
        if data.size < self.size_threshold or not (data.is_initializer or self.convert_attribute):
            return ""
        if data.field != "raw_data" and not self.convert_lists:
            return ""
        if self.one_file:
            return file
        name = data.tensor.name
        is_plain = isinstance(name, str) and re.fullmatch(r"(?a)[\w-]+(\.[\w-]+)*", name)
        return name if is_plain and len(name) <= 200 else f"{file}.{position}"


class _Parts:
    """A proto, taken apart."""

    def __init__(self, proto: OnnxMessage, least_size: int, follows_marks: bool) -> None:
        self.data = list(_data_in(proto, least_size, follows_marks))
        marks = ("external_data", "data_location")
        content = serialize_without(
            proto, ((x.steps, (x.field, *(marks if x.marked_for else ()))) for x in self.data)
        )
        self.structure = open(content, max_nesting=1000)

    def fits_one_file(self, *, without_raw_data: bool = False) -> bool:
        staying = (
            each.size
            for each in self.data
            if not (each.marked_for or (without_raw_data and each.field == "raw_data"))
        )
        size = sum(staying) + _MOST_BYTES_AROUND_DATA * len(self.data) + self.structure.ByteSize()
        return bool(size <= import_onnx().checker.MAXIMUM_PROTOBUF)

    def placed(self, wishes: _Wishes | None, file: str) -> list[_core.HeldData]:
        held: list[_core.HeldData] = []
        for position, data in enumerate(self.data):
            tensor = follow(self.structure, data.steps)
            location = wishes.location_for(data, file, position) if wishes else ""
            # Below the usual threshold, the caller has chosen to move what inference may read.
            must_move = data.is_seen_by_onnx
            content = _number_of(data.field), data.size, data.as_it_is
            if location and data.field != "raw_data":
                content = _number_of("raw_data"), tensor.nbytes, data.as_raw_data
            held.append((tensor, *content, location or data.marked_for, must_move))
        return held


def _write_all(file: IO[bytes], content: bytes) -> None:
    if not isinstance(file, io.RawIOBase):
        file.write(content)
        return
    while content:
        if (taken := file.write(content)) is None:
            raise BlockingIOError("the file does not wait until it can take a model")
        content = content[taken:]


def _require_marks_for_new_files(parts: _Parts, path: str) -> None:
    """With a file object or a text form, no old model says which files are its own."""
    for location in {each.marked_for for each in parts.data} - {""}:
        file = os.path.join(os.path.dirname(path), location)
        if os.path.dirname(os.path.normpath(location)) or os.path.lexists(file):
            cause = f"a tensor is marked for {location!r}, which exists or is in another folder"
            raise make_error("unsupported", f"{cause}; save the binary form to a path")


def save(
    proto: Any,
    f: IO[bytes] | StrPath,
    format: str | None = None,
    *,
    save_as_external_data: bool = False,
    all_tensors_to_one_file: bool = True,
    location: StrPath | None = None,
    size_threshold: int = _USUAL_THRESHOLD,
    convert_attribute: bool = False,
    progress: Progress | None = None,
) -> None:
    """Writes an `onnx.ModelProto` of any size, and leaves it as it is. See `onnx.save`.

    Whatever stops it, a path then has the old model or the new one, whole.

    Args:
        save_as_external_data: Without it, only a model of 2 GiB or more gets a data file.
        location: By default, the model's name with "_data" after it.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
    """
    onnx = import_onnx()
    if isinstance(proto, bytes):
        proto = onnx.ModelProto.FromString(proto)
    if not isinstance(proto, onnx.ModelProto):
        raise TypeError(
            f"expected an onnx.ModelProto, not {type(proto).__module__}.{type(proto).__name__}; "
            "write an open model with repack, and a draft with its own save"
        )
    path, write, to_text = path_of(f), None, None
    if not isinstance(f, str | os.PathLike):
        if not hasattr(f, "write"):
            raise TypeError(f"expected a path or a file object, not {type(f).__name__}")
        write = functools.partial(_write_all, f)
    if (format := format_of(f, format)) != "protobuf":
        serializer = onnx.serialization.registry.get(format)

        def to_text(content: bytes) -> Any:
            return serializer.serialize_proto(onnx.ModelProto.FromString(content))

    least_size = (
        min(size_threshold, _USUAL_THRESHOLD) if save_as_external_data else _USUAL_THRESHOLD
    )
    parts = _Parts(proto, max(least_size, 1), follows_marks=path is not None)
    wishes = None
    if save_as_external_data:
        wishes = _Wishes(all_tensors_to_one_file, size_threshold, convert_attribute)
    elif not parts.fits_one_file():
        wishes = _Wishes()
    if wishes is not None:
        if path is None:
            raise ValueError("a model with a data file needs a path, or a file object with a name")
        wishes.convert_lists = not parts.fits_one_file(without_raw_data=True)
    if path is not None and (write is not None or format != "protobuf"):
        _require_marks_for_new_files(parts, path)

    for number in range(1, _MOST_NAMES_TO_TRY + 1):
        file = os.fsdecode(location) if location else _data_file_name(path or "", number)
        held = parts.placed(wishes, file)
        try:
            return _core.save_parsed(parts.structure, held, path, write, to_text, progress)
        except Error as refusal:
            # Some other file has the name, or another model needs it.
            is_taken = refusal.code == "unsupported" and os.path.basename(refusal.file) == file
            if location or not is_taken or number == _MOST_NAMES_TO_TRY:
                raise


def _data_file_name(path: str, number: int) -> str:
    """`onnx` refuses two dots in a location, and ONNX wants it in UTF-8."""
    name = re.sub(r"\.\.+|[\\:#\ud800-\udfff]", "_", os.path.basename(path))
    return f"{name}_data{number if number > 1 else ''}"

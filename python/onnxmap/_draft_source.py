"""A draft as a model that can be opened, for the calls that only read one."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NoReturn

from . import _core
from ._arrays import Array
from ._extras import import_onnx
from ._lazy_weight import LazyWeight, StoredWeight, raw_bytes
from ._left_out import LeftOut, follow, require_fit
from ._source import ByteSource


class _Content(ByteSource):
    def __init__(self, size: int, content: Callable[[], Array | bytes]) -> None:
        self._size, self._content = size, content

    def size(self) -> int:
        return self._size

    def read(self, ranges: Sequence[tuple[int, int]]) -> list[memoryview]:
        content = memoryview(self._content())  # type: ignore[arg-type, unused-ignore]
        return [content[offset : offset + length] for offset, length in ranges]


class DraftSource(_Content):
    """Each weight is a data file of its own. Only the latest few are held."""

    def __init__(self, left_out: LeftOut) -> None:
        structure = left_out.structure()
        proto = import_onnx().ModelProto.FromString(structure.SerializeToString())
        bytes_of = functools.lru_cache(2)(lambda weight: raw_bytes(weight.numpy()))
        self._files: dict[str, _Content] = {}
        for name, tensor in structure.all_tensors():
            if (found := left_out.find(_core.location(tensor))) is None:
                continue
            weight = found if isinstance(found, LazyWeight) else StoredWeight(found)
            require_fit(name, weight, tensor)
            location = f"weight-{len(self._files)}"
            self._files[location] = _Content(tensor.nbytes, functools.partial(bytes_of, weight))
            stand_in = follow(proto, _core.field_steps(tensor))
            stand_in.ClearField("raw_data")
            stand_in.ClearField("external_data")
            stand_in.external_data.add(key="location", value=location)
        content = proto.SerializeToString()
        super().__init__(len(content), lambda: content)

    def name(self) -> str:
        return "draft"

    def open_data_file(self, location: str) -> ByteSource | None:
        return self._files.get(location)

    def __getstate__(self) -> NoReturn:
        raise TypeError("a model that is read from a draft cannot be pickled; save the draft")

"""Many tensors into arrays of their own, in one call to the library."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _core
from ._arrays import Array
from ._dtypes import BITS, PACKED, STRING
from ._memory import new_blocks

if TYPE_CHECKING:
    from ._message_types import TensorProto

DirectIo: TypeAlias = Literal["automatic", "never", "always"]


def load_arrays(
    tensors: Mapping[str, TensorProto],
    threads: int | None,
    direct_io: DirectIo,
    progress: Callable[[int, int], object] | None,
) -> dict[str, Array]:
    if direct_io not in _core.DirectIo.__members__:
        raise ValueError(f"direct_io must be 'automatic', 'never' or 'always', not {direct_io!r}")
    if threads is not None and not 0 <= operator.index(threads) < 1 << 32:
        raise ValueError(f"there cannot be {threads} threads")
    arrays = {name: each.numpy(True) for name, each in tensors.items() if each.data_type == STRING}
    numeric = {name: each for name, each in tensors.items() if name not in arrays}
    # This holds each shape against the data that is really there, before anything is allocated.
    shapes = {name: _core.locate(each)[0] for name, each in numeric.items()}

    blocks = dict(zip(numeric, new_blocks([each.nbytes for each in numeric.values()]), strict=True))
    _core.load(
        [(each, blocks[name]) for name, each in numeric.items()],
        threads or 0,
        _core.DirectIo[direct_io],
        progress,
    )

    packed = [name for name, each in numeric.items() if each.data_type in PACKED]
    spread = new_blocks([math.prod(shapes[name]) for name in packed])
    for name, block in zip(packed, spread, strict=True):
        _core.spread(blocks[name], BITS[numeric[name].data_type], block)
        blocks[name] = block
    for name, each in numeric.items():
        arrays[name] = blocks[name].view(each.dtype).reshape(shapes[name])
    return {name: arrays[name] for name in tensors}

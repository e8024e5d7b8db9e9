"""Filling `DTensor`s, so that no rank reads more than its share of the file."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeGuard

import torch

from ._parameters import Parameter
from ._torch_fill import Part, fill

if TYPE_CHECKING:
    from torch.distributed.tensor import DTensor

_WAITING_BYTES = 128 << 20


def is_sharded(tensor: torch.Tensor) -> TypeGuard[DTensor]:
    """Importing the class takes a second, and no tensor is one before that."""
    module = sys.modules.get("torch.distributed.tensor")
    return module is not None and isinstance(tensor, module.DTensor)


@torch.no_grad()
def fill_shards(pairs: Iterable[tuple[Parameter, DTensor]]) -> None:
    """Every rank must give the same pairs, in the same order."""
    parts: list[Part] = []
    waiting: list[tuple[DTensor, DTensor]] = []
    for parameter, target in pairs:
        if any(each.is_partial() for each in target.placements):
            raise ValueError(f"{parameter!r} cannot fill a DTensor of partial sums")
        if target.device_mesh.get_coordinate() is None:
            continue
        share = _sharded_as_stored(parameter, target)
        parts += _local_parts(parameter, share)
        if share is not target:
            waiting.append((share, target))
        # The sizes are the same on every rank, so all exchange at the same points.
        if sum(each.nbytes // each.device_mesh.size() for each, _ in waiting) >= _WAITING_BYTES:
            _read_and_exchange(parts, waiting)
            parts, waiting = [], []
    _read_and_exchange(parts, waiting)


def _sharded_axes(tensor: DTensor) -> set[int]:
    """Each kind of shard has a `dim`, but they have no class in common."""
    shards: list[Any] = [each for each in tensor.placements if not each.is_replicate()]
    return {each.dim % tensor.ndim for each in shards}


def _sharded_as_stored(parameter: Parameter, target: DTensor) -> DTensor:
    """The target, or else a new one whose shards each lie together in the file.

    A shard along any other axis has a few bytes in every page, and would cost the whole tensor.
    """
    from torch.distributed import tensor as distributed

    first = parameter.permutation.index(0) if parameter.permutation else 0
    if _sharded_axes(target) <= {first}:
        return target
    placements = [
        each if each.is_replicate() else distributed.Shard(first) for each in target.placements
    ]
    return distributed.empty(
        target.shape, dtype=target.dtype, device_mesh=target.device_mesh, placements=placements
    )


def _local_parts(parameter: Parameter, share: DTensor) -> Iterator[Part]:
    """It is sharded along one axis at most. Its indices there may be several runs."""
    from torch.distributed.tensor import distribute_tensor

    whole = Part.whole(parameter, share.to_local())
    axis = next(iter(_sharded_axes(share)), None)
    if axis is None:
        yield whole
        return
    shape = [length if at == axis else 1 for at, length in enumerate(share.shape)]
    indices = torch.arange(shape[axis], device="cpu").view(shape)
    mine = distribute_tensor(indices, share.device_mesh, share.placements, src_data_rank=None)
    numbered = enumerate(mine.to_local().flatten().tolist())
    for _, group in itertools.groupby(numbered, lambda pair: pair[1] - pair[0]):
        run = list(group)
        place, begin = run[0]
        box = [*whole.box[:axis], (begin, begin + len(run)), *whole.box[axis + 1 :]]
        yield Part(parameter, box, whole.out.narrow(axis, place, len(run)))


def _read_and_exchange(parts: list[Part], waiting: list[tuple[DTensor, DTensor]]) -> None:
    fill(parts)
    for share, target in waiting:
        from torch.distributed.tensor import distribute_tensor

        mesh, placements = target.device_mesh, target.placements
        wanted = distribute_tensor(share.full_tensor(), mesh, placements, src_data_rank=None)
        target.to_local().copy_(wanted.to_local())

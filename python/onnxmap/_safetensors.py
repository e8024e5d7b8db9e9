"""Safetensors files, as models that hold only weights."""

import os

from . import _core
from ._message import Message
from ._messages import ModelProto
from ._opening import Origin, StrPath, _anchored, _is_url, opened


def _open_weights(path: StrPath, or_a_model: bool, options: _core.Options) -> ModelProto:
    # A pickle holds the description, whose tensors are external data in that folder.
    origin = Origin(ModelProto, None, {"base_folder": os.path.dirname(_anchored(path))})
    return _core.open_weights(path, or_a_model, options, origin)


def open_safetensors(path: StrPath, *, map: bool = True, by_ranges: bool = False) -> ModelProto:
    """A model without nodes, whose `weights` are the file's tensors. None of them is copied.

    The file's `__metadata__` becomes `metadata_props`. The options are those of `open`.
    """
    return _open_weights(path, False, _core.options(map=map, by_ranges=by_ranges))


def opened_weights(model: Message | StrPath) -> Message:
    """As `opened`, but a path may also name a safetensors file."""
    if not isinstance(model, str | os.PathLike) or _is_url(model):
        return opened(model)
    return _open_weights(model, True, _core.options(release_pages=True))

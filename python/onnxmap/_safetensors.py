"""Safetensors files, as models that hold only weights."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._message import Message
from ._messages import ModelProto
from ._opening import AnyWeights, Openable, OpenOptions, Safetensors, Whole, open_kind, opened

if TYPE_CHECKING:
    from typing_extensions import Unpack


def open_safetensors(source: Openable, **options: Unpack[OpenOptions]) -> ModelProto:
    """A model without nodes, whose `weights` are the file's tensors. None of them is copied.

    The file's `__metadata__` becomes `metadata_props`. It takes what `open` takes, and also the
    plain `.index.json` of a sharded checkpoint, or its folder.
    """
    model: ModelProto = open_kind(Safetensors, source, options)
    return model


def opened_weights(model: Message | Whole, options: OpenOptions) -> Any:
    """As `opened`, but it takes a safetensors file too."""
    if isinstance(model, Mapping):
        raise TypeError("expected a model or a file; to give arrays, assign to edit(model).weights")
    return opened(model, options, AnyWeights)

"""The options of every call that writes a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypedDict

from . import _core
from ._messages import ModelProto
from ._opening import OpenOptions, StrPath, Whole
from ._safetensors import opened_weights
from ._sizes import Size, size_in_bytes, whole_number

Progress: TypeAlias = Callable[[int, int], object]


class WritingOptions(TypedDict, total=False):
    """`repack` says what each does."""

    external: StrPath | None
    inline: bool
    skeleton: bool
    without_weights: bool
    max_data_size: Size | None
    align: int | None
    deduplicate: bool
    weights: ModelProto | Whole | None
    skip_unmatched: bool
    dims: Mapping[str, int] | None
    relocate: Mapping[str, str] | None
    metadata: Mapping[str, str] | None
    force: bool
    overwrite: bool
    progress: Progress | None


class OpenAndWritingOptions(OpenOptions, WritingOptions, total=False):
    """For a call that opens a model, and writes another."""


def split(options: OpenAndWritingOptions) -> tuple[OpenOptions, WritingOptions]:
    writing: Any = dict(options)
    opening: Any = {
        name: writing.pop(name) for name in options if name in OpenOptions.__optional_keys__
    }
    return opening, writing


def texts_by_name(option: str, given: Mapping[str, str] | None) -> dict[str, str]:
    entries = dict((given or {}).items())
    if not all(isinstance(text, str) for entry in entries.items() for text in entry):
        raise TypeError(f"the keys and values of {option} must be str")
    return entries


def _layout(options: WritingOptions) -> _core.DataLayout:
    asked = [name for name in ("inline", "skeleton", "without_weights") if options.get(name)]
    if options.get("external") is not None:
        asked.append("external")
    if len(asked) > 1:
        raise ValueError("give only one of external, inline, skeleton and without_weights")
    return _core.DataLayout[asked[0] if asked else "keep"]


def _data_file(given: StrPath | None) -> StrPath:
    if given is not None and not isinstance(given, str | bytes | os.PathLike):
        raise TypeError(f"external takes the name of a data file, not {given!r}")
    return given or ""


def _dims(given: Mapping[str, int] | None) -> dict[str, int]:
    dims = {name: whole_number("dims", size) for name, size in (given or {}).items()}
    if not all(isinstance(name, str) and abs(size) < 1 << 63 for name, size in dims.items()):
        raise ValueError("dims must give, for each name, a size that fits int64")
    return dims


def settings_from(options: WritingOptions) -> _core.WritingOptions:
    if unknown := options.keys() - WritingOptions.__optional_keys__:
        raise TypeError(f"no such option: {', '.join(sorted(unknown))}")
    align, weights = options.get("align"), options.get("weights")
    return _core.writing_options(
        layout=_layout(options),
        data_file=_data_file(options.get("external")),
        align=None if align is None else whole_number("align", align),
        metadata=list(texts_by_name("metadata", options.get("metadata")).items()),
        force=options.get("force", False),
        overwrite=options.get("overwrite", False),
        progress=options.get("progress"),
        max_data_size=size_in_bytes("max_data_size", options.get("max_data_size")),
        deduplicate=options.get("deduplicate", False),
        weights=None if weights is None else opened_weights(weights, {}),
        dims=_dims(options.get("dims")),
        relocate=texts_by_name("relocate", options.get("relocate")),
        skip_unmatched=options.get("skip_unmatched", False),
    )

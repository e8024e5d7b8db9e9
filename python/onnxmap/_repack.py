"""A model, or a part of one, written anew."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _core
from ._draft import Draft, with_inferred_types
from ._errors import make_error
from ._messages import ModelProto
from ._opening import Fingerprint, OpenOptions, StrPath, Whole, open, opened, refuse_options
from ._writing import OpenAndWritingOptions, settings_from, split, texts_by_name

if TYPE_CHECKING:
    from typing_extensions import Unpack


def repack(
    model: ModelProto | Whole, output: StrPath, **options: Unpack[OpenAndWritingOptions]
) -> None:
    """Writes the model to `output`, which may be its own file.

    Whatever stops it, `output` is then the old model or the new one, whole.

    Args:
        external: Moves large tensors into the data file of this name, beside `output`.
        inline: Keeps all data in `output`, with every payload aligned.
        skeleton: Writes the structure alone, pointing at the data where it is.
        without_weights: Writes the structure alone, pointing nowhere.
        max_data_size: Spreads large tensors over numbered data files of this size, such as "2GB".
        align: A power of two: by default 4096 for `external`, and 64 for `inline`.
        deduplicate: Stores equal tensors once.
        weights: A safetensors checkpoint or a model, whose parameters replace those of their names.
            It raises if one finds no place, or if a weight that was left out is still missing.
        skip_unmatched: Swaps in those of `weights` that match, and only warns of the rest.
        dims: Sizes for symbolic dimensions.
        relocate: New locations, by the old ones, of data files that have been renamed.
        metadata: Entries that replace, or are added to, `metadata_props`.
        force: Writes a model file of 2 GiB or more, which other readers cannot open.
        overwrite: Replaces a file even if it is not the output's own, or another model needs it.
        progress: Called now and then with the bytes done and their total. It may raise to stop.
        options: Also those of `open`, for `model` alone.
    """
    opening, writing = split(options)
    if isinstance(model, Draft):
        refuse_options(opening)
        return model.save(output, **writing)
    settings = settings_from(writing)
    return _core.repack(opened(model, opening), output, settings)


def _opened_or_edited(model: ModelProto | Whole, options: OpenOptions) -> Any:
    if not isinstance(model, Draft):
        return opened(model, options)
    refuse_options(options)
    return model._as_edited()


def _names(option: str, given: str | Iterable[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{option} must be a name, or a list of names")
    return names


def cut(
    model: ModelProto | Whole,
    output: StrPath,
    inputs: str | Iterable[str] = (),
    outputs: str | Iterable[str] = (),
    *,
    types: Mapping[str, str] | None = None,
    **options: Unpack[OpenAndWritingOptions],
) -> None:
    """Writes the part of the main graph between some values. The other options are `repack`'s.

    Args:
        inputs: By default, those of the model's inputs that the part needs.
        outputs: By default, the model's outputs.
        types: Text such as "FLOAT[batch, 384]", in place of what the model states. A type that is
            still missing is inferred, if `onnx` is installed.
    """
    ends = _names("inputs", inputs), _names("outputs", outputs)
    opening, writing = split(options)
    settings = settings_from(writing)
    given = texts_by_name("types", types)
    infer = with_inferred_types if importlib.util.find_spec("onnx") else None
    _core.cut(_opened_or_edited(model, opening), output, *ends, given, settings, infer)


def _require_folder_option(runtime_version: str) -> None:
    if tuple(map(int, runtime_version.split(".")[:2])) < (1, 21):
        raise make_error(
            "unsupported",
            f"ONNX Runtime {runtime_version} would look for a skeleton's weights in the working "
            "folder; use 1.21 or later, or open a skeleton that repack saved by its path",
        )


@dataclass(frozen=True, slots=True)
class Skeleton:
    """A serialized model whose large tensors point into the files of another."""

    bytes: bytes
    folder: Path
    """What its locations are relative to."""
    _fingerprint: Fingerprint | None = field(default=None, init=False, compare=False)

    def session_options(self, options: Any = None, *, prepacking: bool | None = None) -> Any:
        """Sets up these, or new, `onnxruntime.SessionOptions` to use the weights where they lie.

        Raises if their files have changed since the skeleton was made, or if ONNX Runtime is older
        than 1.21.

        Args:
            prepacking: False keeps ONNX Runtime from copying weights into a layout that runs
                faster. By default, what `options` says stands.
        """
        onnxruntime = importlib.import_module("onnxruntime")
        _require_folder_option(onnxruntime.__version__)
        if self._fingerprint is not None:
            _core.require_fingerprint(_open_skeleton(self.bytes, self.folder), self._fingerprint)
        if options is None:
            options = onnxruntime.SessionOptions()
        folder_key = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(folder_key, str(self.folder))
        if prepacking is not None:
            options.add_session_config_entry(
                "session.disable_prepacking", "0" if prepacking else "1"
            )
        return options

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A pickle may meet copies of the files, which only their content can tell."""
        if self._fingerprint is not None and not all(mark[-1] for mark in self._fingerprint[1]):
            model = _open_skeleton(self.bytes, self.folder)
            whole = _core.fingerprint(model)
            _core.require_fingerprint(model, self._fingerprint)
            if len(whole[1]) == len(self._fingerprint[1]):  # Otherwise a file is missing.
                object.__setattr__(self, "_fingerprint", whole)
        return object.__reduce_ex__(self, protocol)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> None:
            if name != "_fingerprint":  # Which a pickle of release 1.0 leaves unset.
                raise AttributeError(f"'Skeleton' object has no attribute {name!r}")

    def __repr__(self) -> str:
        return f"<Skeleton: {len(self.bytes)} bytes, with data in {str(self.folder)!r}>"


def _open_skeleton(content: bytes, folder: Path) -> ModelProto:
    return open(content, base_folder=folder, verify=False, max_nesting=1000)


def make_skeleton(model: ModelProto | Whole, **options: Unpack[OpenOptions]) -> Skeleton:
    """The model without its weights, in memory. It and its data must lie in files.

    The options are those of `open`.
    """
    content, folder = _core.skeleton(_opened_or_edited(model, options))
    # Reading more would undo what a skeleton saves, so larger files must stay untouched.
    fingerprint = _core.fingerprint(_open_skeleton(content, folder), read_up_to=16 << 20)
    skeleton = Skeleton(content, folder)
    object.__setattr__(skeleton, "_fingerprint", fingerprint)
    return skeleton

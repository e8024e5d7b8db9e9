"""Changing a model with `onnx` and its tools, while the weights stay where they are."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

from . import _core
from ._draft_source import DraftSource
from ._draft_weights import DraftWeights
from ._errors import make_error
from ._extras import import_onnx
from ._left_out import LeftOut, OnnxMessage
from ._messages import ModelProto
from ._opening import Drafted, Openable, OpenOptions, StrPath, open, refuse_options
from ._writing import WritingOptions, settings_from

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _objection_of_inference(model: OnnxMessage | bytes) -> str | None:
    onnx = import_onnx()
    try:
        onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as objection:
        return _core.escape(" ".join(str(objection).split())[:500])
    return None


def with_inferred_types(model: bytes) -> bytes:
    """The same, if inference cannot work on it."""
    onnx = import_onnx()
    try:
        typed: bytes = onnx.shape_inference.infer_shapes(model, data_prop=True).SerializeToString()
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return model
    return typed


class Draft(Drafted):
    """A model that can be changed and saved. `edit` makes one."""

    def __init__(self, source: ModelProto | Draft) -> None:
        if isinstance(source, Draft):
            source._weights._settle()
            self._source = source._source
            self._left_out: LeftOut = source._left_out.copy()
        else:
            self._source = _core.copy(source)  # It outlives a `close`.
            self._left_out = LeftOut.of(self._source)
        self._weights: DraftWeights = DraftWeights(self._left_out)
        if isinstance(source, Draft):
            self._weights._in_doubt |= source._weights._in_doubt

    @property
    def proto(self) -> OnnxMessage:
        """An `onnx.ModelProto`, to change or to replace with what a tool returns.

        Each large tensor is external data, at a location that stands for its weight. So the weight
        follows the tensor, whatever that is named and wherever it is moved or copied to. Write it
        with `save`: `onnx.save` cannot reach those weights, and raises.
        """
        return self._left_out.proto

    @proto.setter
    def proto(self, proto: OnnxMessage) -> None:
        if not isinstance(proto, import_onnx().ModelProto):
            raise TypeError(f"expected an onnx.ModelProto, not {type(proto).__name__}")
        self._left_out.proto = proto

    @property
    def weights(self) -> DraftWeights:
        return self._weights

    def save(self, output: StrPath, **options: Unpack[WritingOptions]) -> None:
        """Writes the proto with its weights, as `repack` does and with the same options.

        With no layout, external data stays in its files if the output can reach them, and all else
        goes into the output.
        """
        settings = settings_from(options)
        _core.save_draft(self._as_edited(), output, settings)

    def _as_edited(self) -> _core.EditedDraft:
        self._weights._settle()
        structure = self._left_out.structure()
        supplies = self._left_out.supplies_for(structure)
        self._require_new_weights_fit()
        return structure, supplies, self._source

    def _as_source(self) -> DraftSource:
        self._weights._settle()
        return DraftSource(self._left_out)

    def _require_new_weights_fit(self) -> None:
        """Only inference can tell whether the nodes that read them still give the stated types."""
        names = list(self._weights._in_doubt)
        objection = _objection_of_inference(self.proto) if names else None
        if objection is None or _objection_of_inference(_core.draft(self._source, "")[0]):
            return
        some = ", ".join(map(repr, names[:8])) + (" and more" if len(names) > 8 else "")
        raise make_error(
            "type_mismatch",
            f"the type or shape of {some} contradicts the graph ({objection}); give a weight "
            "that fits, or change the graph's nodes and the types that it states",
        )

    def __repr__(self) -> str:
        return f"<Draft of {_core.origin(self._source).describe()}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a draft cannot be pickled or copied; save it, or edit the model again")


def edit(model: ModelProto | Openable, **options: Unpack[OpenOptions]) -> Draft:
    """A draft of an open model, of another draft, or of what `open` takes with these options.

    It needs the `onnx` package. It reads no weight, and goes on reading from the files that it
    opened, whatever becomes of their paths.
    """
    if isinstance(model, import_onnx().ModelProto):
        model = model.SerializeToString()
    if not isinstance(model, ModelProto | Draft):
        options.setdefault("release_pages", True)
        return Draft(open(model, **options))
    refuse_options(options)
    return Draft(model)


def infer_shapes(
    model: ModelProto | Openable,
    *,
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
    **options: Unpack[OpenOptions],
) -> Draft:
    """A draft of the model after `onnx.shape_inference.infer_shapes`.

    The named options are that call's, and the rest are those of `edit`.
    """
    draft = edit(model, **options)
    infer = import_onnx().shape_inference.infer_shapes
    draft.proto = infer(draft.proto, check_type, strict_mode, data_prop)
    return draft

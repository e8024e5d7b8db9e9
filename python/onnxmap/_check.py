"""ONNX's structural rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _core
from ._extras import import_onnx
from ._message import Message
from ._opening import OpenOptions, Whole, opened
from ._writing import Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, slots=True)
class Finding:
    severity: Literal["error", "warning"]
    """A warning is suspect, or a trouble for some other reader, but the data can be read."""
    code: str
    """Which rule is broken, such as "undefined_input"."""
    field_path: str
    message: str
    """Text from the model is already escaped."""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.severity, self.field_path, self.message)))


def check(
    model: Message | Whole,
    *,
    data_files: bool = True,
    checksums: bool = False,
    max_findings: int = 100_000,
    finite: bool = False,
    progress: Progress | None = None,
    full: bool = False,
    **options: Unpack[OpenOptions],
) -> list[Finding]:
    """The structural faults. Without `full`, operators are not checked and no shape is inferred.

    Args:
        data_files: Holds external tensors against the real files, which are opened but not read.
        checksums: Also reads the data files, to verify their `checksum` entries.
        max_findings: How many of each severity to keep. One more finding then counts the rest.
        finite: Also reads all weights, and names each tensor that holds a NaN or an infinity.
        progress: Called during that with the bytes done and their total. It may raise to stop.
        full: Also runs `onnx`'s checker with its strict shape inference, on all but the weights.
        options: Those of `open`.
    """
    if checksums and not data_files:
        raise ValueError("checksums needs the data files")
    if finite and not data_files:
        raise ValueError("finite needs the data files")
    if max_findings < 0:
        raise ValueError("max_findings cannot be negative")
    root = opened(model, options)
    rows = _core.check(root, data_files, checksums, max_findings)
    if finite:
        rows += _core.check_finite(root, progress)
    findings = [Finding(*row) for row in rows]
    return findings + _objections_of_onnx(root) if full else findings


def _objections_of_onnx(model: Message) -> list[Finding]:
    """It stops at its first."""
    onnx = import_onnx()
    structure, _ = _core.draft(model, "")
    try:
        onnx.checker.check_model(structure, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as objection:
        return [
            Finding("error", "onnx_checker", "", _core.escape(" ".join(str(objection).split())))
        ]
    return []

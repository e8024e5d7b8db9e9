"""ONNX's structural rules."""

from typing import Literal, NamedTuple

from . import _core
from ._message import Message
from ._opening import StrPath, opened


class Finding(NamedTuple):
    severity: Literal["error", "warning"]
    """A warning is suspect, but ONNX's own checker lets it pass and the data can be read."""
    code: str
    """Which rule is broken, such as "undefined_input"."""
    field_path: str
    message: str
    """Text from the model is already escaped."""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.severity, self.field_path, self.message)))


def check(
    model: Message | StrPath, *, data_files: bool = True, checksums: bool = False
) -> list[Finding]:
    """Every structural fault. Operators are not checked, and no shape is inferred.

    Args:
        data_files: Holds external tensors against the real files, which are opened but not read.
        checksums: Also reads the data files, to verify their `checksum` entries.
    """
    if checksums and not data_files:
        raise ValueError("checksums needs the data files")
    return [Finding(*row) for row in _core.check(opened(model), data_files, checksums)]

"""The library's errors as exceptions."""

import errno
import re
from typing import Any

from . import _core


class Error(Exception):
    """Any failure that the library reports.

    Each is also the built-in exception that fits its code: `FileNotFoundError`, `PermissionError`,
    `OSError`, `MemoryError`, or else `ValueError`.
    """

    code: str
    """The kind of failure, such as "truncated"."""
    message: str
    """The file, the reason and the place, in one line. Text from the model is already escaped."""
    reason: str
    """The cause alone, with the cure where one is known."""
    file: str
    """Empty for a model in memory."""
    field_path: str
    """Such as "graph.node[3].attribute[0].t". Empty where no field is at fault."""
    offset: int | None
    """From the model's first byte."""

    def __str__(self) -> str:
        return Exception.__str__(self)  # OSError would spell it another way.

    def __reduce__(self) -> tuple[Any, ...]:
        place = (self.file, self.field_path, self.offset)
        return make_error, (self.code, self.message, self.reason, *place)


class InputError(Error, ValueError):
    pass


class NotFoundError(Error, FileNotFoundError):
    pass


class AccessError(Error, PermissionError):
    pass


class FileError(Error, OSError):
    pass


class OutOfMemoryError(Error, MemoryError):
    pass


_KINDS: dict[str, tuple[type[Error], int | None]] = {
    "not_found": (NotFoundError, errno.ENOENT),
    "permission_denied": (AccessError, errno.EACCES),
    "not_a_regular_file": (FileError, None),
    "io_error": (FileError, None),
    "changed": (FileError, None),
    "out_of_memory": (OutOfMemoryError, None),
}


def make_error(
    code: str,
    message: str,
    reason: str | None = None,
    file: str = "",
    field_path: str = "",
    offset: int | None = None,
) -> Error:
    kind, number = _KINDS.get(code, (InputError, None))
    error = kind(message)
    error.code, error.message, error.reason = code, message, reason or message
    error.file, error.field_path, error.offset = file, field_path, offset
    if isinstance(error, OSError):
        error.errno, error.strerror, error.filename = number, error.reason, file or None
    return error


_CODES = {
    FileNotFoundError: "not_found",
    KeyError: "not_found",
    PermissionError: "permission_denied",
    MemoryError: "out_of_memory",
}


def fit_to_show(text: str) -> str:
    """Less the logins and queries of any URLs in it."""

    def clean(word: re.Match[str]) -> str:
        shown = _core.fit_to_show(word[0].encode(errors="backslashreplace"))
        return shown.decode(errors="replace")

    return re.sub(r"""[^\s'"]+""", clean, text)


def as_cause(exception: BaseException) -> tuple[str, bytes]:
    """The code and reason of the error that stands for what a source or resolver raised."""
    if isinstance(exception, Error) and hasattr(exception, "code"):
        code, reason = exception.code, exception.reason
    else:
        code = next((_CODES[kind] for kind in _CODES if isinstance(exception, kind)), "io_error")
        reason = fit_to_show(f"{type(exception).__name__}: {exception}".removesuffix(": "))
    return code, reason.encode(errors="backslashreplace")

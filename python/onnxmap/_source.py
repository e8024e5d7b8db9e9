"""Models in storage of the caller's own."""

from __future__ import annotations

import abc
import operator
import sys
import traceback
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from . import _core
from ._errors import Error, as_cause, fit_to_show, make_error
from ._waiting import interruptibly

if TYPE_CHECKING:
    from typing_extensions import Buffer

_NO_DATA_FILE = "the source has no such data file; implement open_data_file, or give a base_folder"


class ByteSource(abc.ABC):
    """The bytes of one file, wherever they are: in an archive, behind a cipher, or on a server.

    Implement `size` and `read`, and give it to `onnxmap.open`. An exception from a method becomes
    the `__cause__` of an `onnxmap.Error`. No method may use the model that is reading from it.
    """

    @abc.abstractmethod
    def size(self) -> int:
        """Asked once, on opening."""

    @abc.abstractmethod
    def read(self, ranges: Sequence[tuple[int, int]]) -> Iterable[Buffer]:
        """Gives or yields the bytes of each (offset, length), in order.

        No range reaches past `size()`, or is longer than 16 MiB. Too few bytes make the call that
        needed them fail with "truncated".
        """

    def name(self) -> str:
        """What errors call it."""
        return ""

    def identity(self) -> str | bytes:
        """Any text that differs once the content does, such as an ETag.

        It is asked on opening, after each read, and after opening a data file. A difference fails
        that call with "changed".
        """
        return ""

    def is_thread_safe(self) -> bool:
        """Whether calls may overlap, and come from the library's own threads."""
        return False

    def is_distant(self) -> bool:
        """Whether a `read` takes long however little it asks for, and many ranges little longer.

        The library then spends bytes to save calls.
        """
        return False

    def will_read(self, offset: int, length: int) -> None:  # noqa: B027
        """Advice that this range is about to be read. It should not wait."""

    def open_data_file(self, location: str) -> ByteSource | None:
        """The data file that the model names, or None. The location is its own text, unchecked.

        It is not asked if the model was opened with a `resolver` or a `base_folder`.
        """
        return None

    def __getstate__(self) -> object:
        # By default a descriptor would pickle as its number, and mean another file elsewhere.
        raise TypeError(
            f"cannot pickle a {type(self).__name__}, or a model that is read from one: "
            "give the class a __reduce__ or a __getstate__ that says how to open it again"
        )


def error_for(cause: Exception, name: str) -> Error:
    name = fit_to_show(name)
    code, words = as_cause(cause)
    reason = cause.reason if isinstance(cause, Error) else _core.escape(words.decode())
    message = f"{_core.escape(name)}: {reason}" if name else reason
    return make_error(code, message, reason, name)


def _lasting(buffers: Iterable[Buffer]) -> Sequence[Buffer]:
    """A generator may fill one buffer again and again."""
    if isinstance(buffers, Sequence):
        return buffers
    return [each if isinstance(each, bytes) else memoryview(each).tobytes() for each in buffers]


class CheckedSource:
    """A source as the binding calls it. What cannot change is asked here, once."""

    def __init__(self, source: ByteSource) -> None:
        if not isinstance(source, ByteSource):
            raise TypeError(f"expected an onnxmap.ByteSource, not {type(source).__name__}")
        self._source = source
        self.name = str(source.name()).encode(errors="surrogateescape")
        try:
            size = source.size()
        except Exception as cause:
            raise error_for(cause, self.name.decode(errors="backslashreplace")) from cause
        self.size = operator.index(size)
        if not 0 <= self.size < 1 << 63:
            raise ValueError(f"a source cannot have a size of {self.size}")
        self.thread_safe = bool(source.is_thread_safe())
        self.distant = bool(source.is_distant())
        self.has_identity = self._overrides("identity")
        self.takes_advice = self._overrides("will_read")

    def _overrides(self, method: str) -> bool:
        function = getattr(getattr(self._source, method), "__func__", None)
        return function is not getattr(ByteSource, method)

    def read(self, ranges: Sequence[tuple[int, int]]) -> Iterable[Buffer]:
        if not _core.is_on_a_helper():
            return self._read(ranges)
        return interruptibly(lambda: _lasting(self._read(ranges)))

    def _read(self, ranges: Sequence[tuple[int, int]]) -> Iterable[Buffer]:
        buffers = self._source.read(ranges)
        if isinstance(buffers, bytes | bytearray | memoryview) or not isinstance(buffers, Iterable):
            kind = type(buffers).__name__
            raise TypeError(f"read must give one buffer for each range, as a list does, not {kind}")
        return buffers

    def identity(self) -> bytes:
        identity = interruptibly(self._source.identity)
        return identity if isinstance(identity, bytes) else ascii(identity).encode()

    def will_read(self, offset: int, length: int) -> None:
        try:
            self._source.will_read(offset, length)
        except Exception:  # Advice cannot fail, but a fault in it should not go unseen.
            print("Exception ignored in will_read:", traceback.format_exc(), file=sys.stderr)

    def open_data_file(self, location: str) -> CheckedSource:
        file = self._source.open_data_file(location)
        if file is None:
            raise make_error("not_found", _NO_DATA_FILE)
        return CheckedSource(file)

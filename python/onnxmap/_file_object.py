"""Models in file objects."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

from ._errors import fit_to_show, make_error
from ._source import ByteSource

NO_PICKLE = (
    "cannot pickle a model that is read from a file object: "
    "open it by its path, its URL, or its file system"
)


@runtime_checkable
class ReadableFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


@runtime_checkable
class SeekableFile(ReadableFile, Protocol):
    def seek(self, offset: int, whence: int = ..., /) -> object: ...
    def tell(self) -> int: ...


def read_range(file: SeekableFile, offset: int, length: int) -> bytes:
    """Shorter only at the end of the file."""
    # The cache of an fsspec file would read megabytes past each tensor's header.
    if fetch := getattr(getattr(file, "cache", None), "fetcher", None):
        return bytes(fetch(offset, offset + length))
    file.seek(offset)
    parts = []
    while length > 0 and (part := file.read(length)):
        parts.append(part)
        length -= len(part)
    return b"".join(parts)


def _name_of(file: object) -> str:
    name = getattr(file, "name", None)
    return fit_to_show(name) if isinstance(name, str) else ""


class Pipe:
    """A file that cannot seek. It is read from where it stands to its end."""

    def __init__(self, file: ReadableFile) -> None:
        self.read = file.read
        self.name = _name_of(file).encode(errors="surrogateescape")


def is_a_pipe(path: str) -> bool:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return False  # Opening it says why.
    return stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)


def is_plain(file: object) -> bool:
    """Whether its bytes are those under its descriptor."""
    return (
        type(getattr(file, "raw", None) if type(file) is io.BufferedReader else file) is io.FileIO
    )


def source_for(file: ReadableFile) -> FileObjectSource | Pipe:
    if isinstance(file, io.TextIOBase):
        raise TypeError("the file is open as text; open it with mode 'rb'")
    if isinstance(file, SeekableFile) and getattr(file, "seekable", lambda: True)():
        return FileObjectSource(file)
    return Pipe(file)


class FileObjectSource(ByteSource):
    """All of a file that stays the caller's. Its position is left as it was found."""

    def __init__(self, file: SeekableFile) -> None:
        self._file: Any = file
        self._process = os.getpid()
        self._is_plain = is_plain(file) and hasattr(os, "pread")

    def size(self) -> int:
        position = self._file.tell()
        self._file.seek(0, os.SEEK_END)
        size: int = self._file.tell()
        self._file.seek(position)
        return size

    def name(self) -> str:
        return _name_of(self._file)

    def identity(self) -> str:
        if not self._is_plain:
            return ""
        status = os.fstat(self._file.fileno())
        return f"{status.st_size} {status.st_mtime_ns}"

    def is_thread_safe(self) -> bool:
        return self._is_plain

    def read(self, ranges: Sequence[tuple[int, int]]) -> Iterator[bytes]:
        if self._is_plain:
            return (os.pread(self._file.fileno(), length, offset) for offset, length in ranges)
        if os.getpid() != self._process:
            # Both processes would move one position, and get each other's bytes.
            raise make_error("unsupported", "a forked process must open this file object again")
        position = self._file.tell()
        parts = [read_range(self._file, *each) for each in ranges]
        self._file.seek(position)
        return iter(parts)

    def __getstate__(self) -> object:
        raise TypeError(NO_PICKLE)

"""Models in fsspec's file systems, which bring object stores and hubs with their credentials."""

from __future__ import annotations

import contextlib
import functools
import os
import posixpath
import re
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from . import _core
from ._errors import as_cause, fit_to_show, make_error
from ._file_object import NO_PICKLE, read_range
from ._hub import is_pinned, patiently, pinned
from ._references import Secret
from ._source import error_for
from ._versions import age_in, has_version, identity_in, seconds_of
from ._waiting import all_at_once, interruptibly

# The options that say where a store is, and not who is asking.
_PUBLIC_OPTIONS = (
    *("anon", "endpoint", "endpoint_url", "client_kwargs", "region_name"),
    *("account_name", "project", "requester_pays", "version_aware", "host", "port"),
    *("target_protocol", "target_options"),
)


def _public(options: Mapping[str, Any]) -> dict[str, Any]:
    def cleaned(value: Any) -> Any:
        if isinstance(value, Mapping):
            return _public(value)
        return _core.without_secrets(value) if isinstance(value, str) else value

    public = {name: cleaned(options[name]) for name in _PUBLIC_OPTIONS if name in options}
    if isinstance(options.get("fo"), str):  # The archive of a chained URL.
        public["fo"] = _public_path(options["fo"])
    return public


def _has_protocol(filesystem: Any, name: str) -> bool:
    protocol = filesystem.protocol
    return name in ([protocol] if isinstance(protocol, str) else protocol)


def _store_of(filesystem: Any) -> Any:
    """What a cache stands before. It has the same paths."""
    caches = ("simplecache", "filecache", "blockcache")
    while any(_has_protocol(filesystem, name) for name in caches):
        filesystem = filesystem.fs
    return filesystem


def _is_the_hub(filesystem: Any) -> bool:
    return _has_protocol(_store_of(filesystem), "hf")


@contextlib.contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        with _keeping_secrets():
            yield
    except Exception as cause:
        raise error_for(cause, name) from cause


def _public_path(path: str) -> str:
    """The only query that is no secret is one that names a version."""
    if _core.is_url(path):
        return _core.without_secrets(path)
    plain, _, query = path.partition("?")
    is_secret = "=" in query and not re.fullmatch("(?i)(versionid|generation)=[^&]*", query)
    return plain if is_secret else path


@contextlib.contextmanager
def _keeping_secrets() -> Iterator[None]:
    """A file system's exceptions quote its requests, and a traceback shows their causes too."""
    try:
        yield
    except Exception as raised:
        shown = "".join(traceback.format_exception(type(raised), raised, None, limit=0))
        if fit_to_show(shown) == shown:
            raise
        code, reason = as_cause(raised)
        raise make_error(code, _core.escape(reason.decode())) from None


def find_file_system(url: str) -> tuple[Any, str]:
    """For a URL such as s3://bucket/m.onnx or zip://m.onnx::a.zip. It also gives the path there."""
    scheme = url.partition(":")[0]
    try:
        import fsspec
    except ImportError:
        raise make_error("unsupported", f"reading {scheme}:// needs the package fsspec") from None
    try:
        with _keeping_secrets():
            filesystem, path = fsspec.core.url_to_fs(url)
    except OSError as cause:  # An archive is opened at once.
        raise error_for(cause, url) from cause
    except ValueError as refusal:
        if "Port" not in str(refusal):  # It would quote the start of a password.
            raise
        raise make_error("invalid_argument", f"the {scheme}:// URL is malformed") from None
    return filesystem, path


def in_file_system(filesystem: Any, path: str) -> str | FileSystemSource:
    """A local file is given as its path, since links need the checks that a path gets."""
    if not hasattr(filesystem, "cat_ranges"):
        raise TypeError(f"expected an fsspec file system, not {type(filesystem).__name__}")
    path = str(filesystem._strip_protocol(path))
    if _has_protocol(_store_of(filesystem), "file"):
        return path
    return FileSystemSource(filesystem, _lasting_path(filesystem, path))


def _lasting_path(filesystem: Any, path: str) -> str:
    if not _is_the_hub(filesystem):
        return path
    with _opening(_public_path(path)):
        return pinned(_store_of(filesystem), path)


class FileSystemSource:
    """It pickles without the file system's credentials. Pickles name it."""

    def __init__(self, filesystem: Any, path: str) -> None:
        self._name = _public_path(path)
        self._kind = type(filesystem)
        options = filesystem.storage_options
        self._access = Secret(
            (path, filesystem.storage_args, options),
            (self._name, (), _public(options)),
            repr((self._kind, self._name, _public(options))),
        )
        self._opened = (os.getpid(), filesystem)

    def __getstate__(self) -> object:
        return self.__dict__ | {"_opened": (None, None)}

    @property
    def _path(self) -> str:
        path: str = self._access.value[0]
        return path

    @property
    def _filesystem(self) -> Any:
        """Connections do not survive a fork."""
        if self._opened[0] != os.getpid():
            _, arguments, options = self._access.value
            self._opened = (os.getpid(), self._kind(*arguments, **options))
        return self._opened[1]

    def info(self) -> Mapping[str, Any]:
        store = _store_of(self._filesystem)
        if not _is_the_hub(store):
            store.invalidate_cache(self._path)
            store.invalidate_cache(store._parent(self._path))  # Some answer from its listing.
        elif not is_pinned(store, self._path):
            store.invalidate_cache(self._path)
        info: Mapping[str, Any] = patiently(lambda: store.info(self._path))
        return info

    def _made_here_at(self, info: Mapping[str, Any]) -> float | None:
        """Only in memory does writing a file give it a new time of creation, by our own clock."""
        return (
            seconds_of(info.get("created")) if _has_protocol(self._filesystem, "memory") else None
        )

    def has_version(self, info: Mapping[str, Any]) -> bool:
        return has_version(info) or self._made_here_at(info) is not None

    def age(self, info: Mapping[str, Any]) -> float | None:
        made = self._made_here_at(info)
        return age_in(info) if made is None else time.time() - made

    def gives_ranges(self, info: Mapping[str, Any]) -> bool:
        if _has_protocol(self._filesystem, "zip"):  # Otherwise each seek reads from the start.
            return not info.get("compress_type") and sys.version_info >= (3, 12)
        # A web server may not, and it need not say so.
        size = int(info.get("size") or 0)
        if size < 2 or not _has_protocol(self._filesystem, "http"):
            return True
        with self._filesystem.open(self._path, "rb", cache_type="none", size=size) as file:
            try:
                return len(read_range(file, 1, 1)) == 1
            except ValueError:
                return False

    def _is_asynchronous(self) -> bool:
        if _store_of(self._filesystem) is not self._filesystem:
            return False  # Two threads would fill the cache's file at once.
        wrapped = getattr(self._filesystem, "fs", self._filesystem)
        return bool(self._filesystem.async_impl and getattr(wrapped, "async_impl", False))

    def name(self) -> str:
        return self._name

    def is_thread_safe(self) -> bool:
        return self._is_asynchronous() or _has_protocol(self._filesystem, "hf")

    def read(self, ranges: Sequence[tuple[int, int]]) -> Iterable[bytes]:
        if self._is_asynchronous():
            return self._read_together(ranges)
        if len(ranges) == 1 or not self.is_thread_safe():
            return self._read_in_turn(ranges)
        parts = all_at_once([functools.partial(self._read_in_turn, [each]) for each in ranges])
        return [part for (part,) in parts]

    def _read_together(self, ranges: Sequence[tuple[int, int]]) -> list[bytes]:
        starts = [offset for offset, _ in ranges]
        ends = [offset + length for offset, length in ranges]
        parts = self._filesystem.cat_ranges([self._path] * len(ranges), starts, ends)
        for part in parts:
            if isinstance(part, BaseException):
                raise part
        return list(parts)

    def _read_in_turn(self, ranges: Sequence[tuple[int, int]]) -> list[bytes]:
        with self._filesystem.open(self._path, "rb") as file:
            return [read_range(file, *each) for each in ranges]

    def download(self) -> Iterator[bytes]:
        """In one request, since each of several could get another version."""
        streams = _has_protocol(self._filesystem, "http")
        with self._filesystem.open(self._path, "rb", block_size=0 if streams else None) as file:
            if streams or not hasattr(file, "_fetch_range"):
                while piece := file.read(1 << 20):
                    yield piece
                return
        yield self._filesystem.cat_file(self._path)

    def open_data_file(self, location: str) -> FileSystemSource:
        below = _core.path_below_folder(location.encode(errors="surrogateescape"))
        if _core.is_url(self._path):
            below = quote(below)
        elif isinstance(below, bytes) or "?" in below:  # Stores read a version after a `?`.
            raise make_error("forbidden_location", "the location is not a plain name")
        path = posixpath.join(posixpath.dirname(self._name), below)
        return FileSystemSource(self._filesystem, path)


def reads_by_requests(file: Any) -> bool:
    """Whether it is a file of fsspec's own, which asks the store anew for each range."""
    return hasattr(file, "_fetch_range") and file.seekable() and file.size is not None


class OpenStoredFile(FileSystemSource):
    """Such a file, which stays the caller's."""

    def __init__(self, file: Any) -> None:
        self._name = _public_path(str(file.path))
        if _is_the_hub(file.fs):
            with _opening(self._name):
                file = file.fs.open(_lasting_path(file.fs, file.path), "rb")
        self._file = file
        self._process = os.getpid()

    def __getstate__(self) -> object:
        raise TypeError(NO_PICKLE)

    @property
    def _path(self) -> str:
        return str(self._file.path)

    @property
    def _filesystem(self) -> Any:
        return self._file.fs

    def info(self) -> Mapping[str, Any]:
        if os.getpid() != self._process:
            raise make_error("unsupported", "a forked process must open this file object again")
        own = {"type": "file", "size": self._file.size}
        if version := getattr(self._file, "version_id", None):  # It reads no other.
            return own | {"ETag": version}
        found = super().info()
        if found.get("size") not in (None, self._file.size):
            raise make_error("changed", "the file has changed since it was opened; open it again")
        return {**found, **own}

    def is_thread_safe(self) -> bool:
        return False

    def read(self, ranges: Sequence[tuple[int, int]]) -> Iterable[bytes]:
        return [self._file._fetch_range(offset, offset + length) for offset, length in ranges]

    def download(self) -> Iterator[bytes]:
        yield self._file._fetch_range(0, self._file.size)

    def open_data_file(self, location: str) -> FileSystemSource:
        raise make_error("not_found", "a file object has no data files; give a base_folder")


class CheckedStoredFile:
    """A file as the binding calls it. What it was on opening is asked here, once."""

    def __init__(self, file: FileSystemSource) -> None:
        self._file = file
        self.name = file.name().encode(errors="surrogateescape")
        with _opening(self.name.decode(errors="backslashreplace")):
            info = file.info()
            self.size = None if info.get("size") is None else int(info["size"])
            self.has_version = file.has_version(info)
            self.gives_ranges = self.has_version and file.gives_ranges(info)
        if info["type"] != "file":
            raise make_error("not_a_regular_file", f"{file.name()!r} is no file")
        self.age = file.age(info)
        self.first_identity = ascii(identity_in(info))
        self.thread_safe = self.distant = file.is_thread_safe()

    def identity(self) -> str:
        with _keeping_secrets():
            return ascii(identity_in(interruptibly(self._file.info)))

    def read(self, ranges: Sequence[tuple[int, int]]) -> Iterable[bytes]:
        with _keeping_secrets():
            return interruptibly(lambda: self._file.read(ranges))

    def download(self) -> Iterator[bytes]:
        pieces = self._file.download()
        with _keeping_secrets():
            while (piece := interruptibly(lambda: next(pieces, None))) is not None:
                yield piece

    def open_data_file(self, location: str) -> CheckedStoredFile:
        return interruptibly(lambda: CheckedStoredFile(self._file.open_data_file(location)))

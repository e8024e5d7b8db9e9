"""Opening a file, a buffer, a URL or a source, and opening it again in another process."""

from __future__ import annotations

import abc
import copy
import io
import mmap
import os
import re
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Any,
    NamedTuple,
    NoReturn,
    TypeAlias,
    TypedDict,
    TypeGuard,
    TypeVar,
)

from . import _core
from ._errors import Error, fit_to_show, make_error
from ._file_object import Pipe, ReadableFile, is_a_pipe, is_plain, source_for
from ._file_system import (
    CheckedStoredFile,
    FileSystemSource,
    OpenStoredFile,
    find_file_system,
    in_file_system,
    reads_by_requests,
)
from ._message import Message
from ._messages import ModelProto
from ._sizes import Size, size_in_bytes
from ._source import ByteSource, CheckedSource
from ._url import Url

if TYPE_CHECKING:
    from typing_extensions import Buffer, Unpack

StrPath: TypeAlias = str | os.PathLike[str]
Openable: TypeAlias = "StrPath | Buffer | ReadableFile | ByteSource | Drafted"
Source: TypeAlias = ByteSource | FileSystemSource | Url
Fingerprint: TypeAlias = tuple[bool, list[tuple[bytes, str, str, str, str]]]
Root = TypeVar("Root", bound=Message)

_SIZES = ("max_dense_bytes", "max_structure_bytes", "max_download_bytes", "max_stream")
_REOPENED: weakref.WeakValueDictionary[str | None, _core.Document] = weakref.WeakValueDictionary()
"""Lets separate pickles of one model share its mapping."""


class OpenOptions(TypedDict, total=False):
    verify: bool
    map: bool
    release_pages: bool
    threads: int
    base_folder: StrPath | None
    allowed_roots: Iterable[StrPath]
    strict_links: bool
    max_nesting: int | None
    max_mappings: int | None
    max_dense_bytes: Size | None
    by_ranges: bool
    max_structure_bytes: Size | None
    resolver: Callable[[str], Buffer | None] | None
    filesystem: Any
    headers: Mapping[str, str] | None
    timeout: float | None
    retries: int | None
    max_download_bytes: Size | None
    max_stream: Size | None
    max_expansion: int | None


class Drafted(abc.ABC):
    """A draft, as far as opening is concerned."""

    @abc.abstractmethod
    def _as_source(self) -> ByteSource:
        """The model as it is now, with a data file for each weight."""

    _source: ModelProto
    """What it is a draft of."""


Whole: TypeAlias = StrPath | Drafted
"""What a call on a whole model takes in place of an open one."""


class Safetensors:
    """In place of a message's class: the input is a safetensors file. Pickles name it."""

    KIND = "safetensors"


class AnyWeights(Safetensors):
    """The same, but it may be a model too."""

    KIND = "weights"


class Origin(NamedTuple):
    """What a pickle holds in place of the content. Its paths are all absolute.

    It cannot gain a field: pickle protocols 0 and 1 restore the stored tuple without defaults.
    """

    root: type[Message | Safetensors]
    place: str | Source | None
    options: OpenOptions

    @property
    def source(self) -> Source | None:
        return None if isinstance(self.place, str) else self.place

    @property
    def path(self) -> Path | None:
        return Path(self.place) if isinstance(self.place, str) else None

    @property
    def can_reopen(self) -> bool:
        return self.place is not None

    @property
    def has_data_files(self) -> bool:
        """Whether the options say where they are."""
        return any(self.options.get(name) is not None for name in ("base_folder", "resolver"))

    def describe(self) -> str:
        if self.source is not None:
            return repr(fit_to_show(self.source.name()) or type(self.source).__name__)
        return "in memory" if self.place is None else repr(str(self.path))

    def reopen(self, field_path: str, fingerprint: Fingerprint | None = None) -> Any:
        state = self._state_of_files(fingerprint)
        document = _REOPENED.get(state)
        if document is None:
            root = _checked(self._open_again(), fingerprint)
            document = _core.document(root)
            if fingerprint is not None and fingerprint[0]:  # Pickling it again need not read it.
                _core.notes(root)["root"] = _RootOnDisk(_core.origin(root), fingerprint)
            if state is not None:
                _REOPENED[state] = document
        return descend(_core.root(document), field_path)

    def _open_again(self) -> Any:
        assert self.place is not None
        try:
            return _open(self.root, self.place, self.options)
        except Error as refusal:
            if refusal.code != "permission_denied" or not isinstance(self.place, Url):
                raise
            cure = "; a pickle holds no headers or query, so open the URL in this process first"
            raise make_error(
                refusal.code, refusal.message + cure, refusal.reason + cure, refusal.file
            ) from None

    def _state_of_files(self, fingerprint: Fingerprint | None) -> str | None:
        """It stays equal for as long as opening them again would give the same. None if unknown."""
        if self.path is None or self.options.get("resolver") is not None:
            return None
        folder = Path(self.options.get("base_folder") or self.path.parent)
        locations = [mark[0] for mark in fingerprint[1] if mark[0]] if fingerprint else []
        try:
            found = [
                each.stat()
                for each in (self.path, *(folder / os.fsdecode(each) for each in locations))
            ]
        except (OSError, ValueError):
            return None
        stamps = [
            (each.st_dev, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns)
            for each in found
        ]
        return repr((self, fingerprint, stamps))

    def parse(
        self, message: type[Root], content: bytes, fingerprint: Fingerprint | None = None
    ) -> Root:
        return _checked(open_as(message, content, **self.options), fingerprint)

    def deep_copy(self, message: Root) -> Root:
        may_change = _core.notes(message).get("in_a_writable_buffer", False)
        if self.can_reopen or (self.has_data_files and not may_change):
            return _core.copy(message)
        origin = copy.deepcopy(self) if self.root is Safetensors else self
        return origin.parse(type(message), message.SerializeToString(), self._files_of(message))

    def _files_of(self, message: Message) -> Fingerprint | None:
        """For a message that is copied as its bytes."""
        if not self.has_data_files or not _core.exists(message):
            return None
        notes = _core.notes(message)
        known = {} if notes.get("in_a_writable_buffer") else notes.setdefault("fingerprints", {})
        if (place := message.field_path()) not in known:
            known[place] = _core.fingerprint(message)
        fingerprint: Fingerprint = known[place]
        return fingerprint

    def reduce(self, message: Message) -> tuple[Any, ...]:
        """How a message of this origin pickles."""
        if not self.can_reopen or not _core.exists(message):
            without_source = self if self.source is None else self._replace(place=None)
            return without_source.parse, (
                type(message),
                message.SerializeToString(),
                self._files_of(message),
            )
        notes = _core.notes(message)
        if "root" not in notes:
            if self.source is not None:
                self.source.__reduce_ex__(4)  # If it refuses, then before anything is read.
            notes["root"] = _RootOnDisk(
                self, _core.fingerprint(_core.root(_core.document(message)))
            )
        return descend, (notes["root"], message.field_path())


class _RootOnDisk(NamedTuple):
    """Unpickles as the opened file. All its messages in one pickle share it, and so one mapping."""

    origin: Origin
    fingerprint: Fingerprint

    def __reduce__(self) -> tuple[Any, ...]:
        return self.origin.reopen, ("", self.fingerprint)


def _checked(root: Root, fingerprint: Fingerprint | None) -> Root:
    """Pickles of release 1.0 have no fingerprint."""
    if fingerprint is not None:
        _core.require_fingerprint(root, fingerprint)
    return root


def descend(root: Message, field_path: str) -> Any:
    """Pickles name it."""
    return _core.message_at(root, field_path)


def _anchored(path: StrPath) -> str:
    """Absolute, but with links and `..` left alone, since data files are sought beside it."""
    text = os.fsdecode(path)
    if "\0" in text:
        raise ValueError("a path cannot hold a null character")
    return text if os.path.isabs(text) else os.path.join(os.getcwd(), text)


def _require_known(options: OpenOptions) -> None:
    if unknown := options.keys() - OpenOptions.__optional_keys__:
        raise TypeError(f"no such option: {', '.join(sorted(unknown))}")


def refuse_options(options: OpenOptions) -> None:
    """For a call that was given an open model."""
    _require_known(options)
    if options:
        raise TypeError("the options are for opening, and this model is open already")


def _anchor_folders(options: OpenOptions) -> None:
    if (folder := options.get("base_folder")) is not None:
        if _is_url(text := os.fsdecode(folder).lstrip()) or re.match("(?i)https?:/", text):
            raise ValueError("base_folder must be a local folder, not a URL")
        options["base_folder"] = _anchored(folder)
    if (roots := options.get("allowed_roots")) is not None:
        if isinstance(roots, str | os.PathLike):
            raise TypeError("allowed_roots is a list of folders, not one folder")
        options["allowed_roots"] = [_anchored(root) for root in roots]


class _Settings(NamedTuple):
    """The options as the binding takes them."""

    options: _core.Options = _core.options()
    max_download_bytes: int | None = None
    max_stream: int | None = None
    max_expansion: int | None = None


def _settings_for(options: OpenOptions) -> _Settings:
    _require_known(options)
    _anchor_folders(options)
    settings = dict[str, Any](options)
    resolver = settings.pop("resolver", None)
    if resolver is not None and not callable(resolver):
        raise TypeError(f"the option resolver must be callable, not {type(resolver).__name__}")
    for name in _SIZES:
        if isinstance(settings.get(name), str):
            settings[name] = size_in_bytes(name, settings[name])
    limits = {name: settings.pop(name, None) for name in _Settings._fields[1:]}
    for name, most in limits.items():
        if most is not None and not (isinstance(most, int) and 0 <= most < 1 << 64):
            raise TypeError(f"the option {name} cannot be {most!r}")
    try:
        return _Settings(_core.options(**settings), **limits)
    except TypeError:
        # The binding's own message lists its signature, and does not say which one is wrong.
        name, value = next(item for item in settings.items() if not _is_accepted(*item))
        raise TypeError(f"the option {name} cannot be {fit_to_show(repr(value))}") from None


def _is_accepted(name: str, value: Any) -> bool:
    try:
        _core.options(**{name: value})
    except TypeError:
        return False
    return True


def _is_url(source: object) -> bool:
    """fsspec's caches may come first, as in simplecache::s3://bucket/model.onnx."""
    if not isinstance(source, str) or "://" not in source:
        return False
    return _core.is_url(ascii(re.sub("^([a-z]+::)+", "", source))[1:])


def _place_of(source: Openable, options: OpenOptions) -> StrPath | Buffer | Source | Pipe:
    """Takes the options that are not the library's, which may hold secrets, out of `options`."""
    filesystem = options.pop("filesystem", None)
    asking = (
        options.pop("headers", None),
        options.pop("timeout", None),
        options.pop("retries", None),
    )
    if filesystem is None and isinstance(source, str) and _is_url(source):
        if _core.is_http(source.partition(":")[0]):
            return Url(source, *asking)
        filesystem, source = find_file_system(source)
    if asking != (None, None, None):
        raise TypeError("headers, timeout and retries are only for an http or https URL")
    if filesystem is not None:
        if not isinstance(source, str | os.PathLike):
            raise TypeError("with a filesystem, the source must be a path in it")
        return in_file_system(filesystem, os.fspath(source))
    if isinstance(source, str | bytes | Path | mmap.mmap):
        return source
    if isinstance(source, Drafted):
        options.setdefault("max_nesting", 1000)
        return source._as_source()
    if hasattr(source, "SerializeToString"):
        raise TypeError(
            f"this {type(source).__name__} is a parsed message; "
            "give its file's path, or onnxmap.open(message.SerializeToString())"
        )
    if isinstance(source, io.BytesIO):
        return source.getvalue()  # It shares the bytes, and leaves the object free to be closed.
    if reads_by_requests(source):
        return OpenStoredFile(source)
    if isinstance(source, ByteSource | os.PathLike) or not isinstance(source, ReadableFile):
        return source
    return source_for(source)


def is_a_file_object(source: object) -> TypeGuard[Any]:
    return isinstance(source, ReadableFile) and not isinstance(source, ByteSource | mmap.mmap)


def seeks_quickly(file: Any) -> bool:
    """One that decompresses or decrypts may start again at each seek."""
    is_direct = isinstance(file, io.BytesIO) or is_plain(file) or reads_by_requests(file)
    return is_direct and bool(file.seekable())


def open_as(message: type[Root], source: Openable, **options: Unpack[OpenOptions]) -> Root:
    """Opens a file of another message, such as the `TensorProto` in a `.pb` file. See `open`."""
    if not (isinstance(message, type) and issubclass(message, Message)):
        raise TypeError("open_as takes a class such as onnxmap.TensorProto, and then the source")
    root: Root = open_kind(message, source, options)
    return root


def open_kind(kind: type[Message | Safetensors], source: Openable, options: OpenOptions) -> Any:
    root = _open(kind, _place_of(source, options), options)
    if isinstance(source, Drafted):
        _core.note_made_from(root, source._source)
    return root


def open_off_disk(source: Openable, options: OpenOptions) -> ModelProto:
    """A compressed buffer or `ByteSource` may have been decrypted, so it is expanded in memory."""
    place = _place_of(source, options)
    is_stored = isinstance(place, str | os.PathLike | Url | FileSystemSource)
    model: ModelProto = _open(ModelProto, place, options, expands_in_memory=not is_stored)
    return model


class _OneFile:
    """A resolver that gives one buffer for any location. Pickles name it."""

    def __init__(self, content: Buffer) -> None:
        self._content = content

    def __call__(self, _location: str) -> Buffer:
        return self._content

    def __reduce__(self) -> tuple[Any, ...]:
        return _OneFile, (bytes(memoryview(self._content)),)


class _Spent(ByteSource):
    """Where a safetensors file came from that was read as a stream. Its model is a description
    without the data, so it must not pickle as its bytes."""

    def __init__(self, name: bytes) -> None:
        self._name = os.fsdecode(name)

    def name(self) -> str:
        return self._name

    def size(self) -> int:
        return 0

    def read(self, ranges: Sequence[tuple[int, int]]) -> list[Buffer]:
        return []

    def __getstate__(self) -> NoReturn:
        raise TypeError("safetensors from a pipe or a compressed buffer cannot be pickled")


def _open(
    message: type[Message | Safetensors],
    source: StrPath | Buffer | Source | Pipe,
    options: OpenOptions,
    expands_in_memory: bool = False,
) -> Any:
    name = (
        message.KIND
        if issubclass(message, Safetensors)
        else message.DESCRIPTOR.full_name.removeprefix("onnx.")
    )
    settings = _settings_for(options) if options else _Settings()
    resolver, most_downloaded = options.get("resolver"), settings.max_download_bytes

    def opening(place: str | Source | None) -> _core.Opening:
        made = _core.Opening(name, settings.options, resolver, Origin(message, place, options))
        made.limit_streams(settings.max_stream, settings.max_expansion)
        if expands_in_memory:
            made.expand_in_memory()
        return made

    if isinstance(source, str | os.PathLike):
        path = _anchored(source)
        if not is_a_pipe(path):
            return opening(path).path(source)
        # Python reads it, so that Ctrl-C ends the wait for its writer.
        folder = options.get("base_folder") or os.path.dirname(path)
        with io.FileIO(os.fspath(source)) as file:
            return _open(message, Pipe(file), {**options, "base_folder": folder})
    if isinstance(source, Pipe):
        return opening(_Spent(source.name) if message is Safetensors else None).pipe(
            source.read, source.name
        )
    if isinstance(source, ByteSource):
        return opening(source).source(CheckedSource(source))
    if isinstance(source, FileSystemSource):
        return opening(source).stored_file(CheckedStoredFile(source), most_downloaded)
    if isinstance(source, Url):
        return opening(source).url(*source.request(), most_downloaded)
    if message is Safetensors and _core.is_compressed(source):
        return opening(_Spent(b"")).buffer(source)
    if message is Safetensors:  # It pickles as a description, whose data file is the buffer.
        options = {**options, "resolver": _OneFile(source)}
    root = opening(None).buffer(source)
    if not memoryview(source).readonly:
        _core.notes(root)["in_a_writable_buffer"] = True
    return root


def open(source: Openable, **options: Unpack[OpenOptions]) -> ModelProto:
    """Maps a model's file, or reads it in place from `bytes` or any other contiguous buffer.

    A URL, a seekable file object or a `ByteSource` is read by ranges: the structure now, and each
    large payload when it is needed. So is a pipe or a compressed file, once all of it has been read
    into an unnamed temporary file. A size may be text with a unit, such as "2GB".

    Args:
        verify: False skips the check of the encoding. Damage then reads as absence.
        map: False reads private copies of the files, which nothing can truncate under you.
            It does nothing for what is read by ranges.
        by_ranges: Maps nothing, and reads the files as a `ByteSource` is read.
        release_pages: Gives back the pages that opening and whole passes leave behind them.
        threads: The default for its loads and statistics. Zero chooses, and one starts none.
        base_folder: Where data files are. By default, beside the model.
        allowed_roots: More folders that a data file's location may lead into.
        strict_links: Refuses data files behind any symbolic or hard link.
        resolver: Gives the whole data file at a location as a buffer, in place of the file system.
        max_nesting: Levels of messages: 100 by default, and at most 1000.
        max_mappings: Data files mapped at once by the process.
        max_dense_bytes: The size of a sparse tensor's dense form: 4 GiB by default.
        max_structure_bytes: What is held of a model that is read by ranges: 1 GiB by default.
        filesystem: An fsspec file system, in which `source` is a path.
        headers: For the server of a URL, and never for another that it redirects to.
        timeout: The seconds without headway after which a request has stalled: 10 by default.
        retries: How often a request that failed is repeated: 4 by default.
        max_download_bytes: What is downloaded of remote files that have no version or no ranges:
            16 GiB by default.
        max_stream: The length of a pipe or a compressed file, once expanded: 1 TiB by default.
        max_expansion: How many times over that may expand: 200 by default, and 0 for any.
    """
    return open_as(ModelProto, source, **options)


def opened(
    model: Message | Openable, options: OpenOptions, kind: type[Message | Safetensors] = ModelProto
) -> Any:
    """For a call that reads a whole model once: opens it, unless the caller has."""
    if not isinstance(model, Message):
        return open_kind(kind, model, {"release_pages": True, **options})
    refuse_options(options)
    return model

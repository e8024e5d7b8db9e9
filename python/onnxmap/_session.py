"""An ONNX Runtime session that reads its weights where they lie."""

from __future__ import annotations

import contextlib
import functools
import importlib
import io
import shutil
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._errors import make_error
from ._extras import import_extra
from ._inspect import find_nodes
from ._memory import new_blocks
from ._messages import ModelProto, TensorProto
from ._opening import (
    Openable,
    OpenOptions,
    is_a_file_object,
    open_off_disk,
    refuse_options,
    seeks_quickly,
)

if TYPE_CHECKING:
    from typing_extensions import Buffer, Unpack

_EMPTY_MODEL = b"\x08\x08\x3a\x00\x42\x02\x10\x0d"
_WITHOUT_DEVICES = {"CPUExecutionProvider", "AzureExecutionProvider"}


def _runtime() -> Any:
    runtime = import_extra("onnxruntime", "onnxruntime")
    if not hasattr(runtime.SessionOptions, "add_external_initializers_from_files_in_memory"):
        raise make_error(
            "unsupported",
            f"ONNX Runtime {runtime.__version__} cannot take data files from memory; use 1.24 or "
            "later",
        )
    return runtime


def _copy_of(options: Any) -> Any:
    """Options cannot be copied or listed, but a session gives a copy of its own.

    That lacks providers and custom operators.
    """
    binding = importlib.import_module("onnxruntime.capi._pybind_state")
    profiles, options.enable_profiling = options.enable_profiling, False
    try:
        copy = binding.InferenceSession(options, _EMPTY_MODEL, False, False).session_options
    finally:
        options.enable_profiling = profiles
    copy.enable_profiling = profiles
    return copy


def _entry(options: Any, key: str) -> str | None:
    try:
        return str(options.get_session_config_entry(key))
    except RuntimeError:
        return None


def _set_entry(options: Any, key: str, value: str) -> None:
    if _entry(options, key) != value:  # Setting it again would log a warning.
        options.add_session_config_entry(key, value)


class _WatchedResolver:
    def __init__(self, resolver: Callable[[str], Buffer | None]) -> None:
        self._resolver = resolver
        self.gave_only_read_only = True

    def __call__(self, location: str) -> Buffer | None:
        if (content := self._resolver(location)) is not None:
            self.gave_only_read_only &= memoryview(content).readonly
        return content


class _Weights:
    """A model as ONNX Runtime is given it: its structure, and a buffer for each large weight."""

    def __init__(self, model: ModelProto, save_memory: bool, makes_inputs: bool) -> None:
        self.structure, weights = _core.session_model(
            model, uuid.uuid4().hex, save_memory, makes_inputs
        )
        shared = {name: _core.shared_bytes(tensor) for tensor, name, _ in weights}
        unread = {name: tensor for tensor, name, _ in weights if shared[name] is None}
        read = dict(zip(unread, new_blocks([x.nbytes for x in unread.values()]), strict=True))
        _core.load([(unread[x], read[x]) for x in unread], 0, _core.DirectIo.automatic, None)

        self.files: dict[str, Any] = {}
        self.inputs: dict[str, Any] = {}
        self._in_place: list[TensorProto] = []
        # What was read for this session is better copied: ONNX Runtime frees a copy of its own once
        # it has rearranged it.
        self.may_be_borrowed = not unread
        for tensor, name, is_input in weights:
            if (found := shared[name]) is not None:
                self._in_place.append(tensor)
                self.may_be_borrowed &= _stays_as_it_is(tensor, is_steady=found[1])
            content = read[name] if found is None else found[0]
            if is_input:
                self.inputs[name] = _value_over(content, tensor)
            else:
                self.files[name] = content

    @contextlib.contextmanager
    def releasing_pages(self) -> Iterator[None]:
        """Those of a file that ONNX Runtime copies from would count as a second copy."""
        done = threading.Event()

        def release_until_done() -> None:
            while not done.wait(0.05):
                self._release()

        thread = threading.Thread(target=release_until_done)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            self._release()

    def _release(self) -> None:
        with contextlib.suppress(OSError):
            for tensor in self._in_place:
                tensor.release()


def _stays_as_it_is(tensor: TensorProto, is_steady: bool) -> bool:
    """As surely as in a plain session, which copies all but data files."""
    if tensor.data_location != tensor.EXTERNAL:
        return is_steady and not _core.notes(tensor).get("in_a_writable_buffer")
    resolver = _core.origin(tensor).options.get("resolver")
    return resolver is None or getattr(resolver, "gave_only_read_only", False)


def _value_over(content: Any, tensor: TensorProto) -> Any:
    bits = np.frombuffer(content, f"u{tensor.dtype.itemsize}").reshape(tensor.shape)
    return _runtime().OrtValue.ortvalue_from_numpy_with_onnx_type(bits, tensor.data_type)


def _runs_on_the_cpu(options: Any, providers: Sequence[Any] | None) -> bool:
    given = providers or _runtime().get_available_providers()
    names = {each if isinstance(each, str) else each[0] for each in given}
    return names <= _WITHOUT_DEVICES and not options.has_providers()


@functools.cache
def _session_class() -> Any:
    runtime = _runtime()

    class InferenceSession(runtime.InferenceSession):  # type: ignore[misc,name-defined]
        """It holds what it borrows, and gives each run the weights that are inputs."""

        def __init__(
            self, model: ModelProto, options: Any, providers: Any, save_memory: bool
        ) -> None:
            self._model, self._given_options, self._saves_memory = model, options, save_memory
            self._start(providers, None)

        def _start(self, providers: Any, provider_options: Any, **more: Any) -> None:
            given = self._given_options
            # An input would go to a device in each run, and be missing from a saved model.
            makes_inputs = self._saves_memory and _runs_on_the_cpu(given, providers)
            makes_inputs &= not given.optimized_model_filepath
            weights = _Weights(self._model, self._saves_memory, makes_inputs)
            borrows = self._saves_memory or weights.may_be_borrowed
            start = functools.partial(
                super().__init__,
                weights.structure,
                providers=providers,
                provider_options=provider_options,
                **more,
            )
            with weights.releasing_pages():
                options = given if given.has_providers() else _copy_of(given)
                try:
                    start(sess_options=self._set_up(options, weights, borrows))
                except Exception as failure:
                    if options is given or "not a registered function/op" not in str(failure):
                        raise
                    start(sess_options=self._set_up(given, weights, borrows))
            self._weight_inputs = weights.inputs
            self._borrowed = weights if borrows else None

        def _set_up(self, options: Any, weights: _Weights, borrows: bool) -> Any:
            if files := weights.files:
                options.add_external_initializers_from_files_in_memory(
                    list(files), list(files.values()), [len(each) for each in files.values()]
                )
                key = "session.use_external_initializer_file_buffers_directly"
                _set_entry(options, key, str(int(borrows)))
            if self._saves_memory:
                _set_entry(options, "session.disable_prepacking", "1")
            # A compiled engine's file is sought beside this path.
            path, key = self._model.path, "ep.context_file_path"
            if path and not _entry(options, key) and find_nodes(self._model, op="EPContext"):
                _set_entry(options, key, str(path))
            return options

        def set_providers(self, providers: Any = None, provider_options: Any = None) -> None:
            self._start(providers, provider_options, enable_fallback=self._enable_fallback)

        def get_inputs(self) -> list[Any]:
            return [each for each in super().get_inputs() if each.name not in self._weight_inputs]

        def _with_weights(self, feed: Any) -> Any:
            return {**self._weight_inputs, **feed} if self._weight_inputs else feed

        def run(self, output_names: Any, input_feed: Any, run_options: Any = None) -> Any:
            return super().run(output_names, self._with_weights(input_feed), run_options)

        def run_async(self, output_names: Any, input_feed: Any, *rest: Any, **more: Any) -> Any:
            return super().run_async(output_names, self._with_weights(input_feed), *rest, **more)

        def run_with_ort_values(
            self, output_names: Any, input_dict_ort_values: Any, run_options: Any = None
        ) -> Any:
            feed = self._with_weights(input_dict_ort_values)
            return super().run_with_ort_values(output_names, feed, run_options)

        def run_with_iobinding(self, iobinding: Any, run_options: Any = None) -> None:
            for name, value in self._weight_inputs.items():
                iobinding.bind_ortvalue_input(name, value)
            super().run_with_iobinding(iobinding, run_options)

        def run_with_ortvaluevector(
            self, run_options: Any, feed_names: Any, feeds: Any, *rest: Any, **more: Any
        ) -> None:
            values = type(feeds)()
            for each in (*feeds, *(x._get_c_value() for x in self._weight_inputs.values())):
                values.push_back(each)
            names = [*feed_names, *self._weight_inputs]
            super().run_with_ortvaluevector(run_options, names, values, *rest, **more)

    return InferenceSession


def _in_one_pass(source: Openable) -> Openable:
    """All of it is needed in memory, and `open` would keep what cannot seek on disk."""
    if not is_a_file_object(source) or isinstance(source, io.TextIOBase) or seeks_quickly(source):
        return source
    if getattr(source, "seekable", bool)():
        source.seek(0)
    shutil.copyfileobj(source, content := io.BytesIO())
    return content.getvalue()


def inference_session(
    source: ModelProto | Openable,
    options: Any = None,
    providers: Sequence[Any] | None = None,
    *,
    save_memory: bool = False,
    **open_options: Unpack[OpenOptions],
) -> Any:
    """An `onnxruntime.InferenceSession` for an open model, or for anything that `open` takes.

    Args:
        options: `onnxruntime.SessionOptions`.
        providers: As ONNX Runtime takes them: names, or pairs of a name and its options.
        save_memory: Runs on the weights where they lie, with no copy in a faster layout. Runs are
            slower, and may round in another way. A buffer must then stay as it is.
        open_options: Those of `open`.
    """
    session_class = _session_class()
    if isinstance(source, ModelProto):
        refuse_options(open_options)
        model = _core.copy(source)  # It outlives a `close`.
    else:
        if callable(resolver := open_options.get("resolver")):
            open_options["resolver"] = _WatchedResolver(resolver)
        open_options.setdefault("release_pages", True)
        model = open_off_disk(_in_one_pass(source), open_options)
    if options is None:
        options = _runtime().SessionOptions()
    return session_class(model, options, providers, save_memory)

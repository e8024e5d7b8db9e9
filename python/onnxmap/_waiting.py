"""Waiting for storage in such a way that Ctrl-C ends the wait."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from typing import TypeVar

from . import _core
from ._errors import make_error

T = TypeVar("T")


def all_at_once(calls: Sequence[Callable[[], T]], most_threads: int = 32) -> list[T]:
    """An interruption leaves the threads behind, where an executor would wait for them."""
    results = [Future[T]() for _ in calls]
    queue = list(zip(calls, results, strict=True))[::-1]

    def work() -> None:
        while True:
            try:
                call, result = queue.pop()
            except IndexError:
                return
            try:
                result.set_result(call())
            except BaseException as raised:
                result.set_exception(raised)

    try:
        for _ in range(min(len(calls), most_threads)):
            threading.Thread(target=work, daemon=True).start()
        while True:
            done, pending = wait(results, 0.1, FIRST_EXCEPTION)
            for each in done:
                each.result()
            if not pending:
                return [each.result() for each in results]
            if _core.is_interrupted():
                raise make_error("cancelled", "it was interrupted")
    finally:
        queue.clear()


def interruptibly(call: Callable[[], T]) -> T:
    """Signals wake only the main thread, so one of the library's own must not block in a call."""
    return all_at_once([call])[0] if _core.is_on_a_helper() else call()

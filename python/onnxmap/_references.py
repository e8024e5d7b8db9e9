"""Lets a pickle refer to a remote file, and leave its secrets behind."""

from __future__ import annotations

import uuid
import weakref
from typing import Any

_living: weakref.WeakValueDictionary[str, Secret] = weakref.WeakValueDictionary()
_latest: dict[str, Any] = {}


class Secret:
    """A value that stays in this process, and in those that are forked from it.

    It pickles as `public`, which must hold no secret. That unpickles as this very value if the
    process has it, else as the last one made there for the first of `places` that has any, else as
    `public`.
    """

    def __init__(self, value: Any, public: Any, *places: str) -> None:
        self.value = value
        self._public = public
        self._places = places
        self._token = uuid.uuid4().hex
        _living[self._token] = self
        if value != public:
            _latest.update(dict.fromkeys(places, value))

    def __reduce__(self) -> tuple[Any, ...]:
        return recall, (self._token, self._public, *self._places)


def recall(token: str, public: Any, *places: str) -> Secret:
    """Pickles name it."""
    if known := _living.get(token):
        return known
    secret = Secret(public, public, *places)
    secret.value = next((_latest[place] for place in places if place in _latest), public)
    return secret

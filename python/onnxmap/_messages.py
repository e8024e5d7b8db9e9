"""The message classes. Type checkers read their declarations in `_message_types.pyi`."""

from ._classes import make_namespace as _make_namespace

globals().update(_make_namespace())

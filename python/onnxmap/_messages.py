"""The message classes. Type checkers read the generated stub beside this file."""

from ._classes import make_namespace as _make_namespace

globals().update(_make_namespace())

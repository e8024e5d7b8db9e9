"""Packages that only some calls need."""

import importlib
from typing import Any


def import_extra(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as absent:
        advice = f"this needs the {extra} package: pip install 'onnxmap[{extra}]'"
        raise ModuleNotFoundError(advice, name=absent.name) from absent


def import_onnx() -> Any:
    return import_extra("onnx", "onnx")

"""Fixtures for the Python package's suite."""

import itertools

import numpy as np
import pytest
from onnx import numpy_helper

import onnxmap


@pytest.fixture
def matrix():
    return np.arange(4096, dtype=np.float32).reshape(64, 64)


@pytest.fixture
def model_path(save, make_model, matrix):
    """A model whose one weight, `w`, is the matrix."""
    return save(make_model(initializer=[numpy_helper.from_array(matrix, "w")]))


@pytest.fixture
def opened(save):
    """An `onnx` message as onnxmap reads it from a file."""
    numbers = itertools.count()

    def reopen(message, **options):
        path = save(message, f"{next(numbers)}.pb")
        return onnxmap.open_as(getattr(onnxmap, type(message).__name__), path, **options)

    return reopen

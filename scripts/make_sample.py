#!/usr/bin/env python3
"""Writes the sample model: a two-layer perceptron with made-up weights."""

import argparse
import math
from pathlib import Path

import numpy as np
from onnx import ModelProto, TensorProto, checker, helper, numpy_helper


def weights(name: str, *shape: int) -> TensorProto:
    """Multiples of 1/64, which every machine computes alike."""
    steps = (np.arange(math.prod(shape)) * 37 + 11) % 65 - 32
    return numpy_helper.from_array((steps / 64).astype(np.float32).reshape(shape), name)


def make_sample() -> ModelProto:
    two = numpy_helper.from_array(np.array(2, np.float32))
    nodes = [
        helper.make_node("Gemm", ["features", "fc1.weight", "fc1.bias"], ["sums"], "fc1", transB=1),
        helper.make_node("LeakyRelu", ["sums"], ["hidden"], "activation", alpha=0.125),
        helper.make_node("Gemm", ["hidden", "fc2.weight", "fc2.bias"], ["logits"], "fc2", transB=1),
        helper.make_node("Constant", [], ["temperature"], "constant", value=two),
        helper.make_node("Div", ["logits", "temperature"], ["scaled"], "scale"),
        helper.make_node("Softmax", ["scaled"], ["probabilities"], "softmax", axis=1),
    ]
    graph = helper.make_graph(
        nodes,
        "classifier",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["batch", 16])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["batch", 10])],
        [
            weights("fc1.weight", 32, 16),
            weights("fc1.bias", 32),
            weights("fc2.weight", 10, 32),
            weights("fc2.bias", 10),
        ],
    )
    model = helper.make_model(
        graph,
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17)],
        producer_name="onnxmap",
        producer_version="1.0",
        doc_string="A two-layer perceptron with made-up weights.",
    )
    helper.set_model_props(model, {"task": "classification"})
    checker.check_model(model, full_check=True)
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="such as examples/sample.onnx")
    parser.parse_args().output.write_bytes(make_sample().SerializeToString())

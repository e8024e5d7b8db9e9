"""A model whose large payloads are stored in every way, so that each kind of read is made."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

SIZE = 40_000


def files_of_a_model(changed=False):
    """By name. With `changed`, every tensor has other values."""
    numbers = np.arange(SIZE) % 200 + changed
    external = numpy_helper.from_array(numbers.astype(np.float32), "external")
    data, external.data_location = external.raw_data, TensorProto.EXTERNAL
    external.ClearField("raw_data")
    external.external_data.add(key="location", value="model.data")
    tensors = [
        numpy_helper.from_array(numbers.astype(np.float32), "raw"),
        helper.make_tensor("floats", TensorProto.FLOAT, [SIZE], numbers),
        helper.make_tensor("varints", TensorProto.INT64, [SIZE // 2, 2], numbers),
        external,
    ]
    sparse = helper.make_sparse_tensor(
        numpy_helper.from_array(numbers.astype(np.float32), "sparse"),
        numpy_helper.from_array(np.arange(SIZE)),
        [SIZE],
    )
    described = [(each.name, each.data_type, each.dims) for each in tensors]
    nodes = [helper.make_node("Identity", [name], [f"{name}_out"]) for name, *_ in described]
    outputs = [helper.make_tensor_value_info(f"{name}_out", *rest) for name, *rest in described]
    graph = helper.make_graph(nodes, "main", [], outputs, tensors, sparse_initializer=[sparse])
    return {"model.onnx": helper.make_model(graph).SerializeToString(), "model.data": data}

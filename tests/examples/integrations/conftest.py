import pytest
from onnx import TensorProto, helper, numpy_helper


@pytest.fixture(scope="session")
def make_stack():
    """A chain of MatMuls from `v0` on, with the matrices inline."""

    def make(matrices):
        model = helper.make_model(
            helper.make_graph([], "stack", [], []),
            ir_version=11,
            opset_imports=[helper.make_opsetid("", 17)],
        )
        graph = model.graph
        for i, matrix in enumerate(matrices):
            graph.node.append(helper.make_node("MatMul", [f"v{i}", f"w{i}"], [f"v{i + 1}"]))
            graph.initializer.append(numpy_helper.from_array(matrix, f"w{i}"))
        for ends, name, width in (
            (graph.input, "v0", graph.initializer[0].dims[0]),
            (graph.output, graph.node[-1].output[0], graph.initializer[-1].dims[1]),
        ):
            ends.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", width]))
        return model

    return make

"""Random models that pass `onnx`'s full checker, with their tensors stored in every way."""

import hashlib
import itertools

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FLOAT = TensorProto.FLOAT
DATA_FILES = ["m.data", "sub/weights.bin", "./other.data"]
ENGINE = "sub/engine.bin"


class ValidModel:
    """Each step reads earlier values of the type FLOAT[batch, width], and gives another."""

    def __init__(self, random):
        self.random = random
        self.width = random.choice([4, 16, 32])
        self.is_old = random.random() < 0.15  # IR 3, where every initializer is an input.
        self.numbers = itertools.count()
        self.files = {}
        self.functions = []
        self.graph = helper.make_graph([], "main", [self.rows("x")], [])
        self.values = ["x"]

        steps = [self.multiply, self.multiply, self.add, self.reshape, self.split, self.unused]
        if not self.is_old:
            steps += [self.branch, self.call, self.dequantize, self.sparse, self.sequence]
        if random.random() < 0.25:
            steps += [self.engine] * 3
        for _ in range(random.randint(2, 7)):
            # A subgraph may have used this name before.
            made = f"v{len(self.values)}"
            random.choice(steps)(self.graph, random.choice(self.values[-2:]), made)
            self.values.append(made)
        self.graph.output.append(self.rows(self.values[-1]))

        imports = {"": 8 if self.is_old else 18, "local": 1, "com.microsoft": 1}
        self.proto = helper.make_model(
            self.graph,
            ir_version=3 if self.is_old else 10,
            opset_imports=[helper.make_opsetid(*each) for each in imports.items()],
            functions=self.functions,
        )
        if random.random() < 0.7:
            self.proto = onnx.shape_inference.infer_shapes(self.proto)
        self.store(self.proto, share=random.choice([0, 0.5, 1]))

    def save(self, path):
        for name, content in {**self.files, path.name: self.proto.SerializeToString()}.items():
            (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (path.parent / name).write_bytes(content)
        return path

    def name(self):
        return f"n{next(self.numbers)}"

    def rows(self, name):
        return helper.make_tensor_value_info(name, FLOAT, ["batch", self.width])

    def floats(self, *shape):
        """Often equal to an earlier array."""
        return np.random.default_rng(self.random.randrange(3)).random(shape, np.float32)

    def node(self, graph, op, inputs, output=None, **attributes):
        graph.node.append(helper.make_node(op, inputs, [output or self.name()], **attributes))
        return graph.node[-1].output[0]

    def weight(self, graph, array):
        tensor = numpy_helper.from_array(array, self.name())
        if self.random.random() < 0.3:
            tensor = helper.make_tensor(tensor.name, tensor.data_type, array.shape, array.flat)
        if not self.is_old and self.random.random() < 0.3:
            return self.node(graph, "Constant", [], value=tensor)
        graph.initializer.append(tensor)
        if graph is self.graph and (self.is_old or self.random.random() < 0.25):
            shape = [self.random.choice([size, size, f"size{size}"]) for size in array.shape]
            infos = graph.input if self.is_old or self.random.random() < 0.5 else graph.value_info
            infos.append(helper.make_tensor_value_info(tensor.name, tensor.data_type, shape))
        return tensor.name

    def multiply(self, graph, x, y):
        self.node(graph, "MatMul", [x, self.weight(graph, self.floats(self.width, self.width))], y)

    def add(self, graph, x, y):
        self.node(graph, "Add", [x, self.weight(graph, self.floats(self.width))], y)

    def reshape(self, graph, x, y):
        """Through a value whose rank inference cannot tell."""
        shape = helper.make_tensor_value_info(self.name(), TensorProto.INT64, [None])
        graph.input.append(shape)
        vague = self.node(graph, "Reshape", [x, shape.name])
        self.node(graph, "Reshape", [vague, self.weight(graph, np.int64([-1, self.width]))], y)

    def split(self, graph, x, y):
        halves = [self.name(), self.name()]
        count = {} if self.is_old else {"num_outputs": 2}
        graph.node.append(helper.make_node("Split", [x], halves, axis=1, **count))
        self.node(graph, "Concat", halves[::-1], y, axis=1)

    def unused(self, graph, x, y):
        arrays = [np.array([b"text"], object), np.zeros((0, 3)), np.arange(300), np.ones(2000, "?")]
        self.weight(graph, self.random.choice(arrays))
        self.node(graph, "Neg", [x], y)

    def branch(self, graph, x, y):
        branches = {}
        for name in "then_branch", "else_branch":
            result = self.random.choice([self.name(), f"v{len(self.values) + 1}"])
            branches[name] = helper.make_graph([], name, [], [self.rows(result)])
            self.multiply(branches[name], x, result)
        self.node(graph, "If", [self.weight(graph, np.array(True))], y, **branches)

    def call(self, graph, x, y):
        body = onnx.GraphProto()
        value = numpy_helper.from_array(self.floats(self.width, self.width))
        self.node(body, "MatMul", ["a", self.node(body, "Constant", [], value=value)], "b")
        name, imports = self.name(), [helper.make_opsetid("", 18)]
        self.functions.append(helper.make_function("local", name, ["a"], ["b"], body.node, imports))
        self.node(graph, name, [x], y, domain="local")

    def dequantize(self, graph, x, y):
        packed = self.weight(graph, (self.floats(self.width, self.width) * 99).astype(np.int8))
        scale = self.weight(graph, self.floats(self.width))
        self.node(graph, "MatMul", [x, self.node(graph, "DequantizeLinear", [packed, scale])], y)

    def sparse(self, graph, x, y):
        places = np.arange(0, self.width**2, 2)
        parts = map(numpy_helper.from_array, [self.floats(len(places)), places])
        value = helper.make_sparse_tensor(*parts, [self.width, self.width])
        self.node(graph, "MatMul", [x, self.node(graph, "Constant", [], sparse_value=value)], y)

    def sequence(self, graph, x, y):
        both = self.node(graph, "SequenceConstruct", [x, x])
        self.node(graph, "SequenceAt", [both, self.weight(graph, np.array(1))], y)

    def engine(self, graph, x, y):
        settings = {"domain": "com.microsoft", "embed_mode": 0, "ep_cache_context": ENGINE}
        self.node(graph, "EPContext", [x], y, **settings)
        graph.value_info.append(self.rows(y))
        self.files[ENGINE] = b"engine"

    def store(self, model, share):
        """Moves about that share of the tensors that inference does not read to data files."""
        for tensor in tensors_in(model):
            is_movable = tensor.raw_data and tensor.data_type != TensorProto.INT64
            if not is_movable or self.random.random() >= share:
                continue
            location = self.random.choice(DATA_FILES)
            content = self.files.get(location, b"") + bytes(self.random.randrange(5))
            onnx.external_data_helper.set_external_data(
                tensor, location, len(content), len(tensor.raw_data)
            )
            self.files[location] = content + tensor.raw_data
            tensor.ClearField("raw_data")
        for tensor in tensors_in(model):
            if tensor.external_data and self.random.random() < 0.3:
                digest = hashlib.sha1(self.files[tensor.external_data[0].value]).hexdigest()
                tensor.external_data.add(key="checksum", value=digest)


def tensors_in(model):
    """The dense ones."""

    def below(holder):
        yield from getattr(holder, "initializer", ())
        for attribute in (each for node in holder.node for each in node.attribute):
            if attribute.HasField("t"):
                yield attribute.t
            if attribute.HasField("g"):
                yield from below(attribute.g)

    for holder in (model.graph, *model.functions):
        yield from below(holder)

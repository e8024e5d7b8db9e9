"""Where a draft's weights stand in its proto, which may change at any time."""

from __future__ import annotations

import bisect
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _core
from ._extras import import_onnx
from ._left_out import OnnxMessage, Steps, follow, view_of
from ._messages import AttributeProto, TensorProto
from ._opening import open_as
from ._tensor import tensor_of

_INITIALIZERS: Steps = ("graph", "initializer")
_NODES: Steps = ("graph", "node")


class Site(NamedTuple):
    graph_path: Steps
    graph: OnnxMessage
    owners: Any
    """The graph's initializers, or for a Constant its nodes."""
    position: int
    first_place: Steps
    """The way to that element when the proto was read."""
    tensor: OnnxMessage
    name: str
    plain: OnnxMessage | None = None
    """An attribute such as `value_floats`. `tensor` is then a copy of its value."""

    def put_tensor_in_place(self) -> None:
        if self.plain is not None:
            self.plain.CopyFrom(import_onnx().helper.make_attribute("value", self.tensor))


@dataclass
class _List:
    """One of the proto's. Its elements keep the numbers that they had, or got at its end."""

    count: int
    removed: list[int] = field(default_factory=list)

    def position_of(self, number: int) -> int:
        return number - bisect.bisect_left(self.removed, number)


class Sites:
    """One reading of the proto, and what was added and removed since through these calls.

    Reading the proto again costs far more than seeing that a weight is where it should be.
    """

    def __init__(self, proto: OnnxMessage) -> None:
        self.proto, self.view = proto, view_of(proto)
        self._lists = {path: _List(len(follow(proto, path))) for path in (_INITIALIZERS, _NODES)}
        self._added: dict[str, Steps] = {}
        self._removed: set[str] = set()
        self._inputs: tuple[_List, dict[str, int]] | None = None
        self._nodes_seen = len(proto.graph.node)
        self._given_since: set[str] = set()
        self._statements: dict[Steps, tuple[list[int], dict[str, list[tuple[str, int]]]]] = {}

    @property
    def is_as_read(self) -> bool:
        """As far as the lengths of the main graph's lists tell."""
        return not (self._added or self._removed or self._others_have_added())

    def of(self, weight: TensorProto) -> Site:
        """For one of the view's."""
        return self._at(_core.field_steps(weight))

    def recall(self, name: str) -> Site | None:
        """None if it is not where it should be, which does not mean that it is nowhere."""
        steps = self._added.get(name)
        if steps is None and name not in self._removed and name in self.view.weights:
            steps = _core.field_steps(self.view.weights[name])
        if steps is None:
            return None
        # Whoever adds nodes or initializers mostly puts them at one end.
        for shift in {0, self._growth(_NODES if steps[:2] == _NODES else _INITIALIZERS)}:
            try:
                site = self._at(steps, shift)
            except (IndexError, ValueError):
                continue
            # What has been added to the main graph may have taken a subgraph's name.
            if site.graph_path != ("graph",) and self._others_have_added():
                return None
            if site.name == name and site.tensor.HasField("data_type"):
                return site
        return None

    def seems_new(self, name: str) -> bool:
        """It is wrong if the name has since been given to something else in the proto."""
        self._see_new_nodes()
        if name in self._added or name in self._given_since or self._growth(_INITIALIZERS):
            return False
        if name in self._removed:
            return not self.view.weights._by_path()
        parameters = self.view.parameters
        is_a_weight = name in self.view.weights or name in parameters or name in parameters._folded
        return not (is_a_weight or self.gives_otherwise(name))

    def _see_new_nodes(self) -> None:
        """Those that others have put at either end."""
        nodes = self.proto.graph.node
        if (more := len(nodes) - self._nodes_seen) > 0:
            for at in range(-more, more):
                self._given_since.update(nodes[at].output)
        self._nodes_seen = len(nodes)

    def gives_otherwise(self, name: str) -> bool:
        graph = self.view.graph
        return not (
            graph.find_producer(name) is None and graph.find_sparse_initializer(name) is None
        )

    def add(self, tensor: OnnxMessage) -> None:
        self.proto.graph.initializer.append(tensor)
        self._added[tensor.name] = (*_INITIALIZERS, self._lists[_INITIALIZERS].count)
        self._lists[_INITIALIZERS].count += 1

    def remove(self, site: Site) -> None:
        known = self._lists.setdefault(site.first_place[:-1], _List(len(site.owners)))
        del site.owners[site.position]
        self._nodes_seen -= site.first_place[:-1] == _NODES
        bisect.insort(known.removed, int(site.first_place[-1]))
        self._added.pop(site.name, None)
        self._removed.add(site.name)

    def add_input(self, info: OnnxMessage) -> None:
        """To the main graph, unless it has one of that name. It may miss one that was renamed."""
        inputs = self.proto.graph.input
        known, numbers = self._numbered_inputs(info.name)
        if info.name not in numbers:
            inputs.append(info)
            numbers[info.name] = known.count
            known.count += 1

    def remove_input(self, site: Site) -> None:
        """The one that has the weight's name, if its graph has any."""
        inputs = site.graph.input
        if site.graph_path == ("graph",):
            known, numbers = self._numbered_inputs(site.name)
            if (number := numbers.pop(site.name, None)) is not None:
                del inputs[known.position_of(number)]
                bisect.insort(known.removed, number)
                return
        for at, each in enumerate(inputs):
            if each.name == site.name:
                del inputs[at]
                return

    def _numbered_inputs(self, name: str) -> tuple[_List, dict[str, int]]:
        """If they have the name, it is where they say."""
        inputs = self.proto.graph.input
        if self._inputs is not None:
            known, numbers = self._inputs
            if len(inputs) == known.count - len(known.removed) and (
                name not in numbers or inputs[known.position_of(numbers[name])].name == name
            ):
                return self._inputs
        self._inputs = _List(len(inputs)), {each.name: at for at, each in enumerate(inputs)}
        return self._inputs

    def statements_of(self, site: Site) -> list[OnnxMessage]:
        """The inputs, outputs and value infos of its graph that have its name."""
        lists = {each: getattr(site.graph, each) for each in ("input", "value_info", "output")}
        sizes = [len(each) for each in lists.values()]
        known_sizes, places = self._statements.get(site.first_place[:-2], ([], {}))
        if sizes == known_sizes and site.name in places:
            found = [lists[each][at] for each, at in places[site.name]]
            if all(info.name == site.name for info in found):
                return found
        elif sizes == known_sizes:
            return []
        places = {}
        for each, infos in lists.items():
            for at, info in enumerate(infos):
                places.setdefault(info.name, []).append((each, at))
        self._statements[site.first_place[:-2]] = sizes, places
        return [lists[each][at] for each, at in places.get(site.name, ())]

    def _others_have_added(self) -> bool:
        return bool(self._growth(_INITIALIZERS) or self._growth(_NODES))

    def _growth(self, path: Steps) -> int:
        """That others have caused."""
        known = self._lists[path]
        return len(follow(self.proto, path)) - (known.count - len(known.removed))

    def _at(self, first: Steps, shift: int = 0) -> Site:
        """`shift` moves the position in the main graph."""
        first = first[:-1] if first[-1] == "t" else first
        steps = tuple(
            self._lists[first[:at]].position_of(step) + (shift if at == 2 else 0)
            if isinstance(step, int) and first[:at] in self._lists
            else step
            for at, step in enumerate(first)
        )
        in_node = steps[-2] == "attribute"
        end = len(steps) - (4 if in_node else 2)
        graph_path, index = steps[:end], int(steps[end + 1])
        graph, holder = follow(self.proto, graph_path), follow(self.proto, steps)
        place = (index, first[: end + 2])
        if not in_node:
            return Site(graph_path, graph, graph.initializer, *place, holder, holder.name)
        if graph.node[index].op_type != "Constant":
            raise IndexError(index)
        plain = None if holder.HasField("t") else holder
        tensor = holder.t if plain is None else _copy_as_tensor(plain)
        name = graph.node[index].output[0]
        return Site(graph_path, graph, graph.node, *place, tensor, name, plain)


def _copy_as_tensor(attribute: OnnxMessage) -> OnnxMessage:
    return tensor_of(open_as(AttributeProto, attribute.SerializeToString())).to_proto()

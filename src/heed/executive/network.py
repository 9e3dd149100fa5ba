"""Working memory compiled to arrays, which is the form in which it is run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby

import numpy as np

from heed.arrays import BoolArray, FloatArray, IntArray
from heed.executive.activation import Groups, Layer, Wiring, activate
from heed.executive.circuit import FALSE, CircuitBuilder
from heed.executive.graph import Edge, Node
from heed.executive.outline import Outline, Part, Weight
from heed.executive.signals import SignalBoard
from heed.executive.terms import Condition
from heed.executive.weights import Weights


@dataclass(slots=True)
class Activity:
    """One pass over the network."""

    truth: BoolArray
    """By literal."""
    met: BoolArray
    """Whether each node's goal holds."""
    open: BoolArray
    """By edge."""
    released: BoolArray
    activation: FloatArray


def indices(numbers: Iterable[int]) -> IntArray:
    return np.fromiter(numbers, np.intp)


class Network:
    def __init__(
        self, root: Node, board: SignalBoard, extra: Sequence[Condition | None], taught: Weights
    ) -> None:
        """Compile the graph under `root`, and `extra` conditions that belong to no node."""
        self.written = _in_written_order(root)
        self.nodes, self.edges, layers = _layered(self.written)
        self.index = {node.name: node.index for node in self.written}
        self.ends = [(e.index, n.name, e.child.name) for n in self.written for e in n.edges]
        self.by_schema: dict[str, list[int]] = {}
        for node in self.nodes:
            self.by_schema.setdefault(node.kind, []).append(node.index)
        self.parent = indices(edge.step.parent.index for edge in self.edges)
        self.child = indices(edge.child.index for edge in self.edges)

        circuit = CircuitBuilder(board.slot)
        self.when = indices(circuit.add(edge.when) for edge in self.edges)
        self.until = indices(circuit.add(edge.step.until, absent=FALSE) for edge in self.edges)
        self.goal = indices(circuit.add(node.goal, absent=FALSE) for node in self.nodes)
        self.ready = indices(circuit.add(node.when) for node in self.nodes)
        self.fails = indices(circuit.add(node.fails_when, absent=FALSE) for node in self.nodes)
        self.extra = [circuit.add(condition, absent=FALSE) for condition in extra]
        self._circuit = circuit.build()

        size = len(self.nodes)
        inputs = [(node.index, *each) for node in self.nodes for each in node.inputs]
        self.input_slots = indices(board.slot(signal) for _, _, signal, _ in inputs)
        self.input_weights = np.array(
            [taught.added[key] if w is None else w * taught.factor(key) for _, key, _, w in inputs]
        )
        owners = indices(i + size * (key.kind == "inhibitors") for i, key, _, _ in inputs)
        self.wiring = Wiring(size, layers, Groups(owners, 2 * size))
        self._factors = np.array(
            [taught.factor(edge.key) for edge in self.edges] if taught.factors else 1.0
        )
        self._written: list[float] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Take up what has changed in the nodes and steps, short of the graph's shape."""
        self.stale = False
        if (written := [edge.step.weight for edge in self.edges]) != self._written:
            self._written, self.weights = written, np.array(written) * self._factors
            edges = [self.edges[i] for i, _, _ in self.ends]
            self.outline = cache(
                partial(_outline, self.nodes, edges, [e.step.weight for e in edges])
            )
        self.enabled = np.fromiter(map(_is_enabled, self.edges), bool)
        self.unspent = np.fromiter((not node.spent for node in self.nodes), bool)

    def run(self, signals: FloatArray) -> Activity:
        truth = self._circuit.evaluate(signals)
        met = truth[self.goal]
        gates = truth[self.when] & self.enabled
        inputs = np.minimum(np.maximum(signals[self.input_slots], 0.0), 1.0) * self.input_weights
        undone = self.unspent & truth[self.ready] & ~met
        activation = activate(self.wiring, self.weights * gates, inputs, undone)
        released = activation > 0
        return Activity(truth, met, gates & released[self.parent], released, activation)


def _outline(nodes: list[Node], edges: list[Edge], written: list[float]) -> Outline:
    return Outline(
        tuple(
            Part(n.name, n.schema.parents == "max", n.schema.claims, n.schema.priority)
            for n in nodes
        ),
        tuple(Weight(edge.key, weight) for edge, weight in zip(edges, written, strict=True)),
        tuple(Weight(key, w) for node in nodes for key, _, w in node.inputs if w is not None),
    )


def _is_enabled(edge: Edge) -> bool:
    """Return whether an edge would be open, were its parent released and its `when` true."""
    step, parent = edge.step, edge.step.parent
    if step.closed or edge is not step.current:
        return False
    if step.task:
        return not (parent.paused or step.task.paused or step.task.queued)
    return not parent.schema.sequence or parent.steps[parent.turn] is step


def _in_written_order(root: Node) -> list[Node]:
    seen: dict[Node, None] = {}

    def visit(node: Node) -> None:
        seen[node] = None
        for edge in node.edges:
            if edge.child not in seen:
                visit(edge.child)

    visit(root)
    return list(seen)


def _layered(written: list[Node]) -> tuple[list[Node], list[Edge], tuple[Layer, ...]]:
    """Number the nodes and edges so that each layer is a slice of both."""
    root, depths = written[0], {written[0]: 0}

    def depth(node: Node) -> int:
        if node not in depths:
            depths[node] = 1 + max(depth(edge.step.parent) for edge in node.incoming)
        return depths[node]

    def layer_of(node: Node) -> tuple[int, bool]:
        return depth(node), node.schema.parents == "max" and len(node.incoming) > 1

    root.index = 0
    nodes, layers = [root], []
    edges: list[Edge] = []
    for (_, takes_max), members in groupby(sorted(written[1:], key=layer_of), layer_of):
        first_node, first_edge = len(nodes), len(edges)
        for node in members:
            node.index = len(nodes)
            nodes.append(node)
            for edge in node.incoming:
                edge.index = len(edges)
                edges.append(edge)
        into, count = edges[first_edge:], len(nodes) - first_node
        children = Groups(indices(edge.child.index - first_node for edge in into), count)
        layers.append(
            Layer(
                slice(first_node, len(nodes)),
                slice(first_edge, len(edges)),
                indices(edge.step.parent.index for edge in into),
                children if len(into) > count else None,
                takes_max,
            )
        )
    return nodes, edges, tuple(layers)

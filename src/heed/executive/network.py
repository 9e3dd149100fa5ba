"""Working memory compiled to arrays, which is the form in which it is run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from heed.arrays import FloatArray
from heed.executive.blueprint import Blueprint
from heed.executive.graph import Edge, Node
from heed.executive.grounds import Gate
from heed.executive.layering import ends_of, layer_numbers
from heed.executive.mesh import Activity, Mesh
from heed.executive.outline import Outline, Weight
from heed.executive.signals import SignalBoard
from heed.executive.terms import Condition
from heed.executive.weights import Weights


class Network:
    """Ties the nodes and edges of working memory to their places in a mesh."""

    def __init__(
        self, root: Node, board: SignalBoard, extra: Sequence[Condition | None], taught: Weights
    ) -> None:
        """Compile the graph under `root`, and `extra` conditions that belong to no node."""
        written = _in_written_order(root)
        self._as_written = edges = [edge for node in written for edge in node.edges]
        self._written = [edge.step.weight for edge in edges]
        self.nodes, self.blueprint = _drawn(written, edges, taught)
        self.index = {node.name: node.index for node in written}
        self._present = set(written)
        self.by_schema: dict[str, list[int]] = {}
        for node in self.nodes:
            self.by_schema.setdefault(node.kind, []).append(node.index)

        slots = {each.key.source: board.slot(each.signal) for n in written for each in n.inputs}
        watched = [*[e.step.until for e in edges], *[n.fails_when for n in self.nodes], *extra]
        self.mesh = mesh = Mesh(self.blueprint, slots, board.slot, watched)
        until, self.fails, rest = np.split(mesh.watched, [len(edges), len(edges) + len(written)])
        self.until, self.extra = until[mesh.order], rest

        self.edges = [edges[i] for i in mesh.order.tolist()]
        for i, edge in enumerate(self.edges):
            edge.index = i
        self.refresh()

    def refresh(self) -> None:
        """Take up what has changed in the nodes and steps, short of the graph's shape."""
        self.stale = False
        if (written := [edge.step.weight for edge in self._as_written]) != self._written:
            outline = self.blueprint.outline._replace(edges=_weights(self._as_written))
            self._written, self.blueprint = written, replace(self.blueprint, outline=outline)
            self.mesh.weigh(outline.edges)
        self.gates = bytes(map(_gate, self._as_written))
        self.spent = [node.index for node in self.nodes if node.spent]
        self._masks = self.mesh.masks(self.gates, self.spent)

    def run(self, signals: FloatArray) -> Activity:
        return self.mesh.run(signals, *self._masks)

    def places(self, nodes: Iterable[Node]) -> list[int]:
        """Return the indices of those nodes that have not left working memory."""
        return [node.index for node in nodes if node in self._present]


def _drawn(written: list[Node], edges: list[Edge], taught: Weights) -> tuple[list[Node], Blueprint]:
    """Number the nodes so that each layer is a slice. Return them in that order, and as data."""
    parts, weights = [node.drawn().part for node in written], _weights(edges)
    ends = ends_of(weights, {part.name: i for i, part in enumerate(parts)})
    order = np.argsort(layer_numbers(parts, *ends), kind="stable").tolist()
    nodes = [written[i] for i in order]
    for i, node in enumerate(nodes):
        node.index = i
    ordered, rules, inputs, _ = zip(*map(Node.drawn, nodes), strict=True)
    return nodes, Blueprint(
        Outline(ordered, weights, tuple(chain.from_iterable(inputs))),
        rules,
        tuple([edge.when for edge in edges]),
        tuple([node.index for node in written if node.leaf is not None]),
        taught,
    )


def _weights(edges: list[Edge]) -> tuple[Weight, ...]:
    return tuple(map(Edge.drawn, edges))


def _gate(edge: Edge) -> Gate:
    step, parent = edge.step, edge.step.parent
    if len(step.edges) > 1 and edge is not step.current:
        return Gate.FAILED if edge is step.edges[0] else Gate.SPARE
    if step.closed:
        return Gate.FINISHED
    if step.task:
        if parent.paused or step.task.paused:
            return Gate.PAUSED
        return Gate.QUEUED if step.task.queued else Gate.FREE
    waits = parent.schema.sequence and parent.steps[parent.turn] is not step
    return Gate.OUT_OF_TURN if waits else Gate.FREE


def _in_written_order(root: Node) -> list[Node]:
    seen: dict[Node, None] = {}

    def visit(node: Node) -> None:
        seen[node] = None
        for edge in node.edges:
            if edge.child not in seen:
                visit(edge.child)

    visit(root)
    return list(seen)

"""A blueprint compiled to arrays: signals in, activations out. Running and replay share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from heed.arrays import BoolArray, FloatArray
from heed.executive.activation import Groups, Wiring, activate
from heed.executive.blueprint import Blueprint, feeds_of
from heed.executive.circuit import FALSE, TRUE, CircuitBuilder
from heed.executive.grounds import Gate
from heed.executive.layering import ends_of, in_layers, indices, layer_numbers
from heed.executive.outline import Weight
from heed.executive.terms import Call, Condition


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


class Mesh:
    """Nodes are numbered as in the outline. Edges are numbered by child, as `order` says."""

    def __init__(
        self,
        blueprint: Blueprint,
        slots: Mapping[str, int],
        slot: Callable[[Call], int],
        watched: Sequence[Condition | None] = (),
    ) -> None:
        """Compile, with further conditions that are only `watched`.

        `slots` says where the signals of inputs lie, and `slot` where those of conditions do.
        """
        (parts, edges, _), taught = blueprint.outline, blueprint.weights
        self.index = index = {part.name: i for i, part in enumerate(parts)}
        parent, child = ends_of(edges, index)
        _, self.order, layers = in_layers(layer_numbers(parts, parent, child), parent, child)
        """Of each edge, its place in the outline."""
        self.parent, self.child = parent[self.order], child[self.order]

        circuit = CircuitBuilder(slot)
        self.when = circuit.add_all(blueprint.whens, absent=TRUE)[self.order]
        self.goal = circuit.add_all([rule.goal for rule in blueprint.rules], absent=FALSE)
        self.ready = circuit.add_all([rule.when for rule in blueprint.rules], absent=TRUE)
        self.watched = circuit.add_all(watched, absent=FALSE)
        self._circuit = circuit.build()

        self.feeds = feeds = feeds_of(blueprint.outline, taught, slots)
        self.input_slots = indices([slots[feed.key.source] for feed in feeds])
        owners = indices([index[f.node] + len(parts) * (f.key.kind == "inhibitors") for f in feeds])
        self._wiring = Wiring(len(parts), layers, Groups(owners, 2 * len(parts)))
        self.weigh_all(blueprint)

    def weigh_all(self, blueprint: Blueprint) -> None:
        """Take up the edges' weights and the taught factors of a blueprint of the same shape."""
        edges, taught = blueprint.outline.edges, blueprint.weights
        self.input_weights = np.array([feed.weight(taught) for feed in self.feeds])
        self._factors = np.array([taught.factor(key) for key, _ in edges] if taught.factors else 1)
        self.weigh(edges)

    def weigh(self, edges: Sequence[Weight]) -> None:
        """Take up the edges' written weights, which change when a task is reweighted."""
        self.weights: FloatArray = (np.array([w for _, w in edges]) * self._factors)[self.order]

    def masks(self, gates: bytes, spent: Sequence[int]) -> tuple[BoolArray, BoolArray]:
        """Return whether each edge's gate is free, and whether each node has work left."""
        unspent = np.ones(len(self.index), bool)
        unspent[list(spent)] = False
        return np.frombuffer(gates, np.uint8)[self.order] == Gate.FREE.value, unspent

    def run(self, signals: FloatArray, enabled: BoolArray, unspent: BoolArray) -> Activity:
        truth = self._circuit.evaluate(signals)
        met = truth[self.goal]
        gates = truth[self.when] & enabled
        inputs = np.minimum(np.maximum(signals[self.input_slots], 0.0), 1.0) * self.input_weights
        undone = (unspent & truth[self.ready]) > met
        activation = activate(self._wiring, self.weights * gates, inputs, undone)
        released = activation > 0
        return Activity(truth, met, gates & released[self.parent], released, activation)

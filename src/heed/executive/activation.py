"""The activation pass, written once for running and for learning.

    a(alive) = 1
    a(i) = ( Σ_stimuli w·s  +  Σ_open edges j→i  w·a(j) )  /  ( 1 + Σ_inhibitors w·s )

A node with no open edge, or that is done, has activation 0. With `parents: max`, the second sum is
a maximum. Arrays are indexed by node, edge or input on their first axis; any further axis, such as
a lesson's frames, passes through.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from heed.arrays import IntArray


@dataclass(frozen=True)
class Groups:
    """Says to which of `count` groups each element belongs."""

    owners: IntArray
    count: int


@dataclass(frozen=True)
class Layer:
    """Nodes whose parents all lie in earlier layers, with the edges into them."""

    nodes: slice
    edges: slice
    parents: IntArray
    """Of each edge."""
    children: Groups | None
    """Of each edge, counted from the layer's first node; None if each node has one edge."""
    takes_max: bool


@dataclass(frozen=True)
class Wiring:
    size: int
    layers: tuple[Layer, ...]
    inputs: Groups
    """Node i's stimuli are group i, and its inhibitors are group size + i."""


class Backend(Protocol):
    """The two reductions that NumPy and torch spell differently. An empty group gives 0."""

    def sum(self, values: Any, groups: Groups) -> Any: ...

    def max(self, values: Any, groups: Groups) -> Any: ...


class _NumPy:
    def sum(self, values: Any, groups: Groups) -> Any:
        return np.bincount(groups.owners, values, groups.count)

    def max(self, values: Any, groups: Groups) -> Any:
        largest = np.zeros(groups.count)
        np.maximum.at(largest, groups.owners, values)
        return largest


NUMPY = _NumPy()


def activate(wiring: Wiring, pulls: Any, inputs: Any, undone: Any, backend: Backend = NUMPY) -> Any:
    """Return every node's activation.

    Args:
        pulls: each edge's weight, or 0 if its `when` or its turn keeps it shut.
        inputs: w·s for each stimulus and inhibitor.
        undone: whether each node is still to be done.
    """
    bottom_up = backend.sum(inputs, wiring.inputs)
    drive, gain = bottom_up[: wiring.size], undone / (1.0 + bottom_up[wiring.size :])
    activation = gain * 1.0  # a copy in which the root, which has no inputs, is already right
    for layer in wiring.layers:
        top_down = pulls[layer.edges] * activation[layer.parents]
        if layer.children:
            top_down = (backend.max if layer.takes_max else backend.sum)(top_down, layer.children)
        total = top_down + drive[layer.nodes] * (top_down > 0)
        activation[layer.nodes] = total * gain[layer.nodes]
    return activation

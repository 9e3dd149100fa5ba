"""Sorts a graph into layers, each of which the activation pass takes in one go."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from heed.arrays import IntArray
from heed.executive.activation import Groups, Layer
from heed.executive.outline import Part, Weight


def indices(numbers: Iterable[int]) -> IntArray:
    return np.fromiter(numbers, np.intp)


def layer_numbers(parts: Sequence[Part], edges: Iterable[Weight]) -> list[int]:
    """Return twice each node's depth, plus one if it hears only the strongest of its parents."""
    parents = defaultdict(list)
    for key, _ in edges:
        parents[key.node].append(key.source)
    depths: dict[str, int] = {}

    def depth(name: str) -> int:
        if name not in depths:
            depths[name] = 1 + max(map(depth, parents[name]), default=-1)
        return depths[name]

    return [2 * depth(p.name) + (p.takes_max and len(parents[p.name]) > 1) for p in parts]


def in_layers(
    layer: IntArray, parent: IntArray, child: IntArray
) -> tuple[IntArray, IntArray, tuple[Layer, ...]]:
    """Return each node's new number, the edges' new order, and the layers that these make."""
    place = np.argsort(np.argsort(layer, kind="stable"))
    order = np.argsort(place[child], kind="stable")
    parent, child = place[parent][order], place[child][order]
    kinds, sizes = np.unique(layer, return_counts=True)
    ends = np.cumsum(sizes).tolist()
    layers = []
    for kind, first, end in zip(kinds[1:], ends, ends[1:], strict=False):
        edges = slice(*np.searchsorted(child, (first, end)).tolist())
        shared = edges.stop - edges.start > end - first
        children = Groups(child[edges] - first, end - first) if shared else None
        layers.append(Layer(slice(first, end), edges, parent[edges], children, bool(kind % 2)))
    return place, order, tuple(layers)

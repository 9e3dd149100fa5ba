"""A cycle that has been run again, arranged for questions. Nodes are places in the outline."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from heed.executive.grounds import Gate
from heed.executive.record import Rerun
from heed.executive.terms import Condition
from heed.executive.weights import Key


class Arc(NamedTuple):
    """An edge, with all that there is to know of it."""

    parent: int
    child: int
    key: Key
    written: float
    when: Condition | None
    gate: Gate
    allowed: bool
    """Whether its `when` holds."""
    open: bool


class Case:
    def __init__(self, result: Rerun) -> None:
        self.result, self.record = result, result.record
        self.blueprint, self.mesh = result.compiled.blueprint, result.compiled.mesh
        self.parts = self.blueprint.outline.parts
        self.activation: list[float] = result.activity.activation.tolist()
        self.above: list[list[Arc]] = [[] for _ in self.parts]
        self.below: list[list[Arc]] = [[] for _ in self.parts]
        mesh, activity = self.mesh, result.activity
        for edge, i in enumerate(mesh.order.argsort().tolist()):
            arc = Arc(
                int(mesh.parent[i]),
                int(mesh.child[i]),
                *self.blueprint.outline.edges[edge],
                self.blueprint.whens[edge],
                Gate(self.record.grounds.gates[edge]),
                bool(activity.truth[mesh.when[i]]),
                bool(activity.open[i]),
            )
            self.above[arc.child].append(arc)
            self.below[arc.parent].append(arc)

    def name(self, node: int) -> str:
        return self.parts[node].name

    def signal(self, name: str) -> float:
        return float(self.record.signals.array[self.result.compiled.slots[name]])

    def ancestors(self, nodes: Iterable[int]) -> list[int]:
        """Return some nodes and all that are above them, through shut edges too."""
        return _reached(nodes, lambda node: (arc.parent for arc in self.above[node]))

    def workers(self, node: int) -> list[int]:
        """Return the released leaves that work for a node, the most active first.

        A leaf works for itself. Steps in the background do not count while there are others.
        """
        below = _reached([node], lambda n: (arc.child for arc in self.below[n] if arc.open))
        leaves = [n for n in below if not self.below[n] and self.activation[n]]
        rules = self.blueprint.rules
        if any(not rules[arc.child].background for arc in self.below[node]):
            leaves = [leaf for leaf in leaves if not rules[leaf].background]
        return sorted(leaves, key=lambda leaf: -self.activation[leaf])

    def wins(self, node: int) -> bool:
        """Return whether a node, or a leaf that works for it, runs with all its claims."""
        return not set(self.result.running).isdisjoint(self.workers(node))

    def rivals(self, node: int) -> list[int]:
        """Return the released leaves that share a claim with one, in the order of their rank."""
        claims = set(self.parts[node].claims)
        rivals = [
            leaf
            for leaf in self.blueprint.leaves
            if leaf != node and self.activation[leaf] and claims & set(self.parts[leaf].claims)
        ]
        return sorted(rivals, key=lambda leaf: (-self.parts[leaf].priority, -self.activation[leaf]))


def _reached(nodes: Iterable[int], step: Callable[[int], Iterable[int]]) -> list[int]:
    found = list(dict.fromkeys(nodes))
    seen = set(found)
    for node in found:
        for other in step(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found

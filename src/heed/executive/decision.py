"""What one cycle decided."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from heed.arrays import BoolArray, FloatArray, IntArray
from heed.executive.effects import Request
from heed.executive.grounds import Grounds
from heed.executive.outline import Outline
from heed.executive.tasks import Task


class Table(Mapping[str, float]):
    """Named numbers that stay in their array until someone looks."""

    __slots__ = ("array", "index")

    def __init__(self, index: Mapping[str, int], array: FloatArray) -> None:
        self.index = index
        self.array = array

    def __getitem__(self, name: str) -> float:
        return float(self.array[self.index[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self.index)

    def __len__(self) -> int:
        return len(self.index)

    def __repr__(self) -> str:
        return repr(dict(self))


class Proposals(Mapping[str, Mapping[str, float]]):
    """Likewise for the leaves' proposals, in a list that has None for a node that makes none."""

    __slots__ = ("_index", "_listed")

    def __init__(self, index: Mapping[str, int], listed: list[Mapping[str, float] | None]) -> None:
        self._index = index
        self._listed = listed

    def __getitem__(self, name: str) -> Mapping[str, float]:
        if (proposal := self._listed[self._index[name]]) is None:
            raise KeyError(name)
        return proposal

    def __iter__(self) -> Iterator[str]:
        return (name for name, i in self._index.items() if self._listed[i] is not None)

    def __len__(self) -> int:
        return len(self._listed) - self._listed.count(None)

    def __repr__(self) -> str:
        return repr(dict(self))


def released(activations: Table) -> dict[str, float]:
    """Return the activations of the nodes that run."""
    values = activations.array.tolist()
    return {name: values[i] for name, i in activations.index.items() if values[i]}


class Link(NamedTuple):
    """An edge of working memory."""

    parent: str
    child: str
    weight: float
    open: bool


class Links(NamedTuple):
    """The state of the edges, as arrays until someone looks."""

    order: IntArray
    """Of each, its place in the outline."""
    weights: FloatArray
    open: BoolArray

    def listed(self, outline: Outline) -> list[Link]:
        at = self.order.argsort()
        states = zip(outline.edges, self.weights[at].tolist(), self.open[at].tolist(), strict=True)
        return [Link(key.source, key.node, weight, is_open) for (key, _), weight, is_open in states]


@dataclass(slots=True)
class Decision:
    time: float
    winners: dict[str, str]
    """The node that holds each resource."""
    values: dict[str, float]
    """What the winners proposed. A wheel resource is zero if nobody holds it."""
    activations: Table
    rates: Table
    """How often each node runs, in Hz."""
    signals: Table
    detectors: dict[str, float]
    """How often each detector that is wanted should run, in Hz."""
    proposals: Mapping[str, Mapping[str, float]]
    """The latest proposal of each leaf that is running, whether it wins or loses."""
    remaining: Mapping[str, float]
    """The seconds of work that each running leaf has left, if it can tell."""
    requests: tuple[Request, ...]
    cancels: tuple[int, ...]
    ended: tuple[Task, ...]
    weights: int
    """The number of the weights' snapshot."""
    cycle: int
    """Counts an executive's cycles from 1."""
    overruled: bool
    """Whether the wheels obeyed something else, such as a joypad."""
    grounds: Grounds
    _links: Links

    @property
    def outline(self) -> Outline:
        """The same object for as long as working memory's shape and its written weights stay."""
        return self.grounds.blueprint.outline

    @property
    def edges(self) -> list[Link]:
        return self._links.listed(self.outline)

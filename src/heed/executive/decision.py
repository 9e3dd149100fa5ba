"""What one cycle decided."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from heed.arrays import BoolArray, FloatArray
from heed.executive.effects import Request
from heed.executive.outline import Outline
from heed.executive.tasks import Task


class Table(Mapping[str, float]):
    """Named numbers that stay in their array until someone looks."""

    __slots__ = ("_index", "array")

    def __init__(self, index: Mapping[str, int], array: FloatArray) -> None:
        self._index = index
        self.array = array

    def __getitem__(self, name: str) -> float:
        return float(self.array[self._index[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return repr(dict(self))


class Link(NamedTuple):
    """An edge of working memory."""

    parent: str
    child: str
    weight: float
    open: bool


class Links(NamedTuple):
    """The edges in the order of writing, as arrays until someone looks."""

    ends: Sequence[tuple[int, str, str]]
    weights: FloatArray
    open: BoolArray
    outline: Callable[[], Outline]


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
    _links: Links

    @property
    def outline(self) -> Outline:
        """The same object for as long as working memory's shape and its written weights stay."""
        return self._links.outline()

    @property
    def edges(self) -> list[Link]:
        ends, weights, is_open, _ = self._links
        return [
            Link(parent, child, float(weights[i]), bool(is_open[i])) for i, parent, child in ends
        ]

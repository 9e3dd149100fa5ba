"""What a cycle's activation and contention consumed, apart from the signals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from heed.executive.blueprint import Blueprint


class Gate(IntEnum):
    """What, other than a condition or its parent, keeps an edge shut."""

    FREE = 0
    FINISHED = 1
    OUT_OF_TURN = 2
    PAUSED = 3
    QUEUED = 4
    FAILED = 5
    """Its step's `else` has taken over."""
    SPARE = 6
    """It is an `else`, and its step has not failed."""


@dataclass(slots=True)
class Grounds:
    """Nodes are given by their place in the blueprint's outline."""

    blueprint: Blueprint
    gates: bytes
    """A Gate for each edge of the outline."""
    spent: Sequence[int]
    """The nodes whose work has finished, although their goals do not hold yet."""
    incumbents: Sequence[int]
    """The last cycle's holders."""
    margin: float
    """By which a rival has to pass a holder."""
    persistent_margin: float
    """The margin as persistence has widened it."""
    withheld: Collection[str]
    """The resources that wait for a cancel to be confirmed."""

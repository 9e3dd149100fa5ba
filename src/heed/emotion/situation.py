"""What every emotion appraises, and what it makes of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from heed.executive.decision import Decision, Link
from heed.executive.memory import ROOT
from heed.perception.percepts import Percepts


class Doings(NamedTuple):
    """The part of a decision that emotions read."""

    signals: Mapping[str, float]
    winners: Mapping[str, str]
    values: Mapping[str, float]
    remaining: Mapping[str, float]
    overruled: bool
    edges: Callable[[], Iterable[Link]] = tuple
    """Returns working memory's edges. They are dear to list, and seldom needed."""

    @classmethod
    def of(cls, decision: Decision, *, overruled: bool) -> "Doings":
        return cls(
            decision.signals,
            decision.winners,
            decision.values,
            decision.remaining,
            overruled,
            lambda: decision.edges,
        )

    def purpose_of(self, leaf: str) -> str:
        """Return the name by which a cause calls a leaf: that of the node whose step it is."""
        parents = (link.parent for link in self.edges() if link.open and link.child == leaf)
        return next((parent for parent in parents if parent != ROOT), leaf)


@dataclass(frozen=True)
class Situation:
    now: float
    seconds: float
    """Since the last situation; 0 if the clock ran backwards, and 1 at most."""
    percepts: Percepts | None
    """The latest, with the last sweep and view since the last situation; None if none came."""
    doings: Doings


@dataclass(frozen=True)
class Feeling:
    """One emotion at one time."""

    strength: float = 0.0
    """From 0 to 1."""
    cause: str = ""
    """In words, such as "no progress on goto(kitchen) for 12 s"."""
    signals: Mapping[str, float] = field(default_factory=dict)

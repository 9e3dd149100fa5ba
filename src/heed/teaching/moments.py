"""What the learner keeps of a cycle: who contended for the wheels, why, and what each proposed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from heed.executive.decision import Decision
from heed.executive.outline import Outline, Part
from heed.executive.record import Record
from heed.executive.relays import WHEELS
from heed.geometry import Velocity

UNKNOWN = Velocity(math.nan, math.nan)
DIGITS = 9
"""Times are rounded as a stamp rounds them, so that a recorded lesson teaches exactly the same."""


class Situation(NamedTuple):
    """The released part of working memory, and the nodes in it that could win a wheel."""

    outline: Outline
    contenders: tuple[Part, ...]

    def above(self, node: str) -> list[str]:
        """Return a node and all its ancestors, the root's side first."""
        names = {node}
        for part in reversed(self.outline.parts):
            if part.name in names:
                names |= {key.source for key, _ in self.outline.edges if key.node == part.name}
        return [part.name for part in self.outline.parts if part.name in names]


@dataclass(frozen=True)
class Moment:
    time: float
    situation: Situation
    signals: Mapping[str, float]
    proposals: tuple[Velocity, ...]
    """By contender. That of an acting leaf with no stand-in is UNKNOWN."""
    winning: tuple[bool, ...]

    @property
    def chosen(self) -> Velocity:
        """What the winners proposed; zero for one that acts."""
        winners = (p for p, wins in zip(self.proposals, self.winning, strict=True) if wins)
        known = [proposal for proposal in winners if math.isfinite(sum(proposal))]
        return Velocity(sum(p.forward for p in known), sum(p.turn for p in known))

    @classmethod
    def of(cls, cycle: Decision | Record) -> "Moment":
        situation = _situation(cycle.outline, cycle.activations, [e.open for e in cycle.edges])
        names = [part.name for part in situation.contenders]
        proposed = tuple(_velocity(cycle.proposals.get(name)) for name in names)
        winning = tuple(name in cycle.winners.values() for name in names)
        return cls(round(cycle.time, DIGITS), situation, cycle.signals, proposed, winning)


def _situation(
    outline: Outline, activations: Mapping[str, float], opened: Sequence[bool]
) -> Situation:
    """Return what is released. Priority is never learned, so only the top tier contends."""
    parts = tuple(part for part in outline.parts if activations[part.name] > 0)
    names = {part.name for part in parts}
    edges = (e for e, is_open in zip(outline.edges, opened, strict=True) if is_open)
    drivers = [part for part in parts if any(wheel in part.claims for wheel in WHEELS)]
    top = max((part.priority for part in drivers), default=0)
    return Situation(
        Outline(
            parts,
            tuple(edge for edge in edges if edge.key.node in names),
            tuple(each for each in outline.inputs if each.key.node in names),
        ),
        tuple(part for part in drivers if part.priority == top),
    )


def _velocity(proposal: Mapping[str, float] | None) -> Velocity:
    if proposal is None:
        return UNKNOWN
    try:
        return Velocity(*(float(proposal.get(wheel, 0.0)) for wheel in WHEELS))
    except (TypeError, ValueError):  # a loser's proposal has not been checked
        return UNKNOWN

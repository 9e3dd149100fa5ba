"""The smallest change to one weight, or to one signal, that flips a node's fate in a cycle.

Nothing is solved for: each change is found by bisection, rounded away from the present value, and
kept only if running the cycle again shows the flip.
"""

import json
import math
import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from heed.executive.decision import Table
from heed.executive.outline import Weight
from heed.executive.record import Record, rerun
from heed.executive.terms import TRUE, Call, Comparison, Condition
from heed.executive.weights import LEAST, MOST, Key
from heed.explanation.accounts import Share, chain
from heed.explanation.case import Case

HALVINGS = 15
"""Take the whole range to within a thousandth."""
DIGITS = 3
MOST_LEAVES = 3
"""On each side of a contest, whose chains are searched."""
MOST_SHARES = 6
"""Of each node on those chains, the largest first."""
MOST_NODES = 50
"""Whose conditions are searched, the nearest first."""
CLEARLY_LESS = 0.97
"""A later weight has to need this share of the change, so a task's own weight wins a tie."""


@dataclass(frozen=True)
class WeightFlip:
    key: Key
    place: Literal["task", "factors", "added"]
    """A task's own weight, or a section of the weights file."""
    was: float
    to: float

    @property
    def how(self) -> str:
        """The command to type, or the entry for a weights file."""
        node, kind, source = self.key
        if self.place == "task":
            return f"heed reweight {self.to:g} {shlex.quote(node)}"
        node, source = (json.dumps(name, ensure_ascii=False) for name in (node, source))
        return f"{self.place}: {{{node}: {{{kind}: {{{source}: {self.to:g}}}}}}}"

    def applied(self, record: Record) -> Record:
        blueprint, taught = record.grounds.blueprint, record.weights
        if self.place == "task":
            edges = (Weight(k, self.to if k == self.key else w) for k, w in record.outline.edges)
            blueprint = replace(blueprint, outline=record.outline._replace(edges=tuple(edges)))
        elif self.place == "factors":
            taught = replace(taught, factors={**taught.factors, self.key: self.to})
        else:
            taught = replace(taught, added={**taught.added, self.key: self.to})
        grounds = replace(record.grounds, blueprint=replace(blueprint, weights=taught))
        return replace(record, grounds=grounds)


@dataclass(frozen=True)
class SignalFlip:
    signal: str
    """As the record spells it."""
    was: float
    to: float

    def applied(self, record: Record) -> Record:
        values = record.signals.array.copy()
        values[record.signals.index[self.signal]] = self.to
        return replace(record, signals=Table(record.signals.index, values))


class Search:
    """For the changes that make a node win if it lost, or lose if it won."""

    def __init__(self, case: Case, node: int) -> None:
        self._case, self._node, self._won = case, node, case.wins(node)
        own = case.workers(node)[:MOST_LEAVES]
        rivals = [rival for leaf in own for rival in case.rivals(leaf)]
        rivals.sort(key=lambda rival: rival not in case.result.holders)
        self._leaves = [*own, *list(dict.fromkeys(rivals))[:MOST_LEAVES]]
        accounts = [account for leaf in self._leaves for account in chain(case, leaf)]
        shares = (
            share
            for account in accounts
            for share in sorted(account.shares, key=lambda share: -share.amount)[:MOST_SHARES]
        )
        self._shares = list({share.key: share for share in shares}.values())

    def weight(self) -> WeightFlip | None:
        best, reach = None, math.log(MOST / LEAST)
        unchanged = [self._unchanged(share) for share in self._shares if share.amount]
        for start in sorted(unchanged, key=lambda flip: flip.place != "task"):
            for sign in (1, -1):
                far = min(max(start.was * math.exp(sign * reach), LEAST), MOST)
                if found := self._nearest(start, far, lambda a, b: math.sqrt(a * b)):
                    best = replace(start, to=found[0])
                    reach = CLEARLY_LESS * abs(math.log(best.to / best.was))
        return best

    def signal(self) -> SignalFlip | None:
        flips = [flip for flip in self._across_thresholds() if self._flips(flip)]
        for name in (share.key.source for share in self._shares if share.key.kind != "parents"):
            start = self._as_it_was(name)
            for far in (0.0, 1.0):
                found = self._nearest(start, far, lambda a, b: (a + b) / 2)
                flips += [replace(start, to=value) for value in found]
        return min(flips, key=lambda flip: abs(flip.to - flip.was), default=None)

    def _flips(self, flip: WeightFlip | SignalFlip) -> bool:
        result = rerun(flip.applied(self._case.record), after=self._case.result)
        if not self._case.below[self._node]:  # a leaf, for which no new case need be made
            return (self._node in result.running) != self._won
        return Case(result).wins(self._node) != self._won

    def _nearest(
        self, start: WeightFlip | SignalFlip, far: float, middle: Callable[[float, float], float]
    ) -> list[float]:
        """Return the value nearest the present one that flips, if the farthest does."""
        if not self._flips(replace(start, to=far)):
            return []
        near = start.was if math.isfinite(start.was) else math.copysign(1.0, start.was)
        for _ in range(HALVINGS):
            half = middle(near, far)
            near, far = (near, half) if self._flips(replace(start, to=half)) else (half, far)
        steps = (_rounded(value, up=far > near) for value in (near, far))
        return [value for value in steps if self._flips(replace(start, to=value))][:1]

    def _unchanged(self, share: Share) -> WeightFlip:
        key = share.key
        if share.written is None:
            return WeightFlip(key, "added", share.taught, share.taught)
        if key.kind == "parents" and key.source == self._case.name(0):
            return WeightFlip(key, "task", share.written, share.written)
        factor = self._case.record.weights.factors.get(key, 1.0)
        return WeightFlip(key, "factors", factor, factor)

    def _as_it_was(self, name: str) -> SignalFlip:
        slot, signals = self._case.result.compiled.slots[name], self._case.record.signals
        name = next(name for name, place in signals.index.items() if place == slot)
        return SignalFlip(name, signals[name], signals[name])

    def _across_thresholds(self) -> Iterator[SignalFlip]:
        """Yield the values on and beside the thresholds of the conditions that bear on the node."""
        case, rules = self._case, self._case.blueprint.rules
        steps = (arc.child for arc in case.below[self._node])
        nodes = case.ancestors([self._node, *steps, *self._leaves])[:MOST_NODES]
        conditions = [rules[node].when for node in nodes]
        conditions += [arc.when for node in nodes for arc in case.above[node][:MOST_SHARES]]
        conditions += [rules[node].goal for node in nodes if case.result.activity.met[node]]
        for each in dict.fromkeys(_comparisons(conditions)):
            for signal, other in ((each.left, each.right), (each.right, each.left)):
                if isinstance(signal, Call):
                    start = self._as_it_was(str(signal))
                    limit = case.signal(str(other)) if isinstance(other, Call) else other
                    yield from (replace(start, to=value) for value in _beside(limit, start.was))


def _beside(limit: float, value: float) -> tuple[float, ...]:
    if limit == TRUE and value in (0, 1):
        return (1 - value,)
    step = abs(limit) / 100 or 0.01
    return (limit, limit + step, limit - step) if math.isfinite(limit) else ()


def _comparisons(conditions: Iterable[Condition | None]) -> Iterator[Comparison]:
    for each in filter(None, conditions):
        yield from [each] if isinstance(each, Comparison) else _comparisons(each.parts)


def _rounded(value: float, *, up: bool) -> float:
    if not value:
        return value
    places = DIGITS - 1 - math.floor(math.log10(abs(value)))
    return round((math.ceil if up else math.floor)(value * 10.0**places) / 10.0**places, places)

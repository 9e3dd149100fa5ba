"""One cycle as plain data, and the same cycle decided again."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from heed.errors import InputError
from heed.executive.blueprint import Blueprint
from heed.executive.contention import Contest
from heed.executive.decision import Decision, Link, Table
from heed.executive.grounds import Grounds
from heed.executive.mesh import Activity, Mesh
from heed.executive.outline import Outline
from heed.executive.syntax import parse_call, plainest
from heed.executive.weights import Weights


@dataclass(frozen=True, slots=True)
class Record:
    """All that activation and contention consumed in one cycle, and what came of it."""

    time: float
    """In seconds, on the executive's clock."""
    cycle: int
    grounds: Grounds
    signals: Table
    winners: Mapping[str, str]
    activations: Table
    rates: Table
    values: Mapping[str, float]
    proposals: Mapping[str, Mapping[str, float]]
    overruled: bool
    _edges: Callable[[], list[Link]]

    @classmethod
    def of(cls, decision: Decision) -> "Record":
        return cls(
            decision.time,
            decision.cycle,
            decision.grounds,
            decision.signals,
            decision.winners,
            decision.activations,
            decision.rates,
            decision.values,
            decision.proposals,
            decision.overruled,
            lambda: decision.edges,
        )

    @property
    def outline(self) -> Outline:
        return self.grounds.blueprint.outline

    @property
    def weights(self) -> Weights:
        return self.grounds.blueprint.weights

    @property
    def edges(self) -> list[Link]:
        return self._edges()


class Compiled:
    """A record's blueprint, compiled for its signals and for some weights."""

    def __init__(self, record: Record, weights: Weights) -> None:
        self._made_for = record.grounds.blueprint, record.signals.index, weights
        self.blueprint = replace(record.grounds.blueprint, weights=weights)
        self.slots = slots = _slots(self.blueprint, record.signals.index)
        self.mesh = Mesh(self.blueprint, slots, lambda signal: slots[str(signal)])
        self.contest = Contest(self.blueprint)

    def adapted(self, record: Record, weights: Weights) -> "Compiled":
        """Return what serves another record. It is compiled anew only if its shape differs."""
        wanted = record.grounds.blueprint, record.signals.index, weights
        if wanted == self._made_for:
            return self
        if _shape(*wanted) != _shape(*self._made_for):
            return Compiled(record, weights)
        other = copy(self)
        other._made_for, other.mesh = wanted, copy(self.mesh)
        other.blueprint = replace(record.grounds.blueprint, weights=weights)
        other.mesh.weigh_all(other.blueprint)
        return other


@dataclass(frozen=True, slots=True)
class Rerun:
    winners: dict[str, str]
    activations: Table
    holders: Sequence[int]
    """By place in the outline; with those that claim nothing, or wait for a cancel."""
    running: Sequence[int]
    """Those of the holders that need not wait."""
    incumbents: Sequence[int]
    margin: float
    """The one that applied."""
    activity: Activity
    compiled: Compiled
    record: Record
    """The one that was run again."""

    @property
    def agrees(self) -> bool:
        """Whether the winners are the recorded ones."""
        return self.winners == self.record.winners

    @property
    def unheard(self) -> set[str]:
        """The signals of added inputs that the record lacks, and that were left out."""
        taught, parts = self.compiled.blueprint.weights, self.record.outline.parts
        added = (key.source for part in parts for key in taught.added_to(part.name))
        return {source for source in added if source not in self.compiled.slots}


def rerun(record: Record, weights: Weights | None = None, *, after: Rerun | None = None) -> Rerun:
    """Work out conditions, activation and contention again. No leaf is ticked.

    Args:
        weights: in place of all that had been taught.
        after: the rerun of the record before. Give it when going through a recording: it saves
            compiling, and with other weights the margin then favours the rerun's own holders.
    """
    grounds, taught = record.grounds, weights or record.weights
    compiled = after.compiled.adapted(record, taught) if after else Compiled(record, taught)
    mesh, contest, parts = compiled.mesh, compiled.contest, record.outline.parts
    incumbents = grounds.incumbents
    if weights and after and not after.agrees and record.cycle > after.record.cycle:
        names = (after.record.outline.parts[i].name for i in after.holders)
        incumbents = [mesh.index[name] for name in names if name in mesh.index]
    activity = mesh.run(record.signals.array, *mesh.masks(grounds.gates, grounds.spent))
    activation, margins = activity.activation, (grounds.margin, grounds.persistent_margin)
    holders, margin = contest.settle(activation, incumbents, *margins)
    granted = contest.granted(holders, grounds.withheld)
    winners = {claim: parts[i].name for i in granted for claim in parts[i].claims}
    table = Table(mesh.index, activation)
    return Rerun(winners, table, holders, granted, incumbents, margin, activity, compiled, record)


def _shape(blueprint: Blueprint, recorded: Mapping[str, int], weights: Weights) -> object:
    """Return all that compiling depends on, but for the edges' weights and the taught factors."""
    parts, edges, inputs = blueprint.outline
    keys = [key for key, _ in edges]
    rules = blueprint.rules, blueprint.whens, blueprint.leaves
    return parts, keys, inputs, rules, recorded, weights.added


def _slots(blueprint: Blueprint, recorded: Mapping[str, int]) -> dict[str, int]:
    """Return the slot of each signal that is read, however the blueprint spells it."""
    conditions = [*blueprint.whens, *(c for r in blueprint.rules for c in (r.goal, r.when))]
    needed = {str(signal) for each in conditions if each for signal in each.signals()}
    needed |= {key.source for key, _ in blueprint.outline.inputs}
    wanted = needed | {key.source for key in blueprint.weights.added}
    slots = dict(recorded)
    if wanted - slots.keys():
        plain = {plainest(parse_call(name)): slot for name, slot in recorded.items()}
        for name in wanted - slots.keys():
            with suppress(KeyError, InputError):
                slots[name] = plain[plainest(parse_call(name))]
    if lacking := needed - slots.keys():
        raise InputError(f"a recorded decision lacks the signal '{min(lacking)}', which it read")
    return slots

"""Why a node did not win."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, TypeAlias

from heed.executive.grounds import Gate
from heed.executive.terms import Condition
from heed.explanation.case import Arc, Case

Cause: TypeAlias = Literal[
    "absent", "done", "condition", "turn", "paused", "queued", "failed", "spare", "parent", "idle",
    "priority", "outbid", "margin", "tie", "claim", "cancel",
]  # fmt: skip

MOST_REASONS = 8
"""A shared node may have thousands of parents, each with a reason of its own."""

_GATES: dict[Gate, tuple[Cause, str]] = {
    Gate.FINISHED: ("done", "{child} had finished as a step of {parent}"),
    Gate.OUT_OF_TURN: ("turn", "it was not the turn of {child} in {parent}"),
    Gate.PAUSED: ("paused", "the task {child} was paused"),
    Gate.QUEUED: ("queued", "the task {child} was queued behind earlier tasks"),
    Gate.FAILED: ("failed", "{child} had failed in {parent}, and its 'else' had taken over"),
    Gate.SPARE: ("spare", "{child} is an 'else' in {parent}, whose step had not failed"),
}


@dataclass(frozen=True)
class Reason:
    cause: Cause
    node: str
    """The one that it is about: the node in question, one above it, or one of its steps."""
    text: str
    signals: Mapping[str, float] = field(default_factory=dict)
    """Those of the condition, if one is the cause."""


def why_not(case: Case, node: int) -> tuple[Reason, ...]:
    """Return what kept a node that did not win from winning, the nearest cause first."""
    return tuple(islice(_reasons(case, node, set()), MOST_REASONS))


def defeat(case: Case, loser: int, holder: int) -> Reason:
    """Return why a released leaf gave way to a holder with which it shares a claim."""
    lost, won = case.parts[loser], case.parts[holder]
    low, high = case.activation[loser], case.activation[holder]
    cause: Cause
    if won.priority > lost.priority:
        cause = "priority"
        text = f"has priority {lost.priority}, below the {won.priority} of {won.name}"
    elif high > low:
        cause = "outbid"
        text = f"lost to {won.name} by {high - low:.3g}: {low:.4g} against {high:.4g}"
    elif holder in case.result.incumbents:
        cause, margin = "margin", case.result.margin
        widened = ", as persistence had widened it" * (margin > case.record.grounds.margin)
        text = (
            f"had {low:.4g} against the {high:.4g} of {won.name}, but had to pass "
            f"{high * (1 + margin):.4g}: the holder's margin of {100 * margin:.3g} %{widened}"
        )
    else:
        cause, text = "tie", f"tied at {low:.4g} with {won.name}, which is written first"
    if not set(lost.claims) <= set(won.claims):
        shared = " and ".join(claim for claim in lost.claims if claim in won.claims)
        cause, text = "claim", f"needs all its claims, and for {shared} it {text}"
    return Reason(cause, lost.name, f"{lost.name} {text}")


def contested(case: Case, leaf: int) -> Reason:
    """Return why a released leaf did not run."""
    name, holders = case.name(leaf), case.result.holders
    if leaf in holders:
        claims = " and ".join(
            c for c in case.parts[leaf].claims if c in case.record.grounds.withheld
        )
        text = f"{name} had won, but waited for the last holder of {claims} to confirm a cancel"
        return Reason("cancel", name, text)
    rivals = case.rivals(leaf)
    return defeat(case, leaf, next(holder for holder in holders if holder in rivals))


def _reasons(case: Case, node: int, seen: set[int]) -> Iterator[Reason]:
    if node in seen:
        return
    seen.add(node)
    name, rule, activity = case.name(node), case.blueprint.rules[node], case.result.activity
    if case.activation[node]:
        if workers := case.workers(node):
            yield from (contested(case, leaf) for leaf in workers)
            return
        yield Reason("idle", name, f"{name} was released, but none of its steps was")
        for arc in sorted(case.below[node], key=lambda arc: arc.gate != Gate.FREE):
            yield from _reasons(case, arc.child, seen) if arc.open else _shut(case, arc, seen)
        return
    if rule.goal and activity.met[node]:
        yield _conditional(case, "done", name, f"{name} was done: its goal {{}} held", rule.goal)
        return
    if node in case.record.grounds.spent:
        yield Reason("done", name, f"{name} had finished, and waited for its goal '{rule.goal}'")
    if not any(arc.open for arc in case.above[node]):
        for arc in case.above[node]:
            yield from _shut(case, arc, seen)
    if rule.when and not activity.truth[case.mesh.ready[node]]:
        yield _conditional(
            case, "condition", name, f"{name} runs when {{}}, which was false", rule.when
        )


def _shut(case: Case, arc: Arc, seen: set[int]) -> Iterator[Reason]:
    parent, child = case.name(arc.parent), case.name(arc.child)
    if not case.activation[arc.parent]:
        yield Reason("parent", child, f"{child} is a step of {parent}, which was not released")
        yield from _reasons(case, arc.parent, seen)
    elif arc.gate in _GATES:
        cause, text = _GATES[arc.gate]
        text = text.format(child=child, parent=parent)
        current = [case.name(a.child) for a in case.below[arc.parent] if a.gate == Gate.FREE]
        if arc.gate == Gate.OUT_OF_TURN and current:
            text += f", but that of {current[0]}"
        yield Reason(cause, child, text)
    elif arc.when and not arc.allowed:
        text = f"{parent} runs {child} when {{}}, which was false"
        yield _conditional(case, "condition", child, text, arc.when)


def _conditional(case: Case, cause: Cause, node: str, text: str, condition: Condition) -> Reason:
    """Put a condition in the place of the last {} in a text, and add its signals' values."""
    signals = {str(signal): case.signal(str(signal)) for signal in condition.signals()}
    values = ", ".join(f"{name} = {value:.4g}" for name, value in signals.items())
    before, _, after = text.rpartition("{}")
    return Reason(cause, node, f"{before}'{condition}'{after}{values and f': {values}'}", signals)

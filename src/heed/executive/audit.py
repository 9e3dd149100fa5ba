"""Checks all that can be known of a library before any task gives it arguments."""

from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from heed.errors import InputError, Origin, unknown
from heed.executive.factory import check_leaf
from heed.executive.library import Entry, Library
from heed.executive.signals import SignalBoard
from heed.executive.terms import Call, Condition
from heed.shipped import CONFIG

MAX_DEPTH = 40


def audit(library: Library, board: SignalBoard, resources: Collection[str]) -> None:
    """Refuse an unknown schema, signal, resource or behaviour, a wrong arity, or a cycle."""
    for entry in dict.fromkeys(library.entries.values()):
        for call, origin in _calls(entry):
            library.entry_for(call, origin, where=f"the steps of '{entry.key}'")
        for signal, origin, part in (*_own_signals(entry), *_step_signals(entry)):
            if signal.arguments or signal.name not in entry.head.arguments:
                board.check(signal, origin, where=f"the {part} of '{entry.key}'")
        if entry.variadic:
            repeated = entry.head.arguments[-1]
            for signal, origin, part in _own_signals(entry):
                if repeated in (signal.name, *signal.arguments):
                    cause = f"'{repeated}' repeats, so it may stand in steps but not in the {part}"
                    raise InputError(cause, origin)
        for i, claim in enumerate(entry.schema.claims):
            if claim not in resources:
                where = f"the claims of '{entry.key}' (declare your own under 'resources:')"
                raise unknown("resource", claim, resources, entry.origin("claims", i), where=where)
        check_leaf(entry)
    for standing, origin in (each for same in library.standing.values() for each in same):
        library.entry_for(standing.task, origin)
        for signal in (*_read_by(standing.when), *_read_by(standing.until)):
            board.check(signal, origin, where=f"the standing task '{standing.task}'")
    for signal, origin in library.reported:
        board.parsed(str(signal), origin)
    _check_nesting(library)


def _calls(entry: Entry) -> Iterator[tuple[Call, Origin]]:
    schema = entry.schema
    for i, step in enumerate(schema.children):
        yield step.task, entry.origin(schema.children_key, i, "task")
        if step.fallback and not step.skips:
            yield step.fallback, entry.origin(schema.children_key, i, "else")
    if schema.like:
        yield schema.like, entry.origin("like")


def _own_signals(entry: Entry) -> Iterator[tuple[Call, Origin, str]]:
    schema = entry.schema
    for key in ("goal", "when", "fails_when"):
        for signal in _read_by(getattr(schema, key)):
            yield signal, entry.origin(key), "goal" if key == "goal" else "condition"
    for key in ("stimuli", "inhibitors"):
        for signal in getattr(schema, key):
            yield signal, entry.origin(key, str(signal)), key


def _step_signals(entry: Entry) -> Iterator[tuple[Call, Origin, str]]:
    schema = entry.schema
    for i, step in enumerate(schema.children):
        for key in ("when", "until"):
            for signal in _read_by(getattr(step, key)):
                yield signal, entry.origin(schema.children_key, i, key), "condition"


def _read_by(condition: Condition | None) -> Iterator[Call]:
    return condition.signals() if condition else iter(())


def _check_nesting(library: Library) -> None:
    uses = {
        name: {call.name: origin for call, origin in _calls(entry)}
        for name, entry in library.entries.items()
    }
    depth: dict[str, int] = {}
    try:
        for name in TopologicalSorter(uses).static_order():
            depth[name] = 1 + max((depth[used] for used in uses[name]), default=0)
            if depth[name] > MAX_DEPTH:
                cause = f"'{name}' nests schemas deeper than the limit of {MAX_DEPTH} levels"
                raise InputError(cause, library.entries[name].origin())
    except CycleError as error:
        cycle = error.args[1][::-1]
        origins = [uses[user][used] for user, used in pairwise(cycle)]
        raise InputError(
            f"the schemas form a cycle: {' -> '.join(cycle)}. To loop, write 'repeat: true' "
            "beside a sequence; to build on a shipped schema, call it as heed.NAME.",
            min(origins, key=lambda origin: origin.file.is_relative_to(CONFIG)),
        ) from None

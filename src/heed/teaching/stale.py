"""Finds the taught weights that edits to the tasks or the site have left with nothing to act on."""

from collections import defaultdict
from typing import NamedTuple

from heed.errors import InputError
from heed.executive.executive import Executive
from heed.executive.library import Entry
from heed.executive.memory import ROOT
from heed.executive.syntax import parse_call
from heed.executive.weights import ANY, Key, Weights, schema_of
from heed.teaching.rivalries import steps_of


class Stale(NamedTuple):
    """Weights that do nothing now. They stay in the file, and apply again if the cause goes."""

    cause: str
    keys: tuple[Key, ...]

    def __str__(self) -> str:
        nodes = ", ".join(dict.fromkeys(key.node for key in self.keys))
        return f"what was taught about {nodes} no longer applies, and is kept: {self.cause}"


def stale_weights(weights: Weights, executive: Executive) -> list[Stale]:
    """Return, by cause, the weights whose schema, step, signal, place or object is gone."""
    found = defaultdict(list)
    for keys, check in ((weights.factors, _check_factor), (weights.added, _check_added)):
        for key in keys:
            try:
                check(key, executive)
            except InputError as error:
                found[error.cause].append(key)
    return [Stale(cause, tuple(keys)) for cause, keys in found.items()]


def _check_factor(key: Key, executive: Executive) -> None:
    entry = _entry(key.node, executive)
    if key.kind != "parents":
        written = {signal.name for signal in getattr(entry.schema, key.kind)}
        # A parameter may name any signal.
        if schema_of(key.source) not in written and written.isdisjoint(entry.head.arguments):
            cause = f"'{schema_of(key.source)}' is not among the {key.kind} of '{entry.key}'"
            raise InputError(cause)
        if "(" in key.source:
            executive.check_signal(key.source)
    elif key.source not in (ANY, ROOT):
        _entry(key.source, executive)
        if key.node not in steps_of(key.source, executive.library):
            raise InputError(f"'{key.node}' is not a step of '{key.source}'")


def _check_added(key: Key, executive: Executive) -> None:
    _entry(key.node, executive)
    executive.check_signal(key.source)


def _entry(node: str, executive: Executive) -> Entry:
    """Return the schema of a node that could be started; a bare name stands for any instance."""
    call = parse_call(node)
    if call.arguments or call.name not in executive.library.entries:
        executive.check(node)
    return executive.library.entries[call.name]

"""Finds the chains of weights that decide between two nodes.

A lesson spreads over all the edges from a fork down to the leaves that contend, so no one factor
says much. What counts is the product along one chain against the product along the other.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from heed.executive.library import Library
from heed.executive.memory import ROOT
from heed.executive.syntax import parse_call
from heed.executive.weights import ANY, Key
from heed.teaching.moments import Situation
from heed.teaching.takeovers import Takeover

Chain: TypeAlias = tuple[Key, ...]
"""Edges, from a fork downwards."""


class Rivalry(NamedTuple):
    one: Chain
    other: Chain


def rivalries_in(takeovers: Iterable[Takeover]) -> list[Rivalry]:
    """Return each pair of siblings that contended, as it stood while the person steered longest."""
    seconds: dict[Situation, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))
    for frames in (frames for takeover in takeovers for frames in takeover.frames):
        (steered, seen), more = seconds[frames.situation], float(frames.seconds.sum())
        seconds[frames.situation] = steered + more * (not frames.approved), seen + more
    found: dict[frozenset[str], Rivalry] = {}
    for situation in sorted(seconds, key=seconds.__getitem__, reverse=True):
        for rivalry in _forks(situation):
            found.setdefault(frozenset(chain[0].node for chain in rivalry), rivalry)
    return list(found.values())


def rivalries_of_tasks(
    keys: Iterable[Key], library: Library, gain: Callable[[Key], float]
) -> list[Rivalry]:
    """With no lessons to go by, pair the tasks that have factors, each by its most changed chain.

    A task with no such rival is paired with an empty chain, which stands for any other task.
    """
    children: dict[str, list[str]] = defaultdict(list)
    for node, kind, source in sorted(keys):
        if kind == "parents" and source != ANY:
            children[source].append(node)

    def strongest(edge: Key, above: frozenset[str]) -> Chain:
        if edge.node not in below:
            steps = dict.fromkeys([*children[edge.node], *steps_of(edge.node, library)])
            own = (n for n in steps if n not in above and _about(n) == _about(edge.node))
            chains = [strongest(Key(n, "parents", edge.node), above | {n}) for n in own]
            below[edge.node] = max(
                chains, key=lambda chain: abs(sum(math.log(gain(k)) for k in chain)), default=()
            )
        return edge, *below[edge.node]

    below: dict[str, Chain] = {}
    tasks = [strongest(Key(task, "parents", ROOT), frozenset([task])) for task in children[ROOT]]
    return [Rivalry(*pair) for pair in combinations(tasks + [()] * (len(tasks) == 1), 2)]


def steps_of(node: str, library: Library) -> list[str]:
    """Return the nodes that the schemas put directly under a node."""
    call = parse_call(node)
    if (entry := library.entries.get(call.name)) is None:
        return []
    parameters, schema = entry.head.arguments, entry.schema
    first = dict(zip(parameters, call.arguments, strict=False))
    repeats = [first | {p: a} for p in parameters[-1:] for a in call.arguments[len(parameters) :]]
    calls = [schema.like, *(c for step in schema.children for c in (step.task, step.fallback))]
    return [str(each.bind(bound)) for bound in (first, *repeats) for each in calls if each]


def _forks(situation: Situation) -> Iterator[Rivalry]:
    edges: dict[str, list[Key]] = defaultdict(list)
    for key, _ in situation.outline.edges:
        edges[key.source].append(key)
    claims = {part.name: set(part.claims) for part in situation.contenders}

    @cache
    def chains(edge: Key) -> Mapping[str, Chain]:
        """Return a chain to each contender under an edge, in the order of writing."""
        found: dict[str, Chain] = {edge.node: (edge,)} if edge.node in claims else {}
        for lower in edges[edge.node]:
            for leaf, chain in chains(lower).items():
                found.setdefault(leaf, (edge, *chain))
        return found

    for siblings in list(edges.values()):
        for one, other in combinations(map(chains, siblings), 2):
            ours, theirs = _apart(one, other), _apart(other, one)
            if ours and theirs and claims[ours[0]] & claims[theirs[0]]:
                yield Rivalry(one[ours[0]], other[theirs[0]])


def _apart(leaves: Mapping[str, Chain], shared: Mapping[str, Chain]) -> Sequence[str]:
    return [leaf for leaf in leaves if leaf not in shared]


def _about(node: str) -> tuple[str, ...]:
    return parse_call(node).arguments

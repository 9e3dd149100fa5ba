"""Says what one set of weights does that another does not."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from heed.executive.library import Library
from heed.executive.memory import ROOT
from heed.executive.weights import ANY, Key, Weights
from heed.teaching.rivalries import rivalries_in, rivalries_of_tasks
from heed.teaching.takeovers import Takeover

NOTICEABLE = 1.15
"""The least ratio that is worth a sentence."""


class Change(NamedTuple):
    kind: Literal["added", "removed", "preference", "parents", "stimuli", "inhibitors"]
    node: str
    other: str
    """The rival, the parent or the signal."""
    ratio: float
    """For what is added or removed, its weight."""
    text: str


def changes(
    before: Weights, after: Weights, takeovers: Sequence[Takeover], library: Library
) -> list[Change]:
    """Return the net effects: inputs that came or went, then the others, largest first.

    A preference is the ratio of two nodes' top-down pull, over what it was before. Their stimuli
    and inhibitors come on top of it. The takeovers, or failing them the library, give the chains.
    """

    def gain(key: Key) -> float:
        return after.factor(key) / before.factor(key)

    keys = sorted(before.factors.keys() | after.factors.keys())
    keys = [key for key in keys if before.factors.get(key) != after.factors.get(key)]
    found, told = [], set[Key]()
    rivalries = rivalries_in(takeovers) or rivalries_of_tasks(keys, library, gain)
    for one, other in rivalries:
        ratio = math.prod(map(gain, one)) / math.prod(map(gain, other))
        found.append(_preference(one[0].node, other[0].node if other else "other tasks", ratio))
        told |= _terms(one) ^ _terms(other)
    # The schemas' factors that are on both chains cancel there, but not against other tasks.
    for one, _ in sorted(rivalries, key=lambda rivalry: -len(rivalry.one)):
        if chain := [k.general for k in one if k.general in keys and k.general not in told]:
            found.append(_chain(chain, math.prod(map(gain, chain))))
            told |= set(chain)
    found += [
        _factor(key, gain(key))
        for key in keys
        if key not in told and (key == key.general or _matters(gain(key) / gain(key.general)))
    ]
    found += [
        _factor(key, weight / before.added[key])
        for key, weight in after.added.items()
        if key in before.added
    ]
    found.sort(key=lambda change: -abs(math.log(change.ratio)))
    return [
        *_inputs("added", after, before),
        *_inputs("removed", before, after),
        *(change for change in found if _matters(change.ratio)),
    ]


def extent(takeovers: Sequence[Takeover]) -> str:
    """Return words such as "2 takeovers, 3.4 s of steering"."""
    seconds = sum(takeover.seconds for takeover in takeovers)
    return f"{len(takeovers)} takeover{'s' * (len(takeovers) != 1)}, {seconds:.1f} s of steering"


def _matters(ratio: float) -> bool:
    return max(ratio, 1 / ratio) >= NOTICEABLE


def _times(ratio: float) -> str:
    size = max(ratio, 1 / ratio)
    return f"{size:.1f}x" if size < 10 else f"{size:,.0f}x"


def _preference(node: str, rival: str, ratio: float) -> Change:
    if ratio < 1:
        node, rival, ratio = rival, node, 1 / ratio
    text = f"{node} {'are' if node == 'other tasks' else 'is'} preferred {_times(ratio)}"
    return Change("preference", node, rival, ratio, f"{text} over {rival}")


def _terms(chain: Sequence[Key]) -> set[Key]:
    return {term for key in chain for term in key.terms}


def _chain(chain: Sequence[Key], ratio: float) -> Change:
    top = _factor(chain[0], ratio)
    steps = ", ".join(key.node for key in chain[1:])
    return top._replace(text=f"{top.text}, counting its steps ({steps})") if steps else top


def _factor(key: Key, ratio: float) -> Change:
    node, kind, source = key
    much = f"{_times(ratio)} {'more' if ratio > 1 else 'less'}"
    where = {ANY: "wherever it runs", ROOT: "as a task"}.get(source, f"under {source}")
    text = {
        "parents": f"{node} gets {much} attention {where}",
        "stimuli": f"{node} answers {much} strongly to {source}",
        "inhibitors": f"{node} is held back {much} by {source}",
    }[kind]
    return Change(kind, node, source, ratio, text)


def _inputs(
    what: Literal["added", "removed"], having: Weights, lacking: Weights
) -> Iterator[Change]:
    for key in sorted(having.added.keys() - lacking.added.keys()):
        verb, weight = "stimulates" if key.kind == "stimuli" else "holds back", having.added[key]
        text = f"{what}: {key.source} {verb} {key.node}, with weight {weight:g}"
        yield Change(what, key.node, key.source, weight, text)

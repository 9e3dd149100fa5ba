"""All that is needed to decide again, and that lasts for longer than a cycle."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from heed.executive.outline import Outline
from heed.executive.terms import Condition
from heed.executive.weights import Key, Weights


class Rule(NamedTuple):
    """What a node's schema says of when it runs."""

    goal: Condition | None
    when: Condition | None
    background: bool


@dataclass(frozen=True, eq=False)
class Blueprint:
    """It is the same object for as long as working memory's shape and all its weights stay."""

    outline: Outline
    rules: tuple[Rule, ...]
    """By part of the outline."""
    whens: tuple[Condition | None, ...]
    """By edge of the outline."""
    leaves: tuple[int, ...]
    """The concrete parts in the order of writing, which settles ties."""
    weights: Weights


class Feed(NamedTuple):
    """A stimulus or an inhibitor of one node. The key of an added one may name a whole schema."""

    node: str
    key: Key
    written: float | None
    """None if it was added by teaching."""

    def weight(self, taught: Weights) -> float:
        if self.written is None:
            return taught.added[self.key]
        return self.written * taught.factor(self.key)


def feeds_of(outline: Outline, taught: Weights, signals: Container[str]) -> list[Feed]:
    """Return the written inputs, then those that teaching added, if their signals exist."""
    feeds = [Feed(key.node, key, written) for key, written in outline.inputs]
    for part in outline.parts[1:] if taught.added else ():
        feeds += [
            Feed(part.name, k, None) for k in taught.added_to(part.name) if k.source in signals
        ]
    return feeds

"""What has been taught: factors on the written weights, and inputs that were not written.

A weight leads into a node, from a parent or from a signal. It is its written value times a factor
for the node's schema, which carries over to new tasks, times one for the instance alone.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["parents", "stimuli", "inhibitors"]

ANY = "any parent"
LEAST, MOST = 1e-4, 1e4
"""The range of a taught weight."""


def schema_of(name: str) -> str:
    """Return a node's schema, or a signal's family: `reach` for `reach(red)`."""
    return name.partition("(")[0]


class Key(NamedTuple):
    """Names a weight into `node` from `source`. With no arguments, they are schema and family."""

    node: str
    kind: Kind
    source: str

    @property
    def general(self) -> "Key":
        """The key of the schema's factor."""
        source = ANY if self.kind == "parents" else schema_of(self.source)
        return Key(schema_of(self.node), self.kind, source)

    @property
    @lru_cache(maxsize=8192)  # noqa: B019  # an explanation asks for each a hundred times
    def terms(self) -> tuple["Key", ...]:
        """The keys of all the factors on this weight."""
        return (self,) if self.general == self else (self.general, self)


@dataclass(frozen=True)
class Weights:
    """A whole, numbered snapshot."""

    number: int = 0
    factors: Mapping[Key, float] = field(default_factory=dict)
    added: Mapping[Key, float] = field(default_factory=dict)
    """Stimuli and inhibitors, with their weights, for a schema or for one instance."""

    def factor(self, key: Key) -> float:
        return math.prod(self.factors.get(term, 1.0) for term in key.terms) if self.factors else 1.0

    def added_to(self, node: str) -> list[Key]:
        return [key for key in self.added if key.node in (node, schema_of(node))]

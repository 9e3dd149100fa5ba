"""The shape of working memory as it was written, in plain data that can be sent and stored."""

from typing import NamedTuple

from heed.executive.weights import Key


class Weight(NamedTuple):
    key: Key
    written: float


class Part(NamedTuple):
    """One node."""

    name: str
    takes_max: bool
    claims: tuple[str, ...]
    priority: int


class Outline(NamedTuple):
    parts: tuple[Part, ...]
    """Parents come before their children."""
    edges: tuple[Weight, ...]
    """In the order of `Decision.edges`."""
    inputs: tuple[Weight, ...]
    """The stimuli and inhibitors."""

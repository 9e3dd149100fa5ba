"""Where a node's activation came from, in numbers that add up.

activation = Σ amounts of parents and stimuli / (1 + Σ amounts of inhibitors)
"""

from dataclasses import dataclass

from heed.executive.weights import Key
from heed.explanation.case import Case


@dataclass(frozen=True)
class Share:
    """What one parent or signal gave: amount = value · written · taught."""

    key: Key
    value: float
    """The parent's activation, or the signal clipped to [0, 1]."""
    written: float | None
    """None for an input that teaching added; `taught` is then its whole weight."""
    taught: float
    amount: float


@dataclass(frozen=True)
class Account:
    node: str
    activation: float
    shares: tuple[Share, ...]
    """Parents first, the strongest leading. Under `parents: max`, the others are left out."""


def account(case: Case, node: int) -> Account:
    """Return the account of a released node."""
    taught, name = case.blueprint.weights, case.name(node)
    parents = [
        _share(arc.key, case.activation[arc.parent], arc.written, taught.factor(arc.key))
        for arc in case.above[node]
        if arc.open
    ]
    parents.sort(key=lambda share: -share.amount)
    inputs = [
        _share(
            key,
            min(max(case.signal(key.source), 0.0), 1.0),
            written,
            taught.added[key] if written is None else taught.factor(key),
        )
        for owner, key, written in case.mesh.feeds
        if owner == name
    ]
    heard = parents[:1] if case.parts[node].takes_max else parents
    return Account(name, case.activation[node], (*heard, *inputs))


def chain(case: Case, node: int) -> tuple[Account, ...]:
    """Return the accounts from a task down to a released node, by the strongest parents."""
    accounts = []
    while node:
        accounts.append(account(case, node))
        node = case.mesh.index[accounts[-1].shares[0].key.source]
    return tuple(reversed(accounts))


def _share(key: Key, value: float, written: float | None, taught: float) -> Share:
    return Share(key, value, written, taught, value * (written or 1.0) * taught)

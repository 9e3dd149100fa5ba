"""What an explanation says of a winner, and of the node in question."""

from dataclasses import dataclass

from heed.explanation.accounts import Account
from heed.explanation.flips import SignalFlip, WeightFlip
from heed.explanation.reasons import Cause, Reason


@dataclass(frozen=True)
class Standing:
    node: str
    resources: tuple[str, ...]
    activation: float
    chain: tuple[Account, ...]
    """From its task down to itself."""
    rival: str | None = None
    """The runner-up for any of its resources."""
    lead: float | None = None
    """Its activation less the rival's; negative if it won by its priority or the margin."""
    cause: Cause | None = None
    """Of the rival's defeat."""


@dataclass(frozen=True)
class Fate:
    node: str
    won: bool
    """An abstract node wins through a leaf that works for it."""
    reasons: tuple[Reason, ...]
    """Why it did not win."""
    chain: tuple[Account, ...] = ()
    """Down to itself, or to the leaf that worked for it; empty if it was not released."""
    by_weight: WeightFlip | None = None
    by_signal: SignalFlip | None = None
    """The smallest changes that would have made it win if it lost, or lose if it won."""

"""The sets of contenders that could win the wheels together, and how well each fits a command."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from heed.arrays import FloatArray, IntArray
from heed.executive.outline import Part
from heed.executive.relays import WHEELS
from heed.teaching.takeovers import Frames

NOBODY = -1
KNEE, FULL_TURN = 1.2, 2.2
"""In σ: the turn from which the scale flattens out, and how far the sharpest turn is from none."""
ANY_SPEED = 0.75
"""The share of a difference in speed that is overlooked when both turn hard the same way."""


@dataclass(frozen=True)
class Options:
    """Contention as two draws: a first winner among all, then one among those that fit beside it.

    A *pick* is one contender in one draw. An option is a first pick and a second, or NOBODY.
    """

    contender: IntArray
    draw: IntArray
    """Of each pick."""
    picks: IntArray
    """Shape (options, 2)."""
    holders: IntArray
    """Shape (options, 2): the contender that holds each wheel, or NOBODY."""


@lru_cache(maxsize=1024)
def options_of(contenders: tuple[Part, ...]) -> Options:
    contender, draw = list(range(len(contenders))), [0] * len(contenders)
    picks = []
    for first, part in enumerate(contenders):
        beside = [
            i for i, other in enumerate(contenders) if set(part.claims).isdisjoint(other.claims)
        ]
        picks += [(first, len(contender) + k) for k in range(len(beside))] or [(first, NOBODY)]
        contender += beside
        draw += [draw[-1] + 1] * len(beside)

    def holder(option: tuple[int, int], wheel: str) -> int:
        members = (contender[pick] for pick in option if pick != NOBODY)
        return next((i for i in members if wheel in contenders[i].claims), NOBODY)

    holders = [[holder(option, wheel) for wheel in WHEELS] for option in picks]
    return Options(np.array(contender), np.array(draw), np.array(picks), np.array(holders))


def likelihoods(frames: Frames, sigma: FloatArray) -> FloatArray:
    """Return exp(−½ |(u* − u) / σ|²) for each frame and option; 0 where `u` is unknown."""
    holders = options_of(frames.situation.contenders).holders
    commands = np.where(holders == NOBODY, 0.0, frames.proposals[:, holders, [0, 1]])
    fits: FloatArray = np.exp(-0.5 * distances(commands, frames.commands[:, None], sigma) ** 2)
    return fits


def distances(proposals: FloatArray, commands: FloatArray, sigma: FloatArray) -> FloatArray:
    """Return how many σ lie between velocities of shape (..., 2); inf where one is unknown.

    People turn the way that a controller would, but seldom as hard. So turns are compared on a
    scale that flattens out, on which a gentle turn is nearer to a sharp one than to none. How
    much they slow down for a turn is a habit of their own, and counts for little.
    """
    forward = (proposals[..., 0] - commands[..., 0]) / sigma[0]
    ours, theirs = (np.tanh(each[..., 1] / (KNEE * sigma[1])) for each in (proposals, commands))
    forward = forward * (1 - ANY_SPEED * np.maximum(ours * theirs, 0))
    apart = np.hypot(forward, FULL_TURN * (ours - theirs))
    return np.where(np.isnan(apart), np.inf, apart)

"""A stag hunt on a grid, and pairs of independent Q-learners that play it, many pairs at once.

Both hunters move at once, see both positions, and may share a cell. A hunt ends when either stands
on a hare, or both on the stag; whoever is not on a hare then has cooperated. A hunt that lasts
LONGEST_HUNT steps pays nothing and changes no belief. Arrays have the shape (pairs, 2).
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from heed.arrays import BoolArray, FloatArray, IntArray
from heed.team.guilt import guilt
from heed.team.mind import STAG_HUNT, STRANGER, Mind, Values

FIELD = (
    "H...H",
    ".#.#.",
    "h...h",
    ".#.#.",
    "s.S.s",
)
"""H is a hare, S the stag, # a wall. The stag is 2 steps from s and 4 from h; a hare, 4 and 2."""
CELLS = np.array([*"".join(FIELD)])
STARTS = {"near the stag": "s", "near the hares": "h"}
MOVES = ((0, -1), (-1, 0), (1, 0), (0, 1), (0, 0))
"""Left, up, down, right and stay, in rows and columns."""
LONGEST_HUNT = 20
"""Steps."""
DISCOUNT = 0.95
"""For each step: mild enough that the far stag, shared, is worth more than the near hare alone."""
STEP_SIZE = 0.3
"""The share of its error that a value makes up in one step."""
BLOCK = 1000
"""Steps whose random numbers are drawn at once."""


@dataclass(frozen=True)
class Learner:
    """A tabular Q-learner whose ε falls linearly from 1 to 0 over its training."""

    aversion: float = 0.0
    """The weight of guilt in the reward."""
    theory_of_mind: bool = False
    """Without it, the partner is for ever taken to expect what a stranger does."""
    first_value: float = 0.0
    """What every move is taken to be worth until it is tried."""


def felt_reward(mind: Mind[Values], *, own: Values, other: Values, aversion: float) -> Values:
    """Return the reward to learn from: u(own, other) - aversion · guilt."""
    return STAG_HUNT.payoff(own, other) - aversion * guilt(STAG_HUNT, mind, own=own, other=other)


def cooperates(learner: Learner, start: str, seeds: Sequence[int], steps: int) -> BoolArray:
    """Train a pair for each seed, and return whether its greedy policies then catch the stag."""
    pairs = _Pairs(learner, np.flatnonzero(STARTS[start] == CELLS), seeds)
    for step, draws in enumerate(pairs.draws(steps)):
        pairs.learn(draws, epsilon=1 - step / steps)
    return pairs.catch_the_stag()


def _destinations() -> IntArray:
    """Return the cell that each move leads to from each cell, shape (cells, moves)."""
    index = np.arange(CELLS.size).reshape(len(FIELD), -1)
    rows, columns = np.divmod(index.ravel(), index.shape[1])
    edged = np.pad(index, 1, mode="edge")
    ahead = np.column_stack([edged[rows + 1 + down, columns + 1 + right] for down, right in MOVES])
    return np.where(CELLS[ahead] == "#", index.reshape(-1, 1), ahead)


DESTINATIONS = _destinations()
HARE, STAG = CELLS == "H", CELLS == "S"


def _caught(cells: IntArray) -> BoolArray:
    return np.asarray(HARE[cells].any(axis=1) | STAG[cells].all(axis=1))


class _Pairs:
    def __init__(self, learner: Learner, start: IntArray, seeds: Sequence[int]) -> None:
        self.learner, self.start = learner, start
        self.generators = [np.random.default_rng(seed) for seed in seeds]
        states, shape = CELLS.size**2, (len(seeds), 2)
        # A little noise breaks ties, so that no move is favoured.
        noise = np.concatenate([each.random((2 * states, len(MOVES))) for each in self.generators])
        self.values = learner.first_value + 1e-6 * noise
        self.tables = states * np.arange(2 * len(seeds)).reshape(shape)
        self.beliefs = np.multiply.outer(astuple(STRANGER), np.ones(shape))
        self.cells = np.tile(start, (len(seeds), 1))
        self.age = np.zeros(len(seeds), int)

    def draws(self, steps: int) -> Iterator[FloatArray]:
        """Yield a uniform number for each hunter and step, each pair's from its own seed."""
        for done in range(0, steps, BLOCK):
            size = min(BLOCK, steps - done), 2
            yield from np.stack([each.random(size) for each in self.generators], axis=1)

    def learn(self, draws: FloatArray, *, epsilon: float) -> None:
        """Take one ε-greedy step in every hunt, learn from it, and restart the hunts that end."""
        rows = self._rows(self.cells)
        # A draw below ε, divided by ε, is uniform again, and so also picks the move.
        at_random = (draws / epsilon * len(MOVES)).astype(int)
        moves = np.where(draws < epsilon, at_random, self._best(rows))
        self.cells = DESTINATIONS[self.cells, moves]
        ahead = self._rows(self.cells)
        target = DISCOUNT * self.values[ahead, self._best(ahead)]
        caught = _caught(self.cells)
        target[caught] = self._settle(caught)
        self.values[rows, moves] += STEP_SIZE * (target - self.values[rows, moves])
        self.age += 1
        over = caught | (self.age == LONGEST_HUNT)
        self.cells[over], self.age[over] = self.start, 0

    def catch_the_stag(self) -> BoolArray:
        """Return whether one hunt with no exploring ends at the stag, for each pair."""
        cells = np.broadcast_to(self.start, self.cells.shape)
        for _ in range(LONGEST_HUNT):
            moved = DESTINATIONS[cells, self._best(self._rows(cells))]
            cells = np.where(_caught(cells)[:, None], cells, moved)
        return np.asarray(STAG[cells].all(axis=1))

    def _settle(self, caught: BoolArray) -> FloatArray:
        """Return the rewards of the pairs that have caught something, and update their beliefs."""
        own = 1.0 - HARE[self.cells[caught]]
        other = own[:, ::-1]
        mind: Mind[FloatArray] = Mind(*self.beliefs[:, caught])
        if self.learner.theory_of_mind:
            after = mind.after(STAG_HUNT, own=own, other=other)
            self.beliefs[:, caught] = after.belief, after.expectation, after.confidence
        return felt_reward(mind, own=own, other=other, aversion=self.learner.aversion)

    def _rows(self, cells: IntArray) -> IntArray:
        return self.tables + cells * CELLS.size + cells[:, ::-1]

    def _best(self, rows: IntArray) -> IntArray:
        return np.asarray(self.values.take(rows, axis=0).argmax(axis=-1))

"""Does the robot find the expression that a simulated audience stops for, and follow a change?

Each seed is a new simulated audience. From 2 to 12 people a minute pass by, in busy spells of
about 20 minutes with empty ones of about 10 between them. Each expression stops a passer-by with a
probability drawn from 0.05 to 0.6, times that person's own interest (0.5 to 1.5). Whoever stops
faces the camera 1 or 2 s later, for about 15 s. Half of the audiences have a bystander who never
leaves. Halfway through, the probabilities are drawn again, until another expression is the best.

The real faculty hears a count that misses a tenth of the faces and invents one in 2 % of the
pictures. With --pictures it is given pictures instead, made of scikit-image's photograph of an
astronaut, and runs the real detector. The baseline shows the same people a uniformly random
expression. Tries last 10 s; those in the empty spells are not counted.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from skimage.data import astronaut

from bench import maps
from heed.arrays import ByteArray, FloatArray
from heed.curiosity.appeal import PERIOD, PICTURES, Appeal
from heed.curiosity.faculty import Experience
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts
from heed.plea import CHOSEN, EXPRESSIONS, RESOURCE, SHOWN
from heed.site import Site

BUSY, EMPTY, STAY = 1200.0, 600.0, 15.0
"""s, on average."""
MISSED, INVENTED = 0.1, 0.02
CLEAR = 0.1
"""The lead in probability from which an audience has a clear best."""
HELD = 30
"""Tries for which the favourite must stay the best to have been found."""
SEAT, SEATS = 80, (3, 4)
"""Pixels across a face's tile, and the tiles in a picture."""


class Half(NamedTuple):
    """How it went with one taste."""

    lead: float
    right: bool
    """Whether the favourite at the end is the best."""
    worth: float
    """The favourite's probability, over the best's."""
    tries: float
    """Until the best was found; infinite if it never was."""
    won: int
    uniform: int
    oracle: int


@cache
def picture_of(faces: int) -> ByteArray:
    tile = cv2.resize(
        astronaut()[30:210, 135:315, ::-1], (SEAT, SEAT), interpolation=cv2.INTER_AREA
    )
    tiles = np.full((SEATS[0] * SEATS[1], SEAT, SEAT, 3), 128, np.uint8)
    tiles[:faces] = tile
    return np.vstack([np.hstack(row) for row in np.split(tiles, SEATS[0])])


def show(appeal: Appeal, now: float, picture: ByteArray) -> int:
    """Give the faculty a picture from a robot that asks for help. Return the expression's index."""
    still, here = Velocity(0.0, 0.0), Pose(0.0, 0.0, 0.0)
    percepts = Percepts(now, here, here, still)
    asking = Experience(percepts, still, {SHOWN: 1.0}, {}, {RESOURCE: "plead"}, picture)
    return int(appeal.step(asking)[CHOSEN]) - 1


def _traffic(rng: np.random.Generator) -> Iterator[int | None]:
    """Yield how many pass by in each second; None in an empty spell."""
    rate = rng.uniform(2, 12) / 60
    while True:
        yield from rng.poisson(rate, round(rng.exponential(BUSY))).tolist()
        yield from [None] * round(rng.exponential(EMPTY))


class Audience:
    def __init__(self, seed: int, *, pictures: bool) -> None:
        self._rng, self._noise, own = np.random.default_rng(seed).spawn(3)
        self._traffic, self._pictures = _traffic(self._rng), pictures
        self._looking = [(0.0, np.inf)] * self._rng.integers(2)
        self._now, self._shown, self._faces = 0.0, 0, 0
        briefing = Site.load("demo", robot="waffle_pi").briefing()
        self.appeal = Appeal(briefing, own, None if pictures else self._noisy_count)

    def watch(self, taste: FloatArray, tries: int) -> Half:
        """Pass the robot until it has had so many tries in busy spells."""
        best, stopped, right = int(taste.argmax()), np.zeros(3, int), list[bool]()
        while len(right) < tries * PICTURES:
            if (passing := next(self._traffic)) is not None:
                right.append(self.appeal.favourite == EXPRESSIONS[best])
                stopped += sum(self._pass_by(taste) for _ in range(passing))
            self._now += PERIOD
            self._looking = [spell for spell in self._looking if spell[1] > self._now]
            self._faces = sum(start <= self._now for start, _ in self._looking)
            picture = picture_of(self._faces if self._pictures else 0)
            self._shown = show(self.appeal, self._now, picture)
        held = np.flatnonzero(np.convolve(right[::PICTURES], np.ones(HELD), "valid") == HELD)
        worth = taste[EXPRESSIONS.index(self.appeal.favourite)] / taste[best]
        lead = taste[best] - np.sort(taste)[-2]
        return Half(lead, right[-1], worth, held[0] if len(held) else np.inf, *stopped)

    def _pass_by(self, taste: FloatArray) -> FloatArray:
        """Return whether one person stops: for the robot, a uniform choice, and the best."""
        rng = self._rng
        chances = np.array([taste[self._shown], rng.choice(taste), taste.max()])
        stops = rng.random() < chances * rng.uniform(0.5, 1.5)
        start = self._now + rng.uniform(1, 2)
        end = start + rng.exponential(STAY)
        if stops[0]:
            self._looking.append((start, end))
        return stops

    def _noisy_count(self, picture: ByteArray) -> int:
        return self._noise.binomial(self._faces, 1 - MISSED) + (self._noise.random() < INVENTED)


def run(case: tuple[int, int, bool]) -> tuple[Half, Half]:
    seed, tries, pictures = case
    rng = np.random.default_rng([seed, 1])
    first = second = rng.uniform(0.05, 0.6, len(EXPRESSIONS))
    while second.argmax() == first.argmax():
        second = rng.uniform(0.05, 0.6, len(EXPRESSIONS))
    audience = Audience(seed, pictures=pictures)
    return audience.watch(first, tries), audience.watch(second, tries)


def report(title: str, halves: tuple[Half, ...]) -> None:
    lead, right, worth, tries, won, uniform, oracle = np.array(halves, float).T
    clear = lead >= CLEAR
    print(f"{title} (target: it finds the best; chance is {1 / len(EXPRESSIONS):.0%})")
    print(f"  ends on the best: {right.sum():.0f} of {len(right)}", end="; ")
    print(f"where that leads by {CLEAR}: {right[clear].sum():.0f} of {clear.sum()}")
    print(f"  its favourite stops {worth.mean():.0%} as many as the best")
    print(f"  best held for {HELD} tries: in {np.isfinite(tries).sum()}", end=", ")
    print(f"from try {np.median(tries):.0f} (median of all)")
    ours, most = won.sum() / uniform.sum(), oracle.sum() / uniform.sum()
    print(f"  faces won: {ours:.2f} times a uniform choice's; always the best wins {most:.2f}")


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=200)
    parser.add_argument("--tries", type=int, default=720, help="before the change, and after it")
    parser.add_argument("--pictures", action="store_true")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    cases = [(seed, options.tries, options.pictures) for seed in seeds]
    before, after = zip(*maps.run_all(run, cases, options.workers), strict=True)
    report("A new simulated audience", before)
    report("After its taste has changed", after)


if __name__ == "__main__":
    main()

"""How soon curious movements teach the body model, against random ones.

Each seed draws a simulated robot, a delay of 0.05 to 0.3 s, a gain of 0.75 to 1.1 and a flat of
`bench.traps`. The robot babbles there for a minute, once as `Babbling` chooses and once at random:
uniform commands from the same range, carried out by the same leaf, and drawn the other way after
one that found no room. `--hold` is the random commands' length; its default did best on seeds
from 1000.

The model is fitted to the samples that there were at each of the CHECKS, with hidden layers as in
babbling, and without as in ordinary driving. Its error is the root mean square of
`BodyModel.error` over two minutes of other driving by the same body, with uniform commands from
the profile's whole range, held for 0.4 to 2 s. A level is a multiple of the error that a fit to
two further minutes of such driving has. A run reaches it at the first check at which it is no
higher; a run that never does counts as a minute.
"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from bench import maps
from bench.traps import flat
from heed.arrays import FloatArray
from heed.curiosity.babbling import REFUSED, Babbling
from heed.curiosity.body.body import Body
from heed.curiosity.body.memory import MOTOR
from heed.curiosity.body.model import BodyModel
from heed.curiosity.body.samples import Sample
from heed.curiosity.body.sprouting import sprout
from heed.curiosity.faculty import Experience
from heed.curiosity.movements import gentle_range
from heed.evaluation.summary import ratio_of
from heed.geometry import Velocity
from heed.jobs import InlineJobs
from heed.robot import Robot
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site

ROBOTS = ("burger", "waffle_pi", "turtlebot4")
CHECKS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 23, 26, 30, 35, 40, 50, 60)
"""s."""
LEVELS = (1.5, 1.25, 1.1)
OTHER_DRIVING = 240.0
"""s."""
BY_HAND = Settings().changed({"curiosity.enabled": False, "emotion.enabled": False})
"""The faculties are stepped here, so that the samples can be kept."""


class AtRandom:
    def __init__(
        self, limits: tuple[Any, Any], holds: tuple[float, float], random: np.random.Generator
    ) -> None:
        self._limits, self._holds, self._random = limits, holds, random
        self._asked, self._until = Velocity(), 0.0

    def step(self, experience: Experience) -> dict[str, float]:
        if (now := experience.percepts.time) >= self._until:
            least, most = np.array(self._limits)
            if abs(experience.command.forward) < REFUSED * abs(self._asked.forward):
                (most if self._asked.forward > 0 else least)[0] = 0
            self._asked = Velocity(*self._random.uniform(least, most).tolist())
            self._until = now + self._random.uniform(*self._holds)
        return {"babble.forward": self._asked.forward, "babble.turn": self._asked.turn}


def babble(site: Site, seed: int, chooser: str, hold: float = 0.0) -> list[Sample]:
    """Return the samples that the body model takes from a run."""
    sim, robot = Simulation(site, BY_HAND, seed), site.robot
    random = np.random.default_rng([seed, 1])
    body = Body(site.briefing(), np.random.default_rng(seed), InlineJobs())
    whole = (-robot.max_reverse, -robot.max_turn), (robot.max_forward, robot.max_turn)
    faculty = {
        "curious": Babbling(body, site.briefing(), random),
        "random": AtRandom(gentle_range(robot), (hold, hold), random),
        "other": AtRandom(whole, (0.4, 2.0), np.random.default_rng([seed, 2])),
    }[chooser]
    signals, sent, samples = {}, Velocity(), []
    while not sim.done:
        frame = sim.step(signals=signals)
        if percepts := frame.cycle.percepts:
            experience = Experience(percepts, sent, frame.signals, frame.activations, frame.winners)
            body.step(experience)
            signals = faculty.step(experience)
            samples += [body.sample] if body.sample else []
        sent = frame.command
    if sim.physics.collisions:
        raise SystemExit(f"the robot collided, on seed {seed}")
    return samples


def error(robot: Robot, taught: list[Sample], held_out: list[Sample], *, deep: bool) -> float:
    rows = np.array([(s.command, s.before, s.odometry) for s in taught]).reshape(-1, 3, 1, 2)
    channels = dict(zip(MOTOR, rows.transpose(1, 0, 2, 3), strict=False))
    model = BodyModel(robot, sprout(channels, 0, deep=deep), rows[:, :, 0])
    return math.sqrt(np.mean([model.error(sample) ** 2 for sample in held_out]))


def run(case: tuple[int, list[float]]) -> FloatArray:
    """Return errors over the reference's, with axes (deep or not, curious or a hold, check)."""
    seed, holds = case
    random = np.random.default_rng(seed)
    keys = {"robot": ROBOTS[seed % len(ROBOTS)], "tasks": ["babble"]}
    keys["body"] = {"delay": random.uniform(0.05, 0.3), "gain": random.uniform(0.75, 1.1)}
    with TemporaryDirectory() as folder:
        floor, hall, rooms = flat(Path(folder), random)
        start = [*[hall, *(room.spot for room in rooms)][random.integers(5)], random.uniform(-3, 3)]
        site = maps.make_site(map=floor, start=start, time_limit=CHECKS[-1], **keys)
        roomy = maps.make_site(
            map=floor, start=[*rooms[0].spot, 0], time_limit=OTHER_DRIVING, **keys
        )
    other = babble(roomy, seed, "other")
    held_out, reference = other[: len(other) // 2], other[len(other) // 2 :]
    runs = [babble(site, seed, "curious"), *(babble(site, seed, "random", h) for h in holds)]
    return np.array(
        [
            np.array(
                [
                    error(site.robot, [s for s in samples if s.time <= t], held_out, deep=deep)
                    for samples in runs
                    for t in CHECKS
                ]
            ).reshape(len(runs), -1)
            / error(site.robot, reference, held_out, deep=deep)
            for deep in (True, False)
        ]
    )


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=24)
    parser.add_argument("--hold", type=float, nargs="+", default=[1.4], help="s")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    errors = np.array(maps.run_all(run, [(s, options.hold) for s in seeds], options.workers))
    for fit, curves in zip(("hidden layers", "linear"), errors.swapaxes(0, 1), strict=True):
        print(f"{fit}:")
        for level in LEVELS:
            curious, *others = np.where(curves <= level, CHECKS, CHECKS[-1]).min(axis=2).T
            never = (curves > level).all(axis=2).sum(axis=0)
            for hold, times, missed in zip(options.hold, others, never[1:], strict=True):
                print(
                    f"  level {level:g}: curious {curious.mean():.1f} s ({never[0]} never),"
                    f" random for {hold:g} s each {times.mean():.1f} s ({missed} never):"
                    f" {ratio_of(curious, times):.2f}"
                )
    print("(target: 0.5 or less)")


if __name__ == "__main__":
    main()

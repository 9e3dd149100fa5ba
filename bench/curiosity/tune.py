"""Does `heed tune` improve a mission's return on unseen seeds, and does a lesson survive it?

The robot is first taught "blue before red" in the shipped `lesson`, as in docs/teaching.md. Those
weights are then tuned on a shipped scenario. The budget is CPU time on one core, and covers the
survey, the search and the tuner's own check. The taught and the tuned weights then run the scenario
on seeds that the tuner never saw. The lesson is tried there and in its own scenario.
"""

import argparse
import time
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from bench.stick import towards
from heed.evaluation.summary import ratio_of
from heed.evaluation.workers import Workers
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site
from heed.teaching.course import Course
from heed.tuning.episodes import play
from heed.tuning.lessons import Lessons
from heed.tuning.mission import Mission
from heed.tuning.tuner import Tuner


class OneCore(Executor):
    """Makes each run in this process, when its result is asked for."""

    map = staticmethod(map)


def taught_blue_first():
    sim = Simulation.load("lesson", teach=True)
    frame = sim.step()
    while frame.time < 6:
        frame = sim.step(joy=towards(frame.pose, (5.4, 2.6)) if 1 < frame.time < 5 else None)
    return sim.course


def takes_blue_first(scenario, weights, seed):
    sim = Simulation(Site.load(scenario), Settings(), seed, Course(weights))
    while not (sim.done or {"red", "blue"} & set(sim.step().holding)):
        pass
    return "blue" in sim.physics.holding


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="chores")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=16)
    parser.add_argument("--first-seed", type=int, default=5000)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    course, settings, began = taught_blue_first(), Settings(), time.process_time()

    def spent():
        return (time.process_time() - began) / (60 * options.minutes)

    lessons = Lessons(course, Site.load(options.scenario).robot, settings.teaching)
    mission = Mission.survey(options.scenario, settings, course)
    verdict = Tuner(mission, lessons, lambda: nullcontext(Workers(OneCore(), 1)), spent).tune()
    print(f"{options.scenario}, tuned for {spent() * options.minutes:.1f} min of CPU")
    print(*verdict.lines(), sep="\n", flush=True)
    if verdict.objection:
        return

    both = {"taught": course.weights, "tuned": verdict.candidate}
    returns = {}
    for name, weights in both.items():
        untilted = np.zeros(len(mission.levers))
        runs = [play(replace(mission, weights=weights), untilted, seed) for seed in seeds]
        returns[name] = [run.earned for run in runs]
        earned, seconds, contacts, done = np.mean(runs, axis=0)
        obeyed = {
            scenario: sum(takes_blue_first(scenario, weights, seed) for seed in seeds[:8])
            for scenario in ("lesson", options.scenario)
        }
        print(
            f"{name}: return {earned:.3f}, {seconds:.0f} s, {done:.2f} tasks done, "
            f"{contacts:.2f} contacts; blue before red, of {len(seeds[:8])} runs: {obeyed}; "
            f"agreement with the takeover {min(lessons.agreements(weights)):.3f}",
            flush=True,
        )
    ratio = ratio_of(returns["tuned"], returns["taught"])
    print(f"tuned over taught, on {len(seeds)} unseen seeds: {ratio:.3f} (target 1.15)")


if __name__ == "__main__":
    main()

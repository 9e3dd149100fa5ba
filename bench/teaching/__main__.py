"""What simulated teachers can teach with the joypad, and how that compares with two baselines.

A seed is one teacher, with a speed, a gain, a way of dodging and 0.2 to 0.6 s of delay. They give
each of five lessons to an untaught robot, in random layouts: they step in when they see it do
wrong, do the opposite of the lesson in one takeover of ten, and stop after three runs with nothing
to correct or after 30 s of joypad time. The robot then does whole tasks alone, in new layouts.

SEED's delta rule and a cloned network get the same teachers and layouts. The correction still
needed is the time for which the teacher steers in a new layout while nothing is learned. A pupil
whose teacher stopped early is judged as it was left. Intervals are 95 %, by bootstrap over seeds.
`--tune` finds the baselines' rates, for each lesson, on seeds that are not reported.
"""

from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench import maps
from bench.teaching import chart, stress
from bench.teaching.lessons import LESSONS
from bench.teaching.pupils import Clone, Delta, Heed
from bench.teaching.sittings import BUDGETS, Mark, Sitting, examine, still_needed, teach

BASELINES = {"delta rule": Delta, "cloned network": Clone}
RATES = {
    "delta rule": (0.25, 0.25, 0.25, 1.25, 0.01),
    "cloned network": (0.025, 0.025, 0.025, 0.025, 0.025),
}
"""For each lesson, as `--tune` found them."""
CANDIDATES = {
    "delta rule": (0.01, 0.05, 0.25, 1.25, 5.0),
    "cloned network": (0.001, 0.005, 0.025, 0.1),
}
TUNING_SEEDS = range(1000, 1004)
EXAMS = 2
"""For each seed and lesson."""


class Trial(NamedTuple):
    seconds: float
    untaught: Mark
    taught: list[Mark]
    needed: list[list[float]]
    """For Heed and each baseline: untaught, then at each of BUDGETS."""


def needed(sitting: Sitting, lesson: int, seed: int) -> list[float]:
    once = cache(lambda pupil: still_needed(pupil, LESSONS[lesson], seed, seed))
    return list(map(once, sitting.pupils))


def trial(case: tuple[int, int]) -> Trial:
    lesson, seed = case
    kind = LESSONS[lesson]
    pupils = [Heed(), *(make(RATES[name][lesson]) for name, make in BASELINES.items())]
    sittings = [teach(pupil, kind, seed) for pupil in pupils]
    at_first = still_needed(Heed(), kind, seed, seed)
    return Trial(
        sittings[0].seconds,
        examine(Heed(), kind, seed, seed % EXAMS),
        [examine(pupils[0], kind, seed, number) for number in range(EXAMS)],
        [[at_first, *needed(sitting, lesson, seed)] for sitting in sittings],
    )


def in_a_row(seed: int) -> list[list[Mark]]:
    """Teach all five, from a different one for each seed, then examine them in that order."""
    pupil, first = Heed(), seed % len(LESSONS)
    order = LESSONS[first:] + LESSONS[:first]
    for kind in order:
        teach(pupil, kind, seed)
    numbers = [range(EXAMS), *[[seed % EXAMS]] * (len(order) - 1)]
    return [[examine(pupil, k, seed, n) for n in ns] for k, ns in zip(order, numbers, strict=True)]


def tuning_run(case: tuple[str, int, float]) -> float:
    name, lesson, rate = case
    sittings = {seed: teach(BASELINES[name](rate), LESSONS[lesson], seed) for seed in TUNING_SEEDS}
    return float(np.mean([needed(sitting, lesson, seed) for seed, sitting in sittings.items()]))


def tune(workers: int | None) -> None:
    for name, rates in CANDIDATES.items():
        cases = list(product([name], range(len(LESSONS)), rates))
        table = np.reshape(maps.run_all(tuning_run, cases, workers), (len(LESSONS), -1))
        print(f"{name}, s still needed at the rates {rates}:\n{table.round(2)}")
        best = (table + 1e-6 * table.mean(axis=0)).argmin(axis=1)  # a tie goes to the best overall
        print(f"best: {tuple(rates[i] for i in best)}", flush=True)


def interval(values: np.ndarray) -> np.ndarray:
    """Return the mean over the first axis, and the low and high ends of its interval."""
    draws = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    return np.array([values.mean(axis=0), *np.percentile(draws, (2.5, 97.5), axis=0)])


def rates(marks: list[Mark]) -> str:
    as_taught, success = 100 * np.mean(marks, axis=0)
    return f"{as_taught:3.0f} % as taught, {success:3.0f} % succeed"


def report_lessons(trials: list[list[Trial]]) -> None:
    print("targets: at most 30 s of joypad, at least 90 % as taught, no loss of success")
    for kind, each in zip(LESSONS, trials, strict=True):
        seconds = [one.seconds for one in each]
        print(
            f"{kind.name:21} {np.mean(seconds):4.1f} s (most {max(seconds):4.1f}): "
            f"{rates([mark for one in each for mark in one.taught])}; "
            f"untaught {rates([one.untaught for one in each])}"
        )


def report_curves(trials: list[list[Trial]], picture: Path | None) -> None:
    table = np.array([[one.needed for one in each] for each in trials])
    panels = dict(zip((kind.name for kind in LESSONS), table, strict=True))
    panels["all five"] = table.mean(axis=0)
    curves = {
        title: {name: interval(panel[:, i]) for i, name in enumerate(("Heed", *BASELINES))}
        for title, panel in panels.items()
    }
    print(f"\ns of correction still needed, after 0 and {BUDGETS} s of joypad")
    for title, lines in curves.items():
        for name, line in lines.items():
            points = "  ".join(f"{m:.2f} [{low:.2f}, {high:.2f}]" for m, low, high in line.T)
            print(f"{title:21} {name:15} {points}")
    ours, *others = panels["all five"].mean(axis=0)[:, 1:]
    shares = ours / np.maximum(np.min(others, axis=0), 1e-9)
    print(f"over the best baseline's, in all five: {shares.round(2)} (target: at most 0.5)")
    if picture:
        chart.draw(picture, (0, *BUDGETS), curves)


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=20)
    parser.add_argument("--picture", type=Path, help="where to write the curves, as a PNG")
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    if options.tune:
        tune(options.workers)
        return
    seeds = range(options.first_seed, options.first_seed + options.runs)
    cases = list(product(range(len(LESSONS)), seeds))
    done = dict(zip(cases, maps.run_all(trial, cases, options.workers), strict=True))
    trials = [[done[lesson, seed] for seed in seeds] for lesson in range(len(LESSONS))]
    report_lessons(trials)
    report_curves(trials, options.picture)

    rows = maps.run_all(in_a_row, seeds, options.workers)
    alone = [mark for seed in seeds for mark in done[seed % len(LESSONS), seed].taught]
    print(f"\nthe first lesson, alone:   {rates(alone)}")
    print(f"and after the other four: {rates([m for row in rows for m in row[0]])} (within 5)")
    print(f"those four:               {rates([m for row in rows for ms in row[1:] for m in ms])}")

    responses = np.array(maps.run_all(stress.response_seconds, seeds, options.workers)).T
    print("\ns of stick until the choice changes (target: at most 2)")
    for name, each in zip(("as written", "tenfold weight", "reversal"), responses, strict=True):
        print(f"{name:15} median {np.median(each):.2f}, worst {each.max():.2f}")
    agrees, contradicts = stress.fit_seconds(seeds[0], 3600)
    print(
        f"a fit on an hour of steering: {agrees:.2f} s, contradicted {contradicts:.2f} s (under 1)"
    )
    contacts, takeovers, restored = stress.random_stick(seeds[0], 30 * len(seeds))
    print(f"{30 * len(seeds)} s of random stick: {contacts} contacts (target: 0)")
    print(f"one undo of its {takeovers} takeovers restores the weights exactly: {restored}")


if __name__ == "__main__":
    main()

"""Charging by prediction against the best single charge threshold.

The seeds take the nine public buildings in turn. Each has a random dock, and six random places as
far from it as a half-worn 900 s battery can serve (44 m). Even seeds do rounds of the places for
three lifetimes of a new battery. Odd seeds do a list of errands between them, two lifetimes of
driving but 200 at most. The battery starts full, is between new and half worn, fills in 0.4 of its
new lifetime, and reads with noise and sag. Work is the true length of the completed legs, over the
mission's time.

The baseline has no needs: it goes to the dock when the reading falls below a threshold, and leaves
when full. Thresholds rise in steps of 2 % while a run goes flat, and four from there are tried. The
one that does most work and never runs flat is the baseline, chosen with hindsight. The intervals
are a paired bootstrap over the seeds. What is left in the battery counts for nothing, and
the baseline always fills it, so on errands part of the gain is that ours ends with less.

By default the runs are simulated at the level of routes; see `hosts`. With `--full THRESHOLD` the
full simulator compares with that one threshold. It needs 4 runs or more. Seeds from 1000 up
served in development.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bench import maps
from bench.energy.hosts import Fields, in_full, on_routes
from bench.energy.missions import Mission, Run
from heed.evaluation.summary import ratio_of

STEP, TRIED = 0.02, 4

Runs = dict[float | None, Run]
"""Of one seed, by threshold. Ours has none."""


def run(seed: int, *, runtime: float, thresholds: Sequence[float | None], full: bool) -> Runs:
    mission = Mission(seed, runtime)
    host = in_full if full else partial(on_routes, fields=Fields())
    return {threshold: mission.score(host(mission, threshold)) for threshold in thresholds}


def least_safe(seed: int, runtime: float, threshold: float) -> float:
    """Return the lowest threshold, from a given one up, with which a seed does not run flat."""
    mission, fields = Mission(seed, runtime), Fields()
    while threshold < 1 and mission.score(on_routes(mission, threshold, fields)).least <= 0:
        threshold = round(threshold + STEP, 2)
    return threshold


def ratio(runs: Sequence[Runs], threshold: float) -> str:
    ours, theirs = ([one[arm].work for one in runs] for arm in (None, threshold))
    return f"{ratio_of(ours, theirs):.3f}"


def report(runs: dict[int, Runs]) -> None:
    every = list(runs.values())
    print(f"{len(every)} seeds\nthreshold  work, m/s  flat  least charge")
    safe = {}
    for arm in every[0]:
        works, leasts = np.transpose([one[arm] for one in every])
        flat = np.count_nonzero(leasts <= 0)
        print(f"{arm or 'ours':>9}  {works.mean():9.4f}  {flat:4}  {leasts.min():12.3f}")
        if arm and not flat:
            safe[arm] = works.mean()
    if not safe:
        print("every threshold ran flat", flush=True)
        return
    best = max(safe, key=safe.__getitem__)
    print(f"work over that with a threshold of {best:.0%}: {ratio(every, best)}")
    for kind, parity in (("rounds", 0), ("errands", 1)):
        print(f"  {kind}: {ratio([runs[seed] for seed in runs if seed % 2 == parity], best)}")
    print("(targets: ours never flat; 1.10 with 900 s, and 0.99 with 9,000 s)", flush=True)


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=108)
    parser.add_argument("--runtime", type=float, default=900, help="s that a new battery lasts")
    parser.add_argument("--full", type=float, metavar="THRESHOLD", help="use the full simulator")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)

    thresholds = [options.full]
    if options.full is None:
        lowest = STEP
        for seed in seeds:
            lowest = least_safe(seed, options.runtime, lowest)
        print(f"every threshold below {lowest:.0%} runs flat", flush=True)
        thresholds = [round(lowest + STEP * i, 2) for i in range(TRIED)]
    one = partial(
        run, runtime=options.runtime, thresholds=[None, *thresholds], full=options.full is not None
    )
    report(dict(zip(seeds, maps.run_all(one, seeds, options.workers), strict=True)))


if __name__ == "__main__":
    main()

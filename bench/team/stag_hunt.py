"""How often two independent learners come to hunt the stag together, with guilt and without.

The actions and payoffs are those of Nguyen, Venkatesh, Nguyen and Tran (2020). The field and the
learners, in `stag_hunters`, are Heed's own. Each seed trains one pair for STEPS steps. The pair has
reached cooperation if it then, with no exploring, catches the stag. Intervals are Wilson's, 95 %.

The settings were chosen on seeds 1000 to 1029. Of step sizes 0.1 and 0.3 and first ε of 0.2 and 1,
all share the two that did best for the plain learner. AVERSION is the least of 1, 4, 16 and 64
that worked. Two more rows show what the result rests on: guilt that is too weak, and no guilt but
values that start at the stag's payoff, which is another way out of hunting hares.
"""

import argparse

from bench.team.stag_hunters import STARTS, Learner, cooperates
from heed.evaluation.summary import share_of
from heed.team.mind import STAG_HUNT

STEPS = 20_000
AVERSION = 4.0
TARGET = 0.9
GUILT_AND_MIND = Learner(AVERSION, theory_of_mind=True)
LEARNERS = {
    f"guilt and theory of mind (target {TARGET:.0%})": GUILT_AND_MIND,
    "guilt, no theory of mind": Learner(AVERSION),
    "neither": Learner(),
    "a quarter of the guilt, theory of mind": Learner(AVERSION / 4, theory_of_mind=True),
    "neither, optimistic first values": Learner(first_value=STAG_HUNT.together),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    print(f"Share of {len(seeds)} seeds that reach cooperation")
    print(f"| Learners | Starting {' | Starting '.join(STARTS)} |\n|---{'|---' * len(STARTS)}|")
    for name, learner in LEARNERS.items():
        counts = (int(cooperates(learner, start, seeds, STEPS).sum()) for start in STARTS)
        print(f"| {name} |", *(f"{share_of(count, len(seeds)):.1%} |" for count in counts))


if __name__ == "__main__":
    main()

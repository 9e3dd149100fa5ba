"""Whether every task that can still be done is done, once, when the radio or a robot fails.

Each seed draws three starts, four known objects and three places on a public map, with one home or
own homes as in `bench.team.fetches`. The team has to fetch the objects, go to the places and say
one thing late. The seeds take the faults in turn:

- loss: every robot misses 30 % of the bulletins;
- partition: as loss, and one robot is cut off from some time in the first 40 s for 10 to 100 s;
- killed: as loss, and one robot is killed, from some time in the first 40 s, while it has a claim;
- restarted: likewise, but it starts afresh 10 to 100 s later.

The count is the simulator's: how often an object was put down at a home, and how many robots
finished any other task themselves. The only task that can no longer be done is the fetch of what a
killed robot holds. The run goes on until the living robots know how every task has ended.
"""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bench.maps import BUILDINGS, make_site, run_all, seeded_parser
from bench.team.fetches import NAMES, Case
from heed.settings import Settings
from heed.sim.simulation import Simulation

FAULTS = "loss", "partition", "killed", "restarted"
FETCHES, PLACES = 4, 3
LOSS, TIME_LIMIT = 0.3, 1500.0


class Outcome(NamedTuple):
    fault: str
    seconds: float
    counts: Counter[str]
    """Of the tasks: done once, twice, not at all, or lost with a killed robot."""
    remarks: list[str]


def scenario(seed: int, building: str) -> dict[str, Any]:
    case = Case.drawn(seed // len(FAULTS) + seed * 2, [building], FETCHES + PLACES)
    keys = case._replace(objects=case.objects[:FETCHES]).scenario()
    places = {f"spot{i}": list(at) for i, at in enumerate(case.objects[FETCHES:])}
    tasks = [*keys["tasks"], *(f"goto({name})" for name in places), {"task": "say(hi)", "at": 30}]
    return keys | {"places": keys["places"] | places, "tasks": tasks, "time_limit": TIME_LIMIT}


def simulation(seed: int, building: str) -> Simulation:
    keys, random = scenario(seed, building), np.random.default_rng(seed)
    fault, victim = FAULTS[seed % len(FAULTS)], str(random.choice(NAMES))
    at = float(random.uniform(2, 40))
    until = at + float(random.uniform(10, 100))
    keys["radio"] = {"loss": LOSS}
    if fault == "partition":
        keys["radio"]["partitions"] = [{"robots": [victim], "at": at, "until": until}]
    elif fault != "loss":
        # Runs repeat exactly, so a rehearsal finds a moment at which some robot has a claim.
        rehearsal = Simulation(make_site(**keys), Settings(), seed)
        while rehearsal.physics.time < at and not rehearsal.done:
            rehearsal.step()
            busy = [n for n, a in rehearsal.agents.items() if a.pilot.team.claims.ballot.claims]
            if busy:
                moment, name = rehearsal.physics.time, victim if victim in busy else busy[0]
        span = {"at": moment} | ({"until": until} if fault == "restarted" else {})
        keys["robots"][name]["faults"] = [{"kind": "killed", **span}]
    return Simulation(make_site(**keys), Settings(), seed)


def run(seed: int, building: str) -> Outcome:
    sim = simulation(seed, building)
    players = sim.robots.values()
    while sim.physics.time < TIME_LIMIT:
        if sim.done and all(player.agent.pilot.jobs_done for player in players if player.alive):
            break
        sim.step()
    gone = {f"fetch({name})" for p in players if not p.alive for name in p.physics.holding}
    views = zip(*(p.agent.pilot.report() for p in players if p.alive), strict=True)
    counts: Counter[str] = Counter()
    remarks = []
    for times, view in zip(sim.carried_out(), views, strict=True):
        task, _, reason = view[0]
        verdict = "lost" if task in gone else ("undone", "once", "twice")[min(times, 2)]
        if {report.status for report in view} != {"failed" if not times else "done"}:
            counts["misreported"] += 1
        counts[verdict] += 1
        if verdict != "once":
            remarks.append(f"seed {seed}, {task} {verdict}: {reason}")
    return Outcome(FAULTS[seed % len(FAULTS)], sim.physics.time, counts, remarks)


def main() -> None:
    parser = seeded_parser(__doc__, 80)
    parser.add_argument("--map", choices=BUILDINGS, default="user_slam_03")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    outcomes = run_all(partial(run, building=options.map), seeds, options.workers)
    for outcome in outcomes:
        for remark in outcome.remarks:
            print(remark)
    for fault in FAULTS:
        if own := [outcome for outcome in outcomes if outcome.fault == fault]:
            n = sum((outcome.counts for outcome in own), Counter[str]())
            print(
                f"{fault}, {len(own)} runs of at most {max(o.seconds for o in own):.0f} s: "
                f"{n['once']} tasks done once, {n['lost']} lost with a robot; {n['twice']} twice, "
                f"{n['undone']} undone, {n['misreported']} misreported (targets 0)"
            )


if __name__ == "__main__":
    main()

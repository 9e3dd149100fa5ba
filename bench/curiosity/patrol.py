"""Does the curious patrol find changes sooner than a fixed round, and does noise trap it?

Each seed is a simulated site on one of four public maps, which the robot knows. It starts with
nothing learned, and has a quarter of an hour to see the site as it is. Then, for two hours, a crate
comes or goes every two minutes on average; the run lasts a quarter of an hour more. A change that
is undone first, or is never found, counts with all the time for which it stood.

  clustered  nine in ten changes fall within 1.5 m of three places, which the robot is not told of
  one place  the same, with one place
  even       changes fall anywhere
  screen     as clustered, with a screen of noise elsewhere, which half of the scans miss

The fixed round covers the floor with few viewpoints, orders them by 2-opt, and drops those that
add nothing to what is seen on the way. It has the same detector, and the same pauses to confirm a
change. The raw-error policy is the patrol itself, rewarded by each cell that differs from its last
look. Intervals are 95 %, by a bootstrap over the seeds, which are paired.

The host is cheaper than the full simulator. It runs the real faculty on the simulator's scans, read
by the real perception, with the simulator's error of pose; but the robot glides along shortest
paths at its full speeds.
"""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from bench import maps
from bench.curiosity.rounds import Glider, clear_spots, fixed_round
from heed.curiosity.faculty import Experience
from heed.curiosity.patrol.outing import ARRIVED
from heed.curiosity.patrol.patrol import Patrol
from heed.curiosity.patrol.scenery import Change, Look
from heed.curiosity.patrol.sheet import CELL, UNKNOWN
from heed.evaluation.summary import ratio_of
from heed.geometry import Point, Pose, Velocity
from heed.jobs import InlineJobs
from heed.perception.percepts import Percepts
from heed.perception.scans import Lidar as Reader
from heed.settings import Settings
from heed.sim.arena import Arena
from heed.sim.lidar import Lidar
from heed.sim.localisation import Localiser
from heed.sim.physics import stream
from heed.site import Site

BUILDINGS = ("aws_small_house", "tb4_maze", "nav2_depot", "png_warehouse")
PLACES, WITHIN, CLUSTERED = 3, 1.5, 0.9
BETWEEN, STANDS = 120.0, 900.0
"""s between changes on average, and for which each stands at least."""
CRATE, SCREEN, APART = 0.2, 0.3, 1.0
"""m: two radii, and the least distance between two crates' centres."""
MATCH, NEAR = 0.6, 3.0
"""m from a crate within which a report is of it, and from the screen that count as near it."""
CONTESTS = {"clustered": "round", "one place": "round", "even": "round", "screen": "raw error"}


class Event(NamedTuple):
    time: float
    at: Point
    appears: bool


class Run(NamedTuple):
    wait: float
    """Mean s from a change to its being found."""
    late_wait: float
    """The same, for the changes of the second half."""
    found: float
    false: int
    near_screen: float


class RawError(Patrol):
    """Rewarded by being wrong, whether or not anything comes of it."""

    def _watch(self, look: Look) -> None:
        sheet = self._scenery.sheet
        window = sheet.window(look.sweep.pose.position, 40)
        assert window is not None
        before = sheet["latest"][window].copy()
        super()._watch(look)
        wrong = np.argwhere((before != UNKNOWN) & (before != sheet["latest"][window]))
        if len(wrong):
            cell = wrong[len(wrong) // 2] + (window[0].start, window[1].start)
            x, y = (cell[::-1] + 0.5) * CELL + sheet.origin
            self._rounds.rates.note((x, y), look.clock)


def draw(seed: int, condition: str, seconds: float) -> tuple[Point, Point, list[Event]]:
    """Return the start, the screen's place and the changes."""
    rng, spots = stream(seed, "changes"), clear_spots(BUILDINGS[seed % len(BUILDINGS)])
    start, *places = rng.choice(spots, 2 if condition == "one place" else 1 + PLACES)
    share = 0 if condition == "even" else CLUSTERED
    gaps = np.linalg.norm(spots[:, None] - places, axis=2)
    away = gaps.min(1) >= np.median(gaps.min(1))
    screen = rng.choice(spots[away & (np.hypot(*(spots - start).T) > APART)])
    free = np.hypot(*(spots - screen).T) > 2 * APART
    newest: dict[Point, Event] = {}
    events = []
    for time in np.sort(STANDS + rng.uniform(0, seconds, round(seconds / BETWEEN))).tolist():
        centre = places[rng.integers(len(places))] if rng.random() < share else rng.choice(spots)
        old = [e for e in newest.values() if time - e.time > STANDS]
        old = [e for e in old if math.dist(e.at, centre) <= WITHIN]
        new = spots[free & (np.hypot(*(spots - centre).T) <= WITHIN)]
        if old:  # a crate goes, or comes back
            last = old[rng.integers(len(old))]
            event = Event(time, last.at, not last.appears)
        elif len(new):
            event = Event(time, tuple(rng.choice(new).tolist()), True)
            free &= np.hypot(*(spots - event.at).T) >= APART
        else:
            continue
        newest[event.at] = event
        events.append(event)
    return tuple(start.tolist()), tuple(screen.tolist()), events


def ends(events: list[Event], end: float) -> Iterator[float]:
    """Yield until when each change stands."""
    for event in events:
        yield next((e.time for e in events if e.at == event.at and e.time > event.time), end)


def score(events: list[Event], reports: list[Change], end: float, near: float) -> Run:
    waits, found = [], set[Change]()
    for event, until in zip(events, ends(events, end), strict=True):
        fits = (r for r in reports if event.time <= r.clock <= until + 1)
        fits = (r for r in fits if r.appeared == event.appears)
        report = next((r for r in fits if math.dist(r.position, event.at) <= MATCH), None)
        waits.append((report.clock if report else until) - event.time)
        found |= {report} if report else set()
    late, false = waits[len(waits) // 2 :], len(reports) - len(found)
    return Run(float(np.mean(waits)), float(np.mean(late)), len(found) / len(events), false, near)


def run(case: tuple[int, str, str, float]) -> Run:
    seed, condition, policy, seconds = case
    name, end = BUILDINGS[seed % len(BUILDINGS)], seconds + 2 * STANDS
    start, screen, events = draw(seed, condition, seconds)
    crates = [
        {"at": list(event.at), "radius": CRATE, "from": event.time, "until": until}
        for event, until in zip(events, ends(events, 2 * end), strict=True)
        if event.appears
    ]
    keys = {"map": maps.map_file(name), "start": list(start), "obstacles": crates}
    screens = [{"at": list(screen), "radius": SCREEN}] * (condition == "screen")
    sites: list[Site] = [maps.make_site(**keys), maps.make_site(**keys, screens=screens)]
    site, rng = sites[0], stream(seed, "lidar")
    arenas = [Arena(each, rng) for each in sites]
    lidars = [Lidar(site.robot.lidar, site.scenario.body, arena, rng) for arena in arenas]
    reader, localiser = Reader(site.robot.lidar), Localiser(Settings().sim, stream(seed, "pose"))
    patrol = (RawError if policy == "raw error" else Patrol)(site.briefing(), InlineJobs())
    glider = Glider(name, site.robot, Pose(*start))
    tour = cycle(fixed_round(site, start) if policy == "round" else [start])
    active = {"watch_for_changes" if policy == "round" else "wander": 1.0}
    goal, near = next(tour), 0
    for now in range(1, round(end)):
        true = glider.pose
        for arena in arenas:
            arena.put_out(now, [(true.position, site.robot.radius)])
            arena.clear_away(now)
        pose = localiser.correction(true, true, glider.distance).then(true)
        beams = reader.read(lidars[rng.integers(2)].scan(now, true, blind=False))
        percepts = Percepts(now, pose, true, Velocity(), beams and reader.sweep(beams, pose))
        said = patrol.step(Experience(percepts, Velocity(), {}, active, {"forward": "roam"}))
        if policy == "round":
            goal = next(tour) if pose.distance_to(goal) <= ARRIVED else goal
        elif said.get("patrol.going"):
            goal = said["patrol.goal_x"], said["patrol.goal_y"]
        if not said.get("patrol.unsure"):
            discs = [(o.at, o.radius) for o in (*arenas[1].obstacles.values(), *arenas[1].screens)]
            glider.glide(goal, discs)
            if policy == "round" and glider.arrived:
                goal = next(tour)  # a crate may stand on a viewpoint
        near += true.distance_to(screen) <= NEAR
    return score(events, list(patrol.changes), end, near / end)


def ratio(ours: np.ndarray, theirs: np.ndarray) -> str:
    means = f"{ours.mean():.0f} s against {theirs.mean():.0f} s"
    return f"{means}, ratio {ratio_of(ours, theirs):.2f}"


def report(condition: str, seeds: range, runs: list[Run]) -> None:
    ours, theirs = np.array(runs[::2]).T, np.array(runs[1::2]).T
    target = " (target: a ratio of 0.5)" if condition == "clustered" else ""
    print(f"{condition}, {len(seeds)} seeds: the patrol against {CONTESTS[condition]}{target}")
    print(f"  time to find a change: {ratio(ours[0], theirs[0])}")
    print(f"  in the second half:    {ratio(ours[1], theirs[1])}")
    for i, name in enumerate(BUILDINGS):
        if (own := np.array(seeds) % len(BUILDINGS) == i).any():
            print(f"    {name}: {ours[0, own].mean():.0f} s against {theirs[0, own].mean():.0f} s")
    print(f"  found: {ours[2].mean():.1%} against {theirs[2].mean():.1%}", end="; ")
    print(f"false or repeated reports a run: {ours[3].mean():.1f} against {theirs[3].mean():.1f}")
    shares = f"{ours[4].mean():.1%} against {theirs[4].mean():.1%}"
    print(f"  time within {NEAR:g} m of the screen's place: {shares}", flush=True)


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=8)
    parser.add_argument("--seconds", type=float, default=7200, help="for which changes come")
    parser.add_argument("--only", choices=CONTESTS)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    for condition in [options.only] if options.only else CONTESTS:
        policies = "patrol", CONTESTS[condition]
        cases = [(seed, condition, each, options.seconds) for seed in seeds for each in policies]
        report(condition, seeds, maps.run_all(run, cases, options.workers))


if __name__ == "__main__":
    main()

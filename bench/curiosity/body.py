"""The body model: which networks survive, and how well it flags mishaps.

Missions: each seed takes a public building, one of three robots and three spots 2 to 6 m apart,
which the robot visits in turn for five minutes (ten for false alarms). Three people pace across and
along its way. Every mission begins with the innate model.

Mishaps: a fault of 2 s comes every 10 to 14 s, at a moment that has nothing to do with the robot's
doings. A slip counts as a case if over its first second the wheels make at least a crawl (0.03 m/s
or 0.15 rad/s), whatever the lidar has in sight; a stall, if they are asked to. A push counts if it
moves the robot by 0.1 m in that second. A case is caught if its own flag goes up within 1 s.

False alarms: missions whose only faults are a silent or blind lidar and silent odometry, with 2 %
of cycles lost. Each rise of any flag counts, but for `stuck` while the robot truly is against
something. On the real bags, which have no labels, each rise counts.

Witnesses: the simulator's pose is continuous and knows the truth even in an empty hall, which AMCL
does not. So each mission is judged three times: with that pose; with one that is corrected only
every 0.25 m or 0.2 rad, as AMCL's is, with noise of 3 cm and 0.02 rad and one correction in fifty
ten times as far off; and with no localisation, which leaves the lidar alone.

Slip on real bags: their scans stand still while the wheels turn. That is, from a chosen moment the
odometry of a moving stretch is paired with the scans of a stretch in which the same robot stood.

Survivors: a channel of pure noise is added to the memory, and all networks are sprouted with torch.
"""

import math
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import yaml

from bench import maps
from heed.bags.reading import topics
from heed.bags.reading.bag import Bag
from heed.bags.shadow.senses import Senses
from heed.curiosity.body.body import Body
from heed.curiosity.body.mishaps import CRAWL
from heed.curiosity.body.network import WIDTH
from heed.curiosity.body.sprouting import sprout
from heed.curiosity.faculty import Experience
from heed.curiosity.pictures import picture_of
from heed.geometry import Point, Pose, Velocity
from heed.jobs import InlineJobs
from heed.perception.perception import Perception
from heed.robot import load_robot
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Briefing

ROBOTS = ("burger", "turtlebot4", "waffle_pi")
BUILDINGS = (*maps.BUILDINGS[:4], *maps.BUILDINGS[5:])
"""Eight, so that each meets each robot."""
LENGTH, FAULT, WITHIN, CYCLE = 300.0, 2.0, 1.0, 0.05
"""s."""
LOST = 0.02
OPEN = "nothing fixed in sight"
FLAGS = {"wheel_slip": "body.slipping", "pushed": "body.pushed", "stuck": "body.stuck"}
MISHAPS = ("wheel_slip", "wheel_slip", "pushed", "wheel_slip", "stuck")
OUTAGES = ("lidar_silent", "lidar_blind", "odometry_silent")
WITNESSES = ("lidar and the simulator's pose", "lidar and a jumping pose", "lidar alone")


class Drive(NamedTuple):
    briefing: Briefing
    experiences: list[Experience]
    faults: Sequence[dict[str, Any]] = ()
    truth: Sequence[Pose] = ()
    """For each cycle, as is `walkers`."""
    walkers: Sequence[Sequence[Point]] = ()


def simulate(
    seed: int, kinds: Sequence[str], length: float
) -> tuple[Simulation, list[dict[str, Any]]]:
    random = np.random.default_rng(seed)
    building, robot = BUILDINGS[seed % len(BUILDINGS)], ROBOTS[seed % len(ROBOTS)]
    spots: list[Point] = []
    while len(spots) < 3:
        first, *others = maps.random_spots(building, load_robot(robot).radius, 400, random)
        near = [spot for spot in others if 2 <= math.dist(spot, first) <= 6]
        spots = [first, *near[:8]] if len(near) >= 8 else []
    times = np.cumsum(random.uniform(10, 14, int(length / 14))).tolist() if kinds else []
    faults = [
        {"kind": kinds[n % len(kinds)], "at": at, "until": at + FAULT} for n, at in enumerate(times)
    ]
    for fault in faults:
        if fault["kind"] == "pushed":
            heading = random.uniform(0, math.tau)
            fault["push"] = [0.15 * math.cos(heading), 0.15 * math.sin(heading), 0.0]
    steps = [{"task": f"goto({place})", "retries": 100} for place in ("a", "b", "home")]
    with TemporaryDirectory() as folder:
        file = Path(folder) / "tasks.yaml"
        file.write_text(yaml.safe_dump({"schemas": {"go": {"repeat": True, "sequence": steps}}}))
        site = maps.make_site(
            map=maps.map_file(building),
            robot=robot,
            start=[*spots[0], random.uniform(-math.pi, math.pi)],
            places={"a": list(spots[1]), "b": list(spots[2])},
            walkers=[
                {"path": [list(a), list(b)], "speed": random.uniform(0.2, 1.0), "pause": [0, 4]}
                for a, b in zip(spots[3::2], spots[4::2], strict=True)
            ],
            faults=faults,
            schemas=[str(file)],
            tasks=["go"],
            time_limit=length,
        )
        return Simulation(site, Settings().changed({"curiosity.enabled": False}), seed), faults


def mission(
    seed: int, kinds: Sequence[str], length: float = LENGTH, *, film: bool = False
) -> Drive:
    sim, faults = simulate(seed, kinds, length)
    truth: list[Pose] = []
    experiences, walkers, sent = [], [], Velocity()
    while not sim.done:
        camera, picture = sim.physics.camera, None
        if film and camera and len(truth) % 8 == 0:
            picture = picture_of(camera.image(sim.physics.time, sim.physics.pose))
        frame = sim.step()
        if percepts := frame.cycle.percepts:
            experiences.append(Experience(percepts, sent, {}, {}, {}, picture))
        sent = frame.command
        truth.append(frame.pose)
        walkers.append(frame.walkers)
    return Drive(sim.site.briefing(), experiences, faults, truth, walkers)


def recording(folder: Path) -> Drive:
    """Return what a Burger's perception makes of a bag."""
    briefing = maps.make_site(map=maps.map_file(BUILDINGS[0]), start=[-2, -0.5, 0]).briefing()
    briefing = replace(briefing, robot=load_robot("burger"))
    perception, experiences = Perception(briefing, Settings().perception), []
    with Bag(next(folder.glob("*.db3"), folder)) as bag:
        senses, now = Senses(topics.find(bag)), 0.0
        for message in bag.read(senses.topics):
            while now < message.time:
                if percepts := perception.step(now, senses.readings(now), {}):
                    command = senses.command or Velocity()
                    experiences.append(Experience(percepts, command, {}, {}, {}))
                now += CYCLE
            senses.take(message)
    return Drive(briefing, experiences)


def witnessed(drive: Drive, witness: str) -> Drive:
    """Return the drive as it would have been perceived with another kind of localisation."""
    if witness == WITNESSES[0]:
        return drive
    random, correction, last, experiences = np.random.default_rng(0), Pose(), Pose(), []
    for each in drive.experiences:
        percepts, sweep = each.percepts, each.percepts.sweep
        rolled = last.inverse().then(percepts.odometry)
        due = math.hypot(*rolled.position) > 0.25 or abs(rolled.yaw) > 0.2
        if witness == WITNESSES[1] and sweep and due:
            noise = random.normal(0, (0.03, 0.03, 0.02)) * (10 if random.random() < 0.02 else 1)
            last = percepts.odometry
            correction = percepts.pose.then(Pose(*noise.tolist())).then(last.inverse())
        sweep = sweep and replace(sweep, pose=correction.then(percepts.odometry_at(sweep)))
        percepts = replace(percepts, pose=correction.then(percepts.odometry), sweep=sweep)
        experiences.append(replace(each, percepts=percepts))
    return drive._replace(experiences=experiences)


def new_body(briefing: Briefing) -> Body:
    return Body(briefing, np.random.default_rng(0), InlineJobs())


def rises(body: Body, experiences: Iterable[Experience]) -> list[tuple[float, str]]:
    """Return when each flag went up."""
    up: dict[str, float] = {}
    risen = []
    for experience in experiences:
        if signals := body.step(experience):
            now = experience.percepts.time
            risen += [(now, flag) for flag in FLAGS.values() if signals[flag] > up.get(flag, 0)]
            up = dict(signals)
    return risen


def at_a_crawl(velocities: Sequence[Velocity]) -> bool:
    """Return whether the mean is at least a crawl."""
    return bool((np.abs(np.mean(velocities, axis=0)) >= CRAWL).any())


def cases(drive: Drive) -> Iterator[tuple[dict[str, Any], float]]:
    """Yield each fault that counts, and the seconds until its flag rose."""
    risen = rises(new_body(drive.briefing), drive.experiences)
    for fault in drive.faults:
        start, flag = fault["at"], FLAGS[fault["kind"]]
        first, last = math.ceil(start / CYCLE), math.ceil((start + WITHIN) / CYCLE)
        if last >= len(drive.truth):
            return
        second = drive.experiences[first : last + 1]
        rolled = second[0].percepts.odometry.inverse().then(second[-1].percepts.odometry)
        shoved = drive.truth[first].then(rolled).distance_to(drive.truth[last].position)
        counts = {
            "wheel_slip": at_a_crawl([each.percepts.velocity for each in second]),
            "stuck": at_a_crawl([each.command for each in second]),
            "pushed": shoved >= 0.1,
        }
        if counts[fault["kind"]]:
            yield fault, min((t - start for t, f in risen if f == flag and t > start), default=99)


def false_alarms(drive: Drive) -> list[tuple[float, str]]:
    kept = np.random.default_rng(0).random(len(drive.experiences)) > LOST
    felt = [e.percepts.time for e in drive.experiences if e.percepts.hazards]
    risen = rises(
        new_body(drive.briefing), (e for e, k in zip(drive.experiences, kept, strict=True) if k)
    )
    return [
        (now, flag)
        for now, flag in risen
        if not (flag == "body.stuck" and any(0 <= now - touch < WITHIN for touch in felt))
    ]


def sees_the_building(drive: Drive, now: float) -> bool:
    """Return whether the next sweep has ten returns that are not of a person."""
    cycle = math.ceil(now / CYCLE)
    sweep = next(e.percepts.sweep for e in drive.experiences[cycle:] if e.percepts.sweep)
    hits = drive.truth[cycle].apply(sweep.hits)
    gaps = np.linalg.norm(hits[:, None] - np.array(drive.walkers[cycle]), axis=2)
    return bool((gaps > 0.5).all(axis=1).sum() >= 10)


def run_mishaps(seed: int) -> list[tuple[str, str, str, float]]:
    """Return each case's witnesses, kind, surroundings and delay."""
    drive, building = mission(seed, MISHAPS), BUILDINGS[seed % len(BUILDINGS)]
    return [
        (witness, fault["kind"], building if sees_the_building(drive, fault["at"]) else OPEN, delay)
        for witness in WITNESSES
        for fault, delay in cases(witnessed(drive, witness))
    ]


def run_quiet(seed: int) -> tuple[float, dict[str, list[tuple[float, str]]]]:
    drive = mission(seed, OUTAGES, 2 * LENGTH)
    return len(drive.truth) * CYCLE, {w: false_alarms(witnessed(drive, w)) for w in WITNESSES}


def injected(drive: Drive, still: Sequence[Experience]) -> Iterator[tuple[float, bool]]:
    """Yield each driven second's speed, and whether slip that begins with it is flagged in it."""
    sweeps = [e.percepts.sweep for e in still if e.percepts.sweep]
    cycles = round(WITHIN / CYCLE)
    for first in range(0, len(drive.experiences) - cycles, cycles):
        second = drive.experiences[first : first + cycles]
        if not at_a_crawl([each.percepts.velocity for each in second]):
            continue
        # The robot stands at first, for as long as puts the slip's start anywhere in a sample.
        origin, before = second[0].percepts, cycles + first // cycles % 8
        standing = replace(origin, velocity=Velocity(), sweep=None)
        spliced = [
            Experience(
                replace(standing, time=origin.time - n * CYCLE, sweep=sweeps[0] if n % 2 else None),
                Velocity(),
                {},
                {},
                {},
            )
            for n in range(before, 0, -1)
        ] + second
        for n, each in enumerate(spliced):
            if sweep := each.percepts.sweep:
                pose = sweep.pose if n >= before else origin.pose
                sweep = replace(sweeps[(first + n // 2) % len(sweeps)], pose=pose)
                spliced[n] = replace(each, percepts=replace(each.percepts, sweep=sweep))
        flags = [flag for _, flag in rises(new_body(drive.briefing), spliced)]
        speed = np.mean([each.percepts.velocity.forward for each in second])
        yield float(speed), "body.slipping" in flags


def survivors(label: str, drives: Sequence[Drive]) -> None:
    body = new_body(drives[0].briefing)
    for drive in drives:
        rises(body, drive.experiences)
    channels = body.memory.channels()
    count = len(channels["command"])
    channels["noise"] = np.random.default_rng(0).normal(size=(count, 1, WIDTH))
    began = time.process_time()
    networks = sprout(channels, 0, deep=True)
    noisy = sum("noise" in (*network.inputs, network.target) for network in networks)
    print(
        f"{label}: {count} samples, {time.process_time() - began:.2f} s of CPU;"
        f" {len(networks)} survive, {noisy} with noise (target: 0)"
    )
    print("; ".join(f"{network} {network.skill:.2f}" for network in networks), file=sys.stderr)


def report_bags() -> None:
    drives = {f.name: recording(f) for f in sorted((maps.DATA / "bags").glob("tb3_real_*"))}
    seconds, alarms = 0.0, []
    for name, drive in drives.items():
        seconds += len(drive.experiences) * CYCLE
        risen = rises(new_body(drive.briefing), drive.experiences)
        alarms += [f"\n  {name}: {flag} at {now:.1f} s" for now, flag in risen]
    print(f"{len(alarms)} alarms in {seconds:.0f} s of real bags{''.join(alarms)}")
    still = drives["tb3_real_07_parked"].experiences
    scanned = [d for d in drives.values() if any(e.percepts.sweep for e in d.experiences)]
    caught = [each for drive in scanned for each in injected(drive, still)]
    for least in (0.0, 0.1):
        flagged = [flag for speed, flag in caught if abs(speed) >= least]
        print(f"injected slip from {least} m/s: {sum(flagged)} of {len(flagged)} within 1 s")
    survivors("all real bags", list(drives.values()))
    survivors("the first real bag", scanned[:1])


def report_cost(seed: int) -> None:
    """Print the body's share of the CPU of an hour's mission, and that of its fits alone."""
    began = time.process_time()
    drive = mission(seed, (), 3600)
    rest, body, steps = time.process_time() - began, new_body(drive.briefing), []
    fits = 0.0
    for experience in drive.experiences:
        model, began = body.model, time.process_time()
        body.step(experience)
        steps.append(time.process_time() - began)
        fits += steps[-1] * (body.model is not model)
    print(
        f"an hour's mission: {rest:.1f} s of CPU; the body adds"
        f" {1e6 * (sum(steps) - fits) / len(steps):.0f} us a cycle, and its fits, with torch's"
        f" import, {fits:.2f} s: {fits / (rest + sum(steps)):.1%} (target: under 5 %)"
    )


def report_false_alarms(seeds: range, workers: int) -> None:
    quiet = maps.run_all(run_quiet, seeds, workers)
    hours = sum(seconds for seconds, _ in quiet) / 3600
    for by in WITNESSES:
        alarms = Counter(
            f"{flag} on seed {seed}"
            for seed, (_, run) in zip(seeds, quiet, strict=True)
            for _, flag in run[by]
        )
        print(f"{by}, false alarms: {alarms.total()} in {hours:.1f} h (target: under 1 an hour)")
        for which, count in alarms.items():
            print(f"  {count} of {which}")


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=24)
    parser.add_argument("--false-alarms", action="store_true", help="count those alone")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    if options.false_alarms:
        report_false_alarms(seeds, options.workers)
        return
    report_cost(seeds[0])  # first, while torch is yet to be imported
    report_bags()
    for seed in seeds[:3]:
        survivors(f"simulated {ROBOTS[seed % 3]}, 70 s", [mission(seed, (), 70, film=True)])
    found = [case for run in maps.run_all(run_mishaps, seeds, options.workers) for case in run]
    print("| Witnesses | Mishap | Cases | Within 1 s | Within 2 s | Median", end="")
    print(f" | Missed, of those with {OPEN} |\n{'|---' * 7}|")
    for witness, kind in product(WITNESSES, FLAGS):
        own = [case[2:] for case in found if case[:2] == (witness, kind)]
        delays = np.array([delay for _, delay in own])
        in_the_open = [delay > WITHIN for where, delay in own if where == OPEN]
        print(
            f"| {witness} | {kind} | {len(delays)} | {np.mean(delays <= WITHIN):.1%}"
            f"{' (target: 95 %)' * (kind == 'wheel_slip')} | {np.mean(delays <= FAULT):.1%}"
            f" | {np.median(delays):.2f} s | {sum(in_the_open)} of {len(in_the_open)} |"
        )
    report_false_alarms(seeds, options.workers)


if __name__ == "__main__":
    main()

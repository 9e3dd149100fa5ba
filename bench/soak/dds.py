"""The soak over DDS: 30 real minutes of `sim.launch.xml`, in a private domain on this machine.

The campaign and the checks are those of `bench.soak`. Tasks go through the action, and pauses,
stops, emergency stops and takeovers through their services and topics. In the first and the last
sixth of the time, each of Heed's processes in turn is killed with SIGKILL, and the launch starts it
again; the guard is killed while the robot drives. Memory is judged between those spells, for each
process with the children that it kept throughout. A process that ends unasked fails the soak, as
its memory would start afresh. The minutes are the simulator's, so a busy machine takes longer; at
half of real time, the soak gives up. Source `.ros/setup.bash` first.
"""

import argparse
import os
import re
import signal
import sys
import time
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pytest

from bench.contestants import family
from bench.soak.campaign import ENDLESS, Campaign, Order
from bench.soak.checks import LEAST_DRAIN, WARM_UP, Findings, StallWatch, megabytes
from bench.soak.dispatcher import Dispatcher
from heed.messages.fields import read_pose, read_stamp
from heed.ros import topics
from heed.ros.control import names

sys.path.insert(0, str(Path(__file__).parents[2] / "test"))

from ros.harness import private_graph
from ros.launching import launch

SAMPLES, UNDISTURBED = 30, 25
"""Memory is sampled so often, and the last spell of killing begins after so many samples."""
KILLS = (0.04, 0.08, 0.12, 0.16, 0.85, 0.88, 0.91, 0.94, 0.97)
"""When a process is killed, as shares of the soak."""
REHEARSAL = (0.17, 0.3)
"""Between these shares each endless task has a turn, to load its libraries in the warm-up."""
DRIVING, WAIT = 0.15, 0.02
"""m/s at which the guard is killed, and the share of the soak for which that is waited for."""
EXECUTIVES, ANSWER = ("executive", "small"), 2.0
"""They are spared for so many s after an order: a stop that they could not confirm seems a loss."""
MOST_MEGABYTES = 2.0
"""By which a process may grow in the quarter of an hour that is judged."""
TICK = 0.05
PATIENCE = 300.0
"""s for which a node may be away, even on a busy machine."""
SLOWEST = 0.5
"""The least simulated seconds a second, after PATIENCE."""
STARTED = r"\[(\w+)-\d+\]: process started with pid \[(\d+)"

Sample = dict[str, dict[int, float]]
"""For each executable, the MB of its process and of that one's children, by their ids."""


class Soak:
    def __init__(self, graph: Any, launcher: Any, campaign: Campaign) -> None:
        self.findings = Findings()
        self.watch = StallWatch(self.findings)
        self.dispatcher = Dispatcher(graph.node, self.findings)
        self.now, self.kills, self.longest_gap = 0.0, Counter[str](), 0.0
        self.rolls: list[float] = []
        """m that the robot went on in the second after each time that its guard died at speed."""
        self.guarded = Counter[str]()
        """How often the guard gave each reason for changing a command."""
        self._graph, self._launcher, self._campaign = graph, launcher, campaign
        self._truths, self._states = (graph.record(t) for t in (topics.TRUTH, topics.GUARD_STATE))
        self._override = graph.publisher(topics.OVERRIDE)
        self._held, self._speed, self._distance = False, 0.0, 0.0
        self._ordered = 0.0
        self._doomed: deque[tuple[str, float]] = deque()
        """Who is to be killed, and by when."""
        self._unguarded: tuple[float, float] | None = None
        """The time and the distance at which the guard was killed."""
        graph.until(lambda: self._truths, "the simulator's first word", PATIENCE)
        self._began = self._heard = self._guard_heard = self._ready = time.monotonic()
        self._victims = cycle(sorted(self.processes.keys() - {"sim"}))
        self.diary = deque(sorted(self._entries(), key=lambda entry: entry[0]))

    @property
    def processes(self) -> dict[str, int]:
        """The newest process of each executable that the launch has started."""
        return {name: int(pid) for name, pid in re.findall(STARTED, self._launcher.output)}

    @property
    def crashes(self) -> Counter[str]:
        """How often each executable has ended without being killed."""
        starts = Counter(name for name, _ in re.findall(STARTED, self._launcher.output))
        return starts - Counter(starts.keys()) - self.kills

    def step(self) -> None:
        self._graph.idle(TICK)
        self.dispatcher.step()
        wall = time.monotonic()
        self._ready = wall if self.dispatcher.ready else self._ready
        if wall - min(self._ready, self._heard) > PATIENCE:
            raise TimeoutError(f"the executive or the simulator is gone\n{self._launcher.output}")
        if self.now < SLOWEST * (wall - self._began - PATIENCE):
            raise TimeoutError("the machine is too busy to simulate at half of real time")
        while self.diary and self.diary[0][0] <= self.now and self.dispatcher.ready:
            self.diary.popleft()[1]()
            self._ordered = self.now
        troubles = {t.kind: t for t in self._campaign.troubles if t.at <= self.now < t.until}
        if (takeover := troubles.get("takeover")) or self._held:
            self._held, (forward, turn) = (
                bool(takeover),
                takeover.motion if takeover else (0.0, 0.0),
            )
            self._override.publish(
                topics.OVERRIDE.type(held=self._held, forward=forward, turn=turn)
            )
        self.guarded.update(re.sub(r"[\d.]+", "#", state.reason) for state in self._states)
        self._guard_heard = wall if self._states else self._guard_heard
        self._speed = abs(self._states[-1].forward) if self._states else self._speed
        self._states.clear()
        if not self._truths:
            return
        truth, before = self._truths[-1], self.now
        self._truths.clear()
        self.longest_gap, self._heard = max(self.longest_gap, wall - self._heard), wall
        self.now, pose = read_stamp(truth.stamp), read_pose(truth.pose)
        self._distance = truth.distance
        if self._unguarded and self.now >= self._unguarded[0] + 1:
            self.rolls.append(truth.distance - self._unguarded[1])
            self._unguarded = None
        if self._doomed and self.dispatcher.ready:
            self._kill()
        seconds = 0.0 if troubles else self.now - before
        self.watch.step(self.now, seconds, pose, truth.battery, self.dispatcher.wanting)
        if truth.collisions > self.findings.contacts:
            where = f"{self.now:.2f} s at ({pose.x:.2f}, {pose.y:.2f})"
            guard = f"the guard last heard {wall - self._guard_heard:.1f} s ago"
            self.findings.touch(truth.collisions, f"{where}, {guard}, {[*troubles]}")

    def _entries(self) -> list[tuple[float, Callable[[], None]]]:
        dispatcher, call = self.dispatcher, self.dispatcher.call
        entries = [(share * self._campaign.seconds, self._doom) for share in KILLS]
        for order in (*self._campaign.orders, *rehearsal(self._campaign.seconds)):
            entries.append((order.at, partial(dispatcher.start, order)))
            entries += [(order.stop, partial(dispatcher.stop, order))] if order.stop else []
            for at, service in zip(order.pause or (), (names.PAUSE, names.RESUME), strict=False):
                entries.append((at, partial(call, service, task=order.task)))
        for at, until, kind, _ in self._campaign.troubles:
            if kind == "pause":
                entries += [(at, partial(call, names.PAUSE)), (until, partial(call, names.RESUME))]
            elif kind == "emergency_stop":
                stop = partial(call, names.EMERGENCY_STOP)
                entries += [(at, partial(stop, data=True)), (until, partial(stop, data=False))]
        return entries

    def _doom(self) -> None:
        self._doomed.append((next(self._victims), self.now + WAIT * self._campaign.seconds))

    def _kill(self) -> None:
        (name, latest), driving = self._doomed[0], self._speed > DRIVING
        if name == "guard" and not driving and self.now < latest:
            return
        if not megabytes(pid := self.processes[name]):
            return
        if name in EXECUTIVES and self.now < self._ordered + ANSWER:
            return
        os.kill(pid, signal.SIGKILL)
        print(f"  {self.now:.0f} s: killed {name}, at {self._speed:.2f} m/s", file=sys.stderr)
        self._doomed.popleft()
        self.kills[name] += 1
        if name == "guard" and driving:
            self._unguarded, self._speed = (self.now, self._distance), 0.0
        if name in EXECUTIVES:
            self.dispatcher.mourn()


def rehearsal(seconds: float) -> list[Order]:
    turns = pairwise(np.linspace(*REHEARSAL, len(ENDLESS) + 1) * seconds)
    return [
        Order(at, task.format(number="none"), "alongside", 5, False, until, None)
        for task, (at, until) in zip(ENDLESS, turns, strict=True)
    ]


def run(soak: Soak, seconds: float) -> None:
    findings, began = soak.findings, time.monotonic()
    samples: list[Sample] = []
    while len(samples) < SAMPLES:
        while soak.now < seconds * (len(samples) + 1) / SAMPLES:
            soak.step()
        families = {name: family(pid) for name, pid in soak.processes.items()}
        samples.append({name: {p: megabytes(p) for p in pids} for name, pids in families.items()})
        print(
            f"{soak.now / 60:4.1f} min ({(time.monotonic() - began) / 60:.1f} real, load "
            f"{os.getloadavg()[0]:.0f}): {len(soak.dispatcher.open)} open, {findings}; MB:",
            *(f"{name} {sum(each.values()):.1f}" for name, each in samples[-1].items()),
            file=sys.stderr,
        )
    while (soak.diary or soak.dispatcher.open) and soak.now < seconds + LEAST_DRAIN:
        soak.step()
    for order in soak.dispatcher.open:
        findings.lose(f"{order.task} never ended")
    print(f"{soak.now / 60:.1f} minutes took {(time.monotonic() - began) / 60:.1f} real ones.")
    print(f"Killed: {listed(soak.kills)}. Ended unasked: {listed(soak.crashes)}")
    rolls = ", ".join(f"{metres:.2f}" for metres in soak.rolls)
    print(f"m driven in the second after the guard was killed at speed: {rolls or 'it never was'}")
    print(f"The simulator was unheard for up to {soak.longest_gap:.1f} s")
    print(f"The longest wait of a task for a robot that stood still: {soak.watch.longest:.0f} s")
    for reason, count in soak.guarded.most_common():
        print(f"{count / soak.guarded.total():6.1%} of the guard's cycles: {reason or 'passed'}")
    weigh(findings, samples[:UNDISTURBED])
    findings.report()


def weigh(findings: Findings, samples: list[Sample]) -> None:
    """Leave out the children that come and go, such as the one that trains."""
    warm = samples[int(WARM_UP * len(samples))]
    for name, last in samples[-1].items():
        lasting = warm[name].keys() & last.keys()
        sizes = [sum(each[name].get(pid, 0.0) for pid in lasting) for each in samples]
        findings.weigh(f"MB of {name}", sizes, MOST_MEGABYTES)


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}×" for name, count in counts.items()) or "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30.0)
    parser.add_argument("--tasks", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("arguments", nargs="*", help="for the launch, such as small:=true")
    options = parser.parse_args()
    campaign = Campaign.draw(60 * options.minutes, options.tasks, options.seed)
    arguments = dict(each.split(":=", 1) for each in options.arguments)
    with (
        TemporaryDirectory(prefix="heed-soak-") as folder,
        pytest.MonkeyPatch.context() as environment,
        private_graph(Path(folder), environment) as graph,
    ):
        print(f"The nodes log in {folder}", file=sys.stderr)
        scenario = campaign.write_scenario(Path(folder))
        launcher = launch(graph, "sim.launch.xml", scenario=scenario, **arguments)
        soak = Soak(graph, launcher, campaign)
        run(soak, campaign.seconds)
        passed = soak.findings.clean and not soak.crashes
    sys.exit(not passed)


if __name__ == "__main__":
    main()

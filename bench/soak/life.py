"""One simulated robot that lives through a campaign, in this process."""

import random
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from itertools import count
from pathlib import Path

from bench.soak.campaign import OBJECTS, SPOTS, Campaign, Order, Trouble
from bench.soak.checks import Findings, StallWatch
from heed.executive.executive import Executive
from heed.executive.tasks import Task
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site

SETTINGS = Settings()
CYCLES = round(SETTINGS.executive.rate)
"""In a second."""


class Life:
    def __init__(self, campaign: Campaign, folder: Path, seed: int) -> None:
        site = Site.load(campaign.write_scenario(folder))
        self.sim = Simulation(site, SETTINGS, seed, open_ended=True)
        self.findings = Findings()
        self.watch = StallWatch(self.findings)
        self.open: dict[Task, Order] = {}
        """The tasks that have been started and have not ended, the oldest first."""
        self._campaign, self._rng = campaign, random.Random(seed)
        self._started = 0
        self._diary: list[tuple[float, int, Callable[[], None]]] = []
        self._entries = count()
        self._paused = False

    @property
    def executive(self) -> Executive:
        return self.sim.agent.pilot.executive

    def live(self, until: float) -> None:
        while self.sim.physics.time < until - 1e-3:
            self._second()

    def drain(self, until: float) -> None:
        """Go on until every task has ended, and count as lost those that do not."""
        while self.open and self.sim.physics.time < until:
            self._second()
        for task in self.open:
            self.findings.lose(f"{task.name} never ended: {self.executive.step_of(task)}")

    def _second(self) -> None:
        physics, orders = self.sim.physics, self._campaign.orders
        now = physics.time
        near = [each for each in self._campaign.troubles if each.at < now + 1 and now < each.until]
        for _ in range(CYCLES):
            while self._started < len(orders) and orders[self._started].at <= physics.time:
                self._start(orders[self._started])
                self._started += 1
            while self._diary and self._diary[0][0] <= physics.time:
                heappop(self._diary)[2]()
            self._cycle({each.kind: each for each in near if each.at <= physics.time < each.until})
        first = next(iter(self.open), None)
        wanting = [o for t, o in self.open.items() if not t.paused and (t is first or not t.queued)]
        self.watch.step(now, 0.0 if near else 1.0, physics.pose, physics.battery, wanting)

    def _cycle(self, troubles: dict[str, Trouble]) -> None:
        if self._paused != ("pause" in troubles):
            self._paused = not self._paused
            (self.executive.pause if self._paused else self.executive.resume)()
        joy = troubles["takeover"].motion if "takeover" in troubles else None
        frame = self.sim.step(joy, stop="emergency_stop" in troubles)
        for task in frame.cycle.decision.ended:
            if self.open.pop(task, None):
                self.findings.end(task.name, task.status, task.reason)
            elif not task.standing:
                self.findings.lose(f"{task.name} ended twice")
        if (contacts := self.sim.physics.collisions) > self.findings.contacts:
            where = f"{frame.time:.2f} s at ({frame.pose.x:.2f}, {frame.pose.y:.2f})"
            self.findings.touch(contacts, f"{where}, {dict(frame.winners)}, {[*troubles]}")

    def _start(self, order: Order) -> None:
        executive, physics = self.executive, self.sim.physics
        task = executive.start(order.task, order.weight, mode=order.mode)
        self.open[task] = order
        if order.stop:
            self._plan(order.stop, partial(executive.stop, task))
        for at, act in zip(order.pause or (), (executive.pause, executive.resume), strict=False):
            self._plan(at, partial(act, task))
        # Or else everything would soon lie at home, and there would be nothing to fetch.
        name = self._rng.choice(OBJECTS)
        if order.task.startswith("patrol") and name in physics.objects:
            physics.move(name, self._rng.choice(SPOTS))

    def _plan(self, at: float, act: Callable[[], None]) -> None:
        heappush(self._diary, (at, next(self._entries), act))

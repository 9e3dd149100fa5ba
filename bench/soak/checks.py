"""What a soak must never show: a contact, a stall, a lost task, or growth in memory."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from scipy.stats import theilslopes

from bench.soak.campaign import Order
from heed.geometry import Pose

STALL = 180.0
"""s for which a task may want the wheels of a sound robot that neither moves nor charges."""
MOVED = 0.25
"""m from where it last was that count as moving. To turn or rock on the spot is not to move."""
CHARGED = 0.005
"""The rise of the battery that counts as charging."""
DRAIN = 0.1
"""The share of a soak's length, after its last order, within which every task must have ended."""
LEAST_DRAIN = 600.0
"""s"""
WARM_UP = 1 / 3
"""The share of a soak in which memory may grow, as models load and bounded stores fill."""
MOST_MEGABYTES, MOST_OBJECTS = 5.0, 2000
"""By which a process may grow after that, by the median slope between its samples, or by the rise
of its floor, which shows a step. The heap swells by tens of MB for a while when a model trains,
which would tilt a fitted line."""
FLOOR = 3
"""The samples at either end of which the least is the floor."""


@dataclass
class Findings:
    contacts: int = 0
    stalls: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    grown: list[str] = field(default_factory=list)
    endings: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    """By kind of task and reason, with the numbers left out."""

    @property
    def clean(self) -> bool:
        return not (self.contacts or self.stalls or self.lost or self.grown)

    def end(self, task: str, status: str, reason: str) -> None:
        self.endings[status] += 1
        if status == "failed":
            self.failures[re.sub(r"-?\d+(\.\d+)?", "#", f"{task.split('(')[0]}: {reason}")] += 1
        if status not in ("done", "stopped", "failed") or (status == "failed" and not reason):
            self.lose(f"{task} ended as '{status}' with no reason")

    def lose(self, how: str) -> None:
        self.lost.append(how)
        print(f"  lost: {how}", flush=True)

    def touch(self, contacts: int, circumstances: str) -> None:
        self.contacts = contacts
        print(f"  contact: {circumstances}", flush=True)

    def weigh(self, what: str, samples: Sequence[float], most: float) -> None:
        """Judge evenly spaced samples of memory."""
        warm = samples[int(WARM_UP * len(samples)) :]
        trend = theilslopes(warm).slope * (len(warm) - 1)
        first, last = min(warm[:FLOOR]), min(warm[-FLOOR:])
        print(f"{what}: {first:.1f} when warm, {last:.1f} at last, trend {trend:+.1f}")
        if (growth := max(trend, last - first)) > most:
            self.grown.append(f"{what} by {growth:.1f} (at most {most:g})")

    def __str__(self) -> str:
        ended = ", ".join(f"{self.endings[each]} {each}" for each in ("done", "stopped", "failed"))
        return (
            f"{ended}; {self.contacts} contacts, {len(self.stalls)} stalls, {len(self.lost)} lost"
        )

    def report(self) -> None:
        print("Failures, by reason:")
        for reason, count in self.failures.most_common():
            print(f"{count:5}  {reason}")
        print(f"{self}; growth: {', '.join(self.grown) or 'none'} (target: none of the four)")


class StallWatch:
    """Times how long tasks want the wheels in vain. It judges by the simulator's truth."""

    def __init__(self, findings: Findings) -> None:
        self.longest = 0.0
        self._findings = findings
        self._place, self._charge = (math.inf, math.inf), 1.0
        self._waited: dict[Order, float] = {}

    def step(
        self, now: float, seconds: float, pose: Pose, charge: float, wanting: Sequence[Order]
    ) -> None:
        """Let `seconds` pass. Leave out those in which the robot is faulty, or a person has it.

        Args:
            wanting: the tasks that are neither paused nor behind another in the queue.
        """
        self._charge = min(self._charge, charge)
        moved = pose.distance_to(self._place) > MOVED or charge > self._charge + CHARGED
        if moved or any(order.task in ("wait", "plug_in") for order in wanting):
            self._place, self._charge, self._waited = pose.position, charge, {}
            return
        before = max(self._waited.values(), default=0.0)
        self._waited = {o: self._waited.get(o, 0.0) + seconds for o in wanting if o.finite}
        waited = max(self._waited.values(), default=0.0)
        self.longest = max(self.longest, waited)
        if before < STALL <= waited:
            tasks = ", ".join(order.task for order in wanting)
            stall = f"{now:.0f} s at ({pose.x:.2f}, {pose.y:.2f}), charge {charge:.2f}: {tasks}"
            self._findings.stalls.append(stall)
            print(f"  stall: {stall}", flush=True)


def megabytes(pid: int) -> float:
    """Return a process's own memory; 0 if it has ended.

    That is its RSS and swap, less its libraries' pages: the kernel drops those, which hides growth.
    """
    with suppress(FileNotFoundError, ProcessLookupError):
        status = Path(f"/proc/{pid}/status").read_text()
        return sum(map(int, re.findall(r"(?:RssAnon|VmSwap):\s*(\d+)", status))) / 1024
    return 0.0

"""What a bag's sensors say about the run: how long, how far, how near, and when silent."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from heed.bags.reading.bag import Bag, Message
from heed.bags.reading.topics import RobotTopics
from heed.messages.discovery import DISCOVERY

SHORTEST_GAP = 0.5
"""s. Wi-Fi delays messages by less than this all the time."""
GAP_PERIODS = 3.0
"""A gap lasts more than this many of the sensor's usual periods."""
MOST_GAPS = 1000
"""For each sensor; the longest are kept."""
JUMP, TOP_SPEED = 0.5, 10.0
"""m, m/s. Odometry that moves further than JUMP + TOP_SPEED·dt was reset, not driven."""
LEAP = 1.0
"""s between the stamps of odometry that came without a pause, past which a clock was set."""


@dataclass(frozen=True)
class Gap:
    """A sensor's silence, in s since the bag's start."""

    topic: str
    start: float
    stop: float


@dataclass(frozen=True)
class Figures:
    duration: float
    scans: int
    distance: float | None
    """m in the plane, by odometry; None without odometry."""
    min_range: float | None
    """m: the nearest return that is above zero and within its scan's limits, if any is."""
    gaps: tuple[Gap, ...]
    warnings: tuple[str, ...]
    """About the sensors. The bag has its own."""


def figures(bag: Bag, topics: RobotTopics) -> Figures:
    tally = Tally(bag, topics)
    for message in bag.read([topics.scan, topics.odom]):
        tally.take(message)
    return tally.figures()


class Tally:
    """The figures of a stream of messages, for a reader that has other uses for them too."""

    def __init__(self, bag: Bag, topics: RobotTopics) -> None:
        self._duration = bag.duration
        self._scan = topics.scan.name if topics.scan else None
        self._silences = {it.name: _Silences(it.name) for it in (topics.scan, topics.odom) if it}
        self._scans, self._nearest, self._distance = 0, math.inf, 0.0
        self._place: tuple[float, float, float, float] | None = None
        self._oddities: dict[str, tuple[float, int]] = {}

    def take(self, message: Message) -> None:
        """Count a message, in order of time. Other topics, and what does not decode, are passed."""
        if (silences := self._silences.get(message.topic)) is None or not message.decodes():
            return
        silences.hear(message.time)
        if message.topic == self._scan:
            self._take_scan(message.decode())
        else:
            self._take_odometry(message.decode(), message)

    def figures(self) -> Figures:
        """Return the figures of the whole bag, once all of it has been taken."""
        gaps = [gap for each in self._silences.values() for gap in each.gaps(self._duration)]
        return Figures(
            self._duration,
            self._scans,
            self._distance if self._place else None,
            self._nearest if self._nearest < math.inf else None,
            tuple(sorted(gaps, key=lambda gap: gap.start)),
            tuple(
                f"{what} at {first:.2f} s{f' and {count - 1} more times' * (count > 1)}; "
                "the distance leaves that out."
                for what, (first, count) in self._oddities.items()
            ),
        )

    def _take_scan(self, scan: Any) -> None:
        self._scans += 1
        ranges = scan.ranges
        valid = (ranges > 0) & (ranges >= scan.range_min) & (ranges <= scan.range_max)
        self._nearest = min(self._nearest, float(ranges[valid].min(initial=np.inf)))

    def _take_odometry(self, odometry: Any, message: Message) -> None:
        at, stamp = odometry.pose.pose.position, odometry.header.stamp
        if not math.isfinite(at.x + at.y):
            self._note("is not a number", message)
            return
        seconds = stamp.sec + stamp.nanosec * 1e-9
        before, self._place = self._place, (at.x, at.y, seconds, message.time)
        if before is None:
            return
        x, y, stamped, recorded = before
        step = math.hypot(at.x - x, at.y - y)
        # A simulator's clock may run faster than the recorder's, and a driver may not stamp.
        if seconds < stamped - SHORTEST_GAP:
            self._note("goes back in time", message)
        elif seconds - stamped > LEAP and message.time - recorded < SHORTEST_GAP:
            self._note("leaps ahead in time", message)
        elif step > JUMP + TOP_SPEED * max(seconds - stamped, message.time - recorded):
            self._note("jumps", message)
        else:
            self._distance += step

    def _note(self, what: str, message: Message) -> None:
        what = f"{message.topic} {what}"
        first, count = self._oddities.get(what, (message.time, 0))
        self._oddities[what] = first, count + 1


class _Silences:
    """One sensor's longest silences, and a histogram of its periods to judge them by."""

    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._first: float | None = None
        self._last = 0.0
        self._periods: Counter[float] = Counter()
        self._longest: list[tuple[float, float, float]] = []

    def hear(self, time: float) -> None:
        if self._first is None:
            self._first = time
        else:
            period = time - self._last
            self._periods[round(period, 1)] += 1
            if period > SHORTEST_GAP:
                keep = heapq.heappush if len(self._longest) < MOST_GAPS else heapq.heappushpop
                keep(self._longest, (period, self._last, time))
        self._last = time

    def gaps(self, end: float) -> list[Gap]:
        silences = [*self._longest, (end - self._last, self._last, end)]
        if self._first is not None:
            silences.append((self._first - DISCOVERY, 0.0, self._first))
        least = max(SHORTEST_GAP, GAP_PERIODS * self._median_period())
        return [Gap(self._topic, start, stop) for length, start, stop in silences if length > least]

    def _median_period(self) -> float:
        remaining = self._periods.total() / 2
        for period, count in sorted(self._periods.items()):
            if (remaining := remaining - count) <= 0:
                return period
        return 0.0

"""The snapshots that a person can drag back to: every one lately, and fewer further back."""

from bisect import bisect_right
from collections import deque

from heed.console.source import Snapshot

TIERS = ((60.0, 0.0), (600.0, 1.0), (7200.0, 10.0))
"""Up to each age, the least gap between snapshots; both in simulated seconds."""


class History:
    def __init__(self, first: Snapshot) -> None:
        self._tiers = [deque([first]), *(deque[Snapshot]() for _ in TIERS[1:])]

    @property
    def newest(self) -> Snapshot:
        return self._tiers[0][-1]

    def amend(self, newest: Snapshot) -> None:
        self._tiers[0][-1] = newest

    def add(self, snapshot: Snapshot) -> None:
        now, arriving = snapshot.scene.time, [snapshot]
        for tier, (age, gap) in zip(self._tiers, TIERS, strict=True):
            for each in arriving:
                if not tier or each.scene.time - tier[-1].scene.time >= gap - 1e-6:
                    tier.append(each)
            arriving = []
            while tier and now - tier[0].scene.time > age:
                arriving.append(tier.popleft())

    def at(self, time: float) -> Snapshot:
        """Return the last one up to a time, or the oldest if none is that old."""
        tiers = [tier for tier in self._tiers if tier]
        for tier in tiers:
            if found := bisect_right(tier, time, key=lambda each: each.scene.time):
                return tier[found - 1]
        return tiers[-1][0]

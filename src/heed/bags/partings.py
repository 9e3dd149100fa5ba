"""Where a replay's winners differ from the recorded ones, as stretches of time."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

NOBODY = "nobody"
MOST = 1000
"""Partings that are listed. Later ones are only counted."""
LULL = 0.5
"""s of agreement within which the same difference goes on as one parting."""


@dataclass(frozen=True, slots=True)
class Parting:
    start: float
    end: float
    """In seconds since the bag's start: the first and the last decision that differ."""
    resources: tuple[str, ...]
    recorded: str
    replayed: str
    decisions: int = 1


class Partings:
    """Is given each decision that differs, in order."""

    def __init__(self) -> None:
        self.listed: list[Parting] = []
        self.count = 0
        self.decisions = 0
        self._latest: dict[tuple[str, str], tuple[int, Parting]] = {}

    def add(self, time: float, recorded: Mapping[str, str], replayed: Mapping[str, str]) -> None:
        """Take in the winners of each resource."""
        self.decisions += 1
        swaps: dict[tuple[str, str], list[str]] = {}
        for resource in sorted(recorded.keys() | replayed.keys()):
            pair = recorded.get(resource, NOBODY), replayed.get(resource, NOBODY)
            if pair[0] != pair[1]:
                swaps.setdefault(pair, []).append(resource)
        self._latest = {k: v for k, v in self._latest.items() if time - v[1].end <= LULL}
        for pair, resources in swaps.items():
            if pair in self._latest:
                place, parting = self._latest[pair]
                parting = replace(parting, end=time, decisions=parting.decisions + 1)
            else:
                place, parting = self.count, Parting(time, time, tuple(resources), *pair)
                self.count += 1
            self._latest[pair] = place, parting
            if place < MOST:
                self.listed[place : place + 1] = [parting]

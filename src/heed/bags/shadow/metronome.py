"""Says when a shadow's cycles fall, for a bag that has no decisions to go by.

A bag's times are the recorder's, and a simulator may run faster or slower than that. So the
shadow's time passes as the odometry's stamps do, and as the bag's wherever those make no sense.
"""

import math
from collections.abc import Iterator

LEAP = 1.0
"""s between two readings, on either clock, beyond which their stamps are not believed."""
SILENCE = 5.0
"""s with no message at all after which cycles are left out. A Pi's clock may leap by years."""


class Metronome:
    def __init__(self, period: float, start: float) -> None:
        self._period = period
        self._beat = math.floor(start / period) + 1
        self._now = self._time = self._heard = self._told = start
        self._stamp = math.nan

    def hear(self, time: float, stamp: float) -> None:
        """Take in an odometry reading's time in the bag and its stamp."""
        waited, passed = time - self._time, stamp - self._stamp
        self._now += passed if 0 < passed < LEAP and waited < LEAP else waited
        self._time, self._stamp = time, stamp

    def beats(self, until: float) -> Iterator[tuple[float, float]]:
        """Yield the cycles before a time in the bag: the shadow's time, and the bag's."""
        lead = self._now - self._time
        while (now := self._beat * self._period) - lead < until:
            if now - lead > self._heard + SILENCE:
                self._beat = math.ceil((until + lead) / self._period)
                break
            self._beat += 1
            self._told = max(self._told, now - lead)
            yield now, self._told
        self._heard = max(self._heard, until)

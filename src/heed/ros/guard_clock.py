"""The guard's time, which never stands still for long and never runs backwards."""

STALL = 0.3
"""s of wall time without a tick after which simulated time counts as paused. It is longer than
the gap between the ticks of a 20 Hz simulator that runs at a fifth of real time."""


class GuardClock:
    """Follows simulated time while that advances, and the wall clock while it is paused.

    So inputs go stale when a simulator stops, and a rewound clock makes nothing look fresh.
    """

    def __init__(self) -> None:
        self._now = 0.0
        self._tick: tuple[float, float] | None = None

    def read(self, simulated: float, wall: float) -> float:
        last, since = self._tick or (simulated, wall)
        stalled = wall - since if wall - since > STALL else 0.0
        if simulated == last and self._tick:
            return self._now + stalled
        self._now += max(simulated - last, stalled)
        self._tick = simulated, wall
        return self._now

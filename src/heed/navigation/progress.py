"""Tells a robot that is getting somewhere from one that is stuck or going round in circles."""

from collections import Counter

from heed.geometry import Pose, wrap

STRIDE = 0.3
"""m that count as a step of progress."""
TILE = 0.5
"""m; the side of the squares in which steps are counted."""
STEPS_PER_TILE = 8
"""Enough to cross a square four times, as a search of dead ends may; more is no progress."""
BUDGE, SWIVEL = 0.08, 0.4
"""m and rad that count as having moved at all: more than localisation wanders by."""


class Progress:
    """Two clocks, which run only on the time that they are given."""

    def __init__(self, pose: Pose) -> None:
        self.idle = 0.0
        """s since the last step of progress. Squares are finite, so every trip ends."""
        self.still = 0.0
        """s since the robot last moved."""
        self._stepped = self._budged = pose
        self._steps: Counter[tuple[float, float, bool]] = Counter()

    def update(self, pose: Pose, seconds: float, *, onward: bool) -> None:
        """`onward` is False on the way to a spot to wait at, where each square counts only once."""
        self.idle += seconds
        self.still += seconds
        turned = abs(wrap(pose.yaw - self._budged.yaw))
        if pose.distance_to(self._budged.position) > BUDGE or turned > SWIVEL:
            self._budged, self.still = pose, 0.0
        if pose.distance_to(self._stepped.position) > STRIDE:
            self._stepped, tile = pose, (pose.x // TILE, pose.y // TILE, onward)
            self._steps[tile] += 1
            if self._steps[tile] <= (STEPS_PER_TILE if onward else 1):
                self.idle = 0.0

"""Where a simulated robot believes itself to be: drifting odometry, and a stand-in for AMCL."""

import math

import numpy as np

from heed.geometry import Pose, Velocity
from heed.settings.sim import SimSettings

WAVELENGTHS = (3.0, 12.0)
"""m of travel; the range of the periods over which the pose's error comes and goes."""
LEVER = 3.0
"""m; the error in yaw moves a point at this distance as much as the error in position does."""


class Odometer:
    """Integrates the wheels from the origin, with errors of calibration that last for a run."""

    def __init__(self, settings: SimSettings, random: np.random.Generator) -> None:
        self.pose = Pose()
        self.velocity = Velocity()
        errors: list[float] = random.normal(0, settings.odometry_drift, 3).tolist()
        self._stretch, self._twist, self._veer = errors

    def advance(self, wheels: Velocity, seconds: float) -> None:
        self.velocity = Velocity(
            wheels.forward * (1 + self._stretch),
            wheels.turn * (1 + self._twist) + wheels.forward * self._veer,
        )
        self.pose = self.pose.advanced(self.velocity, seconds)


class Localiser:
    """Gives the true pose with a smooth, bounded error: two sine waves in each of x, y and yaw.

    The waves run on distance, not time, since AMCL's estimate holds while the robot stands.
    """

    def __init__(self, settings: SimSettings, random: np.random.Generator) -> None:
        self._amplitude = settings.pose_error / math.sqrt(2)
        self._waves = [
            (math.tau / random.uniform(*WAVELENGTHS), random.uniform(0, math.tau)) for _ in range(6)
        ]

    def correction(self, truth: Pose, odometry: Pose, travelled: float) -> Pose:
        """Return where the odometry frame seems to lie in the map."""
        wave = [self._amplitude * math.sin(rate * travelled + phase) for rate, phase in self._waves]
        believed = Pose(
            truth.x + wave[0] + wave[1],
            truth.y + wave[2] + wave[3],
            truth.yaw + (wave[4] + wave[5]) / LEVER,
        )
        return believed.then(odometry.inverse())

"""What perception hands on: cleaned observations, each with the pose it was made from."""

from dataclasses import dataclass

from heed.arrays import FloatArray
from heed.geometry import Point, Pose, Velocity
from heed.readings import Hazard

EVERYTHING = "everything"
"""The name under which all of a site's detectors are asked for, to run on the same images."""


@dataclass(frozen=True)
class Sweep:
    """One turn of the lidar. Points have shape (n, 2) and are in the body's frame."""

    pose: Pose
    """The body in the map when the scan was taken."""
    origin: Point
    """The lidar in the body's frame."""
    hits: FloatArray
    """Returns that can be trusted."""
    misses: FloatArray
    """For beams that crossed open space and met nothing, the furthest point known to be free."""


@dataclass(frozen=True)
class Sighting:
    detector: str
    """A colour's name, such as "red", or a marker's, such as "marker 7"."""
    position: Point
    """The object's centre, in the map."""
    error: float
    """How far off the position may be, in metres."""


@dataclass(frozen=True)
class View:
    """One camera image, searched.

    Had an object stood unhidden between `near` and its detector's reach, and within `fov`, it
    would be among the sightings: that is what lets the world forget objects and finish a search.
    """

    pose: Pose
    """The camera in the map when the image was taken."""
    fov: float
    near: float
    reach: dict[str, float]
    """For each detector that ran on this image, the distance up to which it is reliable."""
    sightings: tuple[Sighting, ...]


@dataclass(frozen=True)
class Percepts:
    """The robot's state now, with the sweep and the view if there are new ones."""

    time: float
    pose: Pose
    """The body in the map; in the odometry frame if nothing localises the robot."""
    odometry: Pose
    velocity: Velocity
    sweep: Sweep | None = None
    view: View | None = None
    battery: float | None = None
    """From 0 to 1; None if the robot does not report it."""
    hazards: frozenset[Hazard] = frozenset()

    def odometry_at(self, sweep: Sweep) -> Pose:
        """Return the odometry's pose when a sweep was taken, which no jump of `pose` moves."""
        return self.odometry.then(self.pose.inverse().then(sweep.pose))

"""Where sightings lie in a camera's picture, for people to look at."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from heed.geometry import Pose
from heed.perception.percepts import Sighting
from heed.readings import Intrinsics
from heed.robot import CameraProfile
from heed.scenario import OBJECT_SIZE

BORDER = 3
"""px around each box, so that a far object still shows inside it."""


class Box(NamedTuple):
    """A square about (x, y), in pixels."""

    label: str
    x: float
    y: float
    half: float


def boxes(
    sightings: Iterable[Sighting],
    camera: Pose,
    profile: CameraProfile,
    lens: Intrinsics,
    scale: float,
) -> Iterator[Box]:
    """Project objects on the floor into a picture that is `scale` times the size of the lens's.

    The camera, whose pose is in the map, is a level pinhole: x = cx − fx · left / ahead.
    """
    to_camera = camera.inverse()
    for sighting in sightings:
        ahead, left, _ = to_camera.then(Pose(*sighting.position))
        if ahead > OBJECT_SIZE and abs(math.atan2(left, ahead)) < profile.fov / 2:
            x = lens.cx - lens.fx * left / ahead
            y = lens.cy + lens.fy * (profile.z - OBJECT_SIZE / 2) / ahead
            half = 0.75 * lens.fx * OBJECT_SIZE / ahead
            label = f"{sighting.detector}, {math.hypot(ahead, left):.1f} m"
            yield Box(label, x * scale, y * scale, half * scale + BORDER)

"""What the emotion node reads of a decision, and the markers that express its mood."""

import math

import numpy as np
from geometry_msgs.msg import Point, Vector3
from heed_ros import msg
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from heed.arrays import FloatArray
from heed.emotion.expression import FEARED, FEARED_RADIUS, LIGHTS, LOOKS, feared_opacity
from heed.emotion.mood import Mood
from heed.emotion.situation import Doings
from heed.geometry import Pose
from heed.messages.decisions import read_edges, read_winners
from heed.messages.fields import read_values

HALO, LIGHT = 0.3, 0.12
"""m: the radius of the ring of lights around the robot, and the width of one light."""
MOST_FEARED = 100
"""How many places are drawn, the most feared first. Each is a Python object."""


def read_doings(decision: msg.Decision) -> Doings:
    return Doings(
        signals=read_values(decision.signals),
        winners=read_winners(decision),
        values=read_values(decision.values),
        remaining=read_values(decision.remaining),
        overruled=decision.overruled,
        edges=lambda: read_edges(decision),
    )


def feelings_message(mood: Mood, pose: Pose, feared: FloatArray, frame: str) -> MarkerArray:
    """Return the mood's lights around the robot, and the feared places (n, 3: x, y, strength)."""
    look = LOOKS[mood.name]
    angles = np.multiply(look.lit, math.tau / LIGHTS)
    lights = pose.apply(HALO * np.column_stack((np.cos(angles), np.sin(angles))))
    halo = _spheres("mood", lights, Vector3(x=LIGHT, y=LIGHT, z=LIGHT), frame)
    halo.color = _colour(look.colour, 1.0)
    worst = feared[np.argsort(-feared[:, 2])[:MOST_FEARED]]
    flat = Vector3(x=2 * FEARED_RADIUS, y=2 * FEARED_RADIUS, z=0.02)
    places = _spheres("feared places", worst[:, :2], flat, frame)
    places.color = _colour(FEARED, 1.0)
    places.colors = [_colour(FEARED, feared_opacity(strength)) for strength in worst[:, 2].tolist()]
    return MarkerArray(markers=[halo, places])


def _spheres(group: str, centres: FloatArray, size: Vector3, frame: str) -> Marker:
    """Return a marker that replaces the last of its group. RViz complains of an empty one."""
    marker = Marker(header=Header(frame_id=frame), ns=group, type=Marker.SPHERE_LIST, scale=size)
    marker.action = Marker.ADD if len(centres) else Marker.DELETE
    marker.points = [Point(x=x, y=y, z=size.z / 2) for x, y in centres.tolist()]
    marker.lifetime.sec = 2  # so that it goes with the node
    return marker


def _colour(rgb: tuple[int, int, int], alpha: float) -> ColorRGBA:
    red, green, blue = (part / 255 for part in rgb)
    return ColorRGBA(r=red, g=green, b=blue, a=alpha)

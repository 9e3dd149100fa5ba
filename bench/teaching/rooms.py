"""The small room in which lessons are given, and what a person who stands in it can see."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from bench import maps
from heed.geometry import Point, Pose
from heed.maps import Map
from heed.sim.rays import Fan
from heed.sim.simulation import Simulation
from heed.site import Site

HALF_WIDTH, RESOLUTION = 3.6, 0.1
"""m. The room is a square about the origin."""
_FREE = np.pad(np.ones((round(2 * HALF_WIDTH / RESOLUTION),) * 2, bool), 1)
ROOM = Map(_FREE, ~_FREE, RESOLUTION, (-HALF_WIDTH - RESOLUTION,) * 2)
BEARINGS = np.radians(np.arange(-180, 180, 3))
_FAN = Fan(BEARINGS)


def site_of(**scenario: Any) -> Site:
    """Return a scenario in the room. No lesson needs the camera, so the robot has none."""
    site = maps.make_site(time_limit=150, **scenario)
    return replace(site, map=site.map or ROOM, robot=site.robot.model_copy(update={"camera": None}))


def spot(origin: Pose, distance: float, bearing: float) -> list[float]:
    return list(origin.then(Pose(distance * math.cos(bearing), distance * math.sin(bearing)))[:2])


def place(sim: Simulation, name: str) -> Point:
    """Return where a place is, or where an object first lay."""
    scenario = sim.site.scenario
    return (scenario.places.get(name) or scenario.objects[name].at)[:2]


def nearest(sim: Simulation, within: float = math.pi) -> tuple[float, float]:
    """Return the true gap to the nearest thing `within` so many rad of ahead, and its bearing."""
    ranges = np.minimum(*sim.physics.arena.cast(_FAN, sim.physics.pose, 2.0))
    index = np.where(np.abs(BEARINGS) <= within, ranges, math.inf).argmin()
    return float(ranges[index]) - sim.site.robot.radius, float(BEARINGS[index])

"""A simulated gripper with no arm: it floats an object onto the robot's deck, and off again."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from heed.arrays import FloatArray
from heed.executive.effects import Outcome, Request
from heed.geometry import Pose, Velocity
from heed.scenario import OBJECT_SIZE
from heed.settings.sim import SimSettings
from heed.sim.arena import Arena
from heed.sim.gripper import Gripper
from heed.site import Site

DECK = 0.19 + OBJECT_SIZE / 2
"""m; the height of the centre of the first object carried. Others are stacked on it."""
GAIN = 2.0
"""1/s; steady while poses and commands are together less than 0.4 s late."""
ARRIVED = 0.03
"""m from where an object belongs within which a pick or a drop is over."""


class Body(NamedTuple):
    """Where Gazebo has a model: its pose on the floor, and its height in metres."""

    pose: Pose
    z: float


class Carrier:
    """Decides as the embedded simulator's gripper does, but by Gazebo's poses.

    A success is reported only when Gazebo shows the object where it belongs.
    """

    def __init__(self, site: Site, settings: SimSettings, objects: Mapping[str, Body]) -> None:
        arena = Arena(site, np.random.default_rng(0))
        self._cubes = arena.cubes
        self._gripper = Gripper(arena, site, settings.gripper_time)
        for cube in self._cubes:
            pose, z = objects.get(cube.name, (Pose(), 0.0))
            if z > DECK - ARRIVED:  # it was picked before a restart, so take hold of it again
                cube.pose = pose
                self._gripper.serve([Request(0, "pick", {"object": cube.name})])
                self._gripper.advance(pose, settings.gripper_time + 1, jammed=False)
        self._ahead = Pose(site.robot.radius - OBJECT_SIZE / 2)
        self._goals: dict[str, FloatArray] = {}
        self._unreported: list[Outcome] = []

    @property
    def in_hand(self) -> set[str]:
        """The objects that it carries, or is still setting down."""
        return {*self._goals, *(cube.name for cube in self._gripper.load)}

    def serve(self, requests: Iterable[Request], cancels: Iterable[int]) -> list[Outcome]:
        """Begin picks and drops, and return the outcomes of all that ends at once."""
        return self._gripper.serve(requests, cancels)

    def step(
        self, seconds: float, robot: Pose, wheels: Velocity, objects: Mapping[str, Body]
    ) -> tuple[dict[str, FloatArray], list[Outcome]]:
        """Return each object's velocity (x, y, z in its own frame, m/s), and the outcomes due.

        v = GAIN · (goal − position), plus the robot's own velocity for what it carries.
        `objects` lacks those that a teammate has in hand.
        """
        load = self._gripper.load
        carried = list(load)
        for cube in self._cubes:
            lying = cube.name in objects and cube not in load
            cube.pose = objects[cube.name].pose if lying else None
        self._unreported += self._gripper.advance(robot, seconds, jammed=False)
        for cube in carried:
            self._goals[cube.name] = np.array([*robot.then(self._ahead).position, OBJECT_SIZE / 2])
        for level, cube in enumerate(load):
            self._goals[cube.name] = np.array([*robot.position, DECK + level * OBJECT_SIZE])

        velocities, settled = {}, True
        for cube in (cube for cube in self._cubes if cube.name in objects):
            pose, z = objects[cube.name]
            error = self._goals.get(cube.name, np.array([pose.x, pose.y, z])) - (pose.x, pose.y, z)
            velocity = GAIN * error
            if cube in load:
                velocity[:2] += wheels.forward * np.array(
                    [math.cos(robot.yaw), math.sin(robot.yaw)]
                )
            elif np.linalg.norm(error) < ARRIVED / 10:  # let go, so that a user can move it
                self._goals.pop(cube.name, None)
            velocity[:2] = Pose(yaw=-pose.yaw).apply(velocity[:2])
            velocities[cube.name] = velocity
            settled &= bool(np.linalg.norm(error) < ARRIVED)
        due, self._unreported = (self._unreported, []) if settled else ([], self._unreported)
        return velocities, due

"""One simulated robot in its arena: commands and requests go in, readings and outcomes come out."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

import numpy as np

from heed.errors import InputError, unknown
from heed.executive.effects import Outcome, Request
from heed.geometry import Point, Pose, Velocity
from heed.readings import Odometry, Readings
from heed.scenario import Fault
from heed.settings.sim import SimSettings
from heed.sim.arena import FELT, Arena
from heed.sim.battery import Pack
from heed.sim.body import Body
from heed.sim.camera import Camera
from heed.sim.gripper import Gripper
from heed.sim.lidar import Lidar
from heed.sim.localisation import Localiser, Odometer
from heed.site import Site

LONGEST_STEP = 0.05
"""s; a longer advance is cut into pieces."""
SLACK = 1e-6
"""s by which rounding may make a moment come early."""
MOST_SAID = 10_000
"""Sayings that are kept. The sim node runs without end, and a task may speak in every cycle."""


def stream(seed: int, part: str, robot: str = "") -> np.random.Generator:
    """Return a part's own random numbers, which no other part's use of its own can shift."""
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, got {seed}")
    return np.random.default_rng([seed, crc32(part.encode()), *robot.encode()])


class _Timer:
    """Keeps a sensor to its rate on average, however it is polled."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._ticks = -1

    def due(self, now: float) -> bool:
        before, self._ticks = self._ticks, math.floor((now + SLACK) * self._rate)
        return self._ticks > before


class Physics:
    def __init__(
        self, site: Site, settings: SimSettings, seed: int, arena: Arena | None = None
    ) -> None:
        """`site` is one robot's. It joins the given arena, or else has one to itself."""
        scenario, robot, name = site.scenario, site.robot, site.name
        if arena is None:
            arena = _arena(site, seed)
        self.arena, self.name = arena, name
        self.said: list[tuple[float, str]] = []
        """When the robot spoke, and what it said: the last MOST_SAID times."""
        self._body = Body(robot, site.start, arena)
        others = self._body.others
        self._odometer = Odometer(settings, stream(seed, "odometry", name))
        self._localiser = Localiser(settings, stream(seed, "localisation", name))
        self._lidar = Lidar(robot.lidar, scenario.body, arena, stream(seed, "lidar", name), others)
        self._scans = _Timer(robot.lidar.rate)
        self.camera: Camera | None = None
        if robot.camera:
            grain = stream(seed, "camera", name)
            self.camera = Camera(robot.camera, arena, site, settings.image_width, grain, others)
            self._images = _Timer(robot.camera.rate)
        self._pack = Pack(scenario.battery, robot, arena.dock, stream(seed, "battery", name))
        self.gripper = Gripper(arena, site, settings.gripper_time)
        self._build = scenario.body
        self._top_speed = robot.max_forward
        self._under_way: deque[tuple[float, Velocity]] = deque()
        """Commands that the wheels have yet to hear, with when they will."""
        self._heard = Velocity()
        self._faults = sorted(scenario.faults, key=lambda fault: fault.at)
        """Those that are not over."""
        self._events = deque(sorted(scenario.events, key=lambda event: event.at))
        self._outcomes: list[Outcome] = []
        # Moving by less than its radius at a time, the body cannot leap over the thinnest wall.
        fastest = max(robot.max_forward, robot.max_reverse)
        self._longest_step = min(LONGEST_STEP, robot.radius / 2 / fastest)

    @classmethod
    def team(cls, site: Site, settings: SimSettings, seed: int) -> dict[str, Physics]:
        """Return all of a scenario's robots in one arena, by name. A lone robot's is empty."""
        arena = _arena(site, seed)
        return {member.name: cls(member, settings, seed, arena) for member in site.members()}

    @property
    def time(self) -> float:
        return self.arena.time

    @property
    def pose(self) -> Pose:
        return self._body.pose

    @property
    def velocity(self) -> Velocity:
        return self._body.velocity

    @property
    def distance(self) -> float:
        return self._body.distance

    @property
    def collisions(self) -> int:
        """Contacts with walls, tall obstacles, walkers and robots. Low obstacles only stall it."""
        return self._body.collisions

    @property
    def battery(self) -> float:
        return self._pack.charge

    @property
    def holding(self) -> tuple[str, ...]:
        return tuple([cube.name for cube in self.gripper.load])

    @property
    def walkers(self) -> tuple[Point, ...]:
        return tuple([walker.position for walker in self.arena.walkers])

    @property
    def objects(self) -> dict[str, Point]:
        """Where the objects lie that are not being carried."""
        return {cube.name: cube.pose.position for cube in self.arena.cubes if cube.pose}

    def move(self, name: str, to: Point) -> None:
        """Put an object that is not being carried somewhere else, without telling the robot."""
        cubes = {cube.name: cube for cube in self.arena.cubes}
        if name not in cubes:
            raise unknown("object", name, cubes)
        if (pose := cubes[name].pose) is None:
            raise InputError(f"cannot move {name}: the robot is carrying it")
        if not self._is_floor(to):
            raise InputError(
                f"cannot move {name} to ({to[0]:g}, {to[1]:g}): that is not free floor"
            )
        cubes[name].pose = Pose(*to, pose.yaw)

    def move_obstacle(self, index: int, to: Point) -> None:
        """Put one of the scenario's obstacles somewhere else, without telling the robot."""
        if index not in self.arena.obstacles:
            raise InputError(f"there is no obstacle {index}")
        self.check_room("the obstacle", to, self.arena.obstacles[index].radius)
        self.arena.move_obstacle(index, to)

    def check_room(self, what: str, at: Point, radius: float) -> None:
        """Refuse to put a disc where it would be off the floor, in a wall or on a robot."""
        if not self._is_floor(at):
            cause = "that is not free floor"
        elif self.arena.walls.clearance(at, radius + FELT) < radius:
            cause = "it would be in a wall"
        elif any(body.pose.distance_to(at) < radius + body.radius for body in self.arena.bodies):
            cause = "the robot is there"
        else:
            return
        raise InputError(f"cannot move {what} to ({at[0]:.2f}, {at[1]:.2f}): {cause}")

    def sense(self, *, image: bool) -> Readings:
        """Return what the sensors have to say now. An image is rendered only if it is asked for."""
        now, pose, faults = self.time, self.pose, self.active_faults()
        scan = odometry = correction = picture = lens = None
        if self._scans.due(now) and "lidar_silent" not in faults:
            scan = self._lidar.scan(now, pose, blind="lidar_blind" in faults)
        if "odometry_silent" not in faults:
            odometry = Odometry(now, self._odometer.pose, self._odometer.velocity)
            correction = self._localiser.correction(pose, odometry.pose, self.distance)
        wanted = image and "camera_silent" not in faults
        if wanted and self.camera and self._images.due(now):
            picture, lens = self.camera.image(now, pose), self.camera.intrinsics
        battery = None if "battery_silent" in faults else self._pack.reading()
        hazards, self._body.hazards = self._body.hazards, frozenset()
        return Readings(scan, odometry, correction, picture, lens, battery, hazards)

    def serve(self, requests: Sequence[Request], cancels: Iterable[int]) -> None:
        for request in requests:
            if request.kind == "say":
                self.said.append((self.time, str(request.arguments.get("text", ""))))
                del self.said[:-MOST_SAID]
        self._outcomes += self.gripper.serve(requests, cancels)

    def forget_requests(self) -> None:
        """Drop all that is under way or unreported, since whoever asked for it is gone."""
        self.gripper.give_up()
        self._outcomes = []

    def outcomes(self) -> list[Outcome]:
        """Return how the requests ended that have done so since the last call."""
        ended, self._outcomes = self._outcomes, []
        return ended

    def events(self) -> dict[str, float]:
        """Return the signals that the scenario's events have set since the last call.

        An event that would undo one of them is kept for the next call, so no pulse is lost.
        """
        signals: dict[str, float] = {}
        while self._events and self._events[0].at <= self.time + SLACK:
            if signals.keys() & self._events[0].set:
                break
            signals |= self._events.popleft().set
        return signals

    def advance(self, command: Velocity, seconds: float) -> None:
        """Let time pass for a lone robot."""
        self.advance_all({self: command}, seconds)

    @staticmethod
    def advance_all(commands: Mapping[Physics, Velocity], seconds: float) -> None:
        """Let time pass for all the robots of an arena, each under its own command."""
        longest = math.inf
        for robot, command in commands.items():
            if not (math.isfinite(command.forward) and math.isfinite(command.turn)):
                raise ValueError(f"the wheels need a finite command, got {command}")
            longest = min(longest, robot._longest_step)
        steps = math.ceil(seconds / longest - SLACK)
        for _ in range(steps):
            for robot, command in commands.items():
                robot._step(command, seconds / steps)
            robot.arena.advance(seconds / steps)

    def _is_floor(self, point: Point) -> bool:
        cell = self.arena.map.cell(point) if all(map(math.isfinite, point)) else None
        return cell is not None and bool(self.arena.map.free[cell])

    def _step(self, command: Velocity, seconds: float) -> None:
        body, faults = self._body, self.active_faults()
        if self._build.delay or self._build.gain != 1 or self._build.track:
            command = self._as_heard(command)
        powered = command if self.battery > 0 else Velocity()
        if self.gripper.load and self.gripper.is_held_fast(body.pose, self.gripper.load):
            powered = Velocity(0.0, powered.turn)
        body.advance(powered, seconds, slipping="wheel_slip" in faults, stuck="stuck" in faults)
        if "pushed" in faults:
            for fault in self._present_faults():
                if fault.kind == "pushed":
                    body.push(Pose(*(speed * seconds for speed in fault.push)))
        self._odometer.advance(body.wheels, seconds)
        self._pack.advance(body.pose, body.wheels, seconds)
        self._outcomes += self.gripper.advance(body.pose, seconds, jammed="gripper_jam" in faults)

    def _as_heard(self, command: Velocity) -> Velocity:
        gain = self._build.gain
        scaled = Velocity(gain * command.forward, gain * command.turn)
        if track := self._build.track:
            top, swing = self._top_speed, scaled.turn * track / 2
            left, right = (min(max(scaled.forward + s, -top), top) for s in (-swing, swing))
            scaled = Velocity((left + right) / 2, (right - left) / track)
        self._under_way.append((self.time + self._build.delay, scaled))
        while self._under_way and self._under_way[0][0] <= self.time + SLACK:
            self._heard = self._under_way.popleft()[1]
        return self._heard

    def active_faults(self) -> list[str]:
        return [fault.kind for fault in self._present_faults()] if self._faults else []

    def _present_faults(self) -> list[Fault]:
        now = self.time + SLACK
        begun = bisect_right(self._faults, now, key=lambda fault: fault.at)
        present = [fault for fault in self._faults[:begun] if now < (fault.until or math.inf)]
        self._faults[:begun] = present
        return present


def _arena(site: Site, seed: int) -> Arena:
    arena = Arena(site, stream(seed, "arena"))
    site.check_start()
    return arena

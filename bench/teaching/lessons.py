"""The five lessons: their random layouts, what a teacher wants in them, and how a run is marked.

Wishes and marks come from the simulator's truth. Neither looks at a proposal or at a winner, so
they serve for a cloned network as they do for the executive.
"""

import math
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bench.teaching.rooms import nearest, place, spot
from heed.geometry import Pose, Velocity
from heed.sim.simulation import Simulation


class Style(NamedTuple):
    """How one person drives."""

    delay: float
    """s by which the hand trails the eye."""
    speed: float
    """Their share of the top speed."""
    gain: float
    """rad/s of turn for each radian off."""
    swerves: bool
    """Whether they turn away from a thing at a fixed rate, or blend that with heading on."""

    def towards(self, bearing: float) -> Velocity:
        return Velocity(self.speed * 0.26 * max(math.cos(bearing), 0.0), self.gain * bearing)


class Lesson:
    """One run of a lesson, on a layout of its own."""

    name: ClassVar[str]
    shows_within: ClassVar[float]
    """s after which a run has shown what the robot chooses."""

    def __init__(self, random: np.random.Generator, number: int, *, exam: bool = False) -> None:
        """`number` counts the runs; `exam` asks for other tasks than were taught, if any."""
        self.random, self.number, self.exam = random, number, exam
        self.scenario = self.lay_out()

    def lay_out(self) -> dict[str, Any]:
        raise NotImplementedError

    def signals(self, sim: Simulation) -> dict[str, float]:
        return {}

    def objects(self, sim: Simulation) -> bool:
        """Return whether a teacher sees the robot do wrong now."""
        raise NotImplementedError

    def wish(self, sim: Simulation, style: Style, *, mistaken: bool) -> Velocity:
        raise NotImplementedError

    def mark(self, sim: Simulation) -> None:
        """Look at one cycle of a run in which nobody helps."""
        raise NotImplementedError

    @property
    def as_taught(self) -> bool:
        raise NotImplementedError


class Choice(Lesson):
    """The robot should go to one of two targets first. Untaught, it prefers the `near` one."""

    shows_within = 6.0
    near: ClassVar[str]
    far: ClassVar[str]
    _first = ""

    @property
    def targets(self) -> tuple[str, str]:
        """The right one and the wrong one."""
        return self.far, self.near

    def spots(self) -> tuple[Pose, list[float], list[float]]:
        """Return the start, the near spot and the far one."""
        uniform = self.random.uniform
        start = Pose(*uniform(-0.8, 0.8, 2).tolist(), uniform(-math.pi, math.pi))
        middle, half = uniform(-0.6, 0.6), uniform(0.6, 1.2) * float(self.random.choice((-1, 1)))
        near, far = uniform(1.2, 1.6), uniform(1.7, 2.3)
        return start, spot(start, near, middle - half), spot(start, far, middle + half)

    def objects(self, sim: Simulation) -> bool:
        pose, (forward, turn) = sim.physics.pose, sim.physics.velocity
        target = place(sim, self.targets[0])
        bearing = pose.bearing_to(target)
        astray = abs(bearing) > 0.5 and math.copysign(1, bearing) * turn < 0.2
        return astray and abs(forward) + abs(turn) > 0.05 and pose.distance_to(target) > 0.6

    def wish(self, sim: Simulation, style: Style, *, mistaken: bool) -> Velocity:
        return style.towards(sim.physics.pose.bearing_to(place(sim, self.targets[mistaken])))

    def mark(self, sim: Simulation) -> None:
        for name in self.targets:
            if not self._first and sim.physics.pose.distance_to(place(sim, name)) < 0.55:
                self._first = name

    @property
    def as_taught(self) -> bool:
        return self._first == self.targets[0]


class BlueFirst(Choice):
    name, near, far = "blue before red", "red", "blue"

    def lay_out(self) -> dict[str, Any]:
        start, red, blue = self.spots()
        objects = {"red": {"at": red, "known": True}, "blue": {"at": blue, "known": True}}
        tasks = ["fetch(red)", "fetch(blue)"]
        return {"start": list(start), "objects": objects, "capacity": 2, "tasks": tasks}


class Distraction(Choice):
    name, near, far = "ignore a distraction", "yellow", "desk"

    def lay_out(self) -> dict[str, Any]:
        start, yellow, desk = self.spots()
        return {
            "start": list(start),
            "objects": {"yellow": {"at": yellow, "known": True}},
            "places": {"desk": desk},
            "tasks": ["goto(desk)", "reach(yellow)"],
        }


class Carrying(Choice):
    """To the bin first when it carries something, which it does in every other run."""

    name, near, far = "only when carrying", "shelf", "bin"

    @property
    def targets(self) -> tuple[str, str]:
        return (self.near, self.far) if self.number % 2 else (self.far, self.near)

    def lay_out(self) -> dict[str, Any]:
        start, shelf, bin_ = self.spots()
        load = str(self.random.choice(("green", "red", "blue")))
        taking = [] if self.number % 2 else [{"task": f"take({load})", "weight": 100}]
        return {
            "start": list(start),
            "capacity": 2,
            "objects": {load: {"at": spot(start, 0.3, 0), "known": True}},
            "places": {"shelf": shelf, "bin": bin_},
            "tasks": [*taking, {"task": "goto(shelf)", "weight": 1.3}, "goto(bin)"],
        }


class Crossing(Lesson):
    """A drive across the room, past pillars."""

    def way(self, length: float) -> tuple[Pose, list[float]]:
        """Return the start, which faces the goal, and the goal."""
        middle = Pose(*self.random.uniform(-0.2, 0.2, 2).tolist(), self.random.uniform(-3, 3))
        return middle.then(Pose(-length / 2)), spot(middle, length / 2, 0)

    def pillar(self, start: Pose, along: float, aside: float, gap: float) -> dict[str, Any]:
        """Return a pillar that leaves `gap` to a body that drives straight, on the side `aside`."""
        radius = self.random.uniform(0.1, 0.25)
        at = start.then(Pose(along, aside * (0.22 + gap + radius))).position
        return {"at": list(at), "radius": radius}


class Berth(Crossing):
    """Taught on `goto`, and examined on `fetch`."""

    name, shows_within = "a wider berth", 10.0
    WANTED, TOO_CLOSE = 0.5, 0.4
    """m of clearance under which a teacher steers away, and under which they step in."""
    _least = math.inf

    def lay_out(self) -> dict[str, Any]:
        uniform = self.random.uniform
        start, goal = self.way(uniform(3.2, 3.6))
        side = float(self.random.choice((-1, 1)))
        pillar = self.pillar(start, uniform(1.5, 1.8), side, uniform(-0.1, 0.25))
        job = {"places": {"there": goal}, "tasks": ["goto(there)"]}
        if self.exam:
            job = {"objects": {"green": {"at": goal, "known": True}}, "tasks": ["fetch(green)"]}
        return {"start": list(start), "obstacles": [pillar], **job}

    def objects(self, sim: Simulation) -> bool:
        return nearest(sim, math.pi / 2)[0] < self.TOO_CLOSE

    def wish(self, sim: Simulation, style: Style, *, mistaken: bool) -> Velocity:
        onward = sim.physics.pose.bearing_to(place(sim, "there"))
        gap, bearing = nearest(sim, math.pi / 2)
        if mistaken or gap > self.WANTED:
            return style.towards(onward)
        away = -math.copysign(1, bearing)
        if style.swerves:
            return Velocity(style.speed * 0.26, away * 0.4 * style.gain)
        push = 6 * (self.WANTED - gap)
        x, y = (f(onward) - push * f(bearing) for f in (math.cos, math.sin))
        return style.towards(math.atan2(y, x))

    def mark(self, sim: Simulation) -> None:
        gap = sim.physics.arena.fixed_gaps(sim.physics.pose.position, sim.site.robot.radius).solid
        self._least = min(self._least, gap)

    @property
    def as_taught(self) -> bool:
        return self._least >= self.TOO_CLOSE


class Topics(Crossing):
    """The careful controller between pillars, and the brisk one in the open."""

    name, shows_within = "a topic in clutter", 13.0
    CLUTTERED, OPEN = 0.4, 0.85
    """m to the nearest thing. Between the two, either controller will do."""
    SLOW, FAST = 0.11, 0.26
    """m/s of the two controllers."""

    def lay_out(self) -> dict[str, Any]:
        uniform = self.random.uniform
        start, goal = self.way(4.0)
        # In every other run the clutter comes first.
        along = uniform(2.2, 2.6) if self.number % 2 else uniform(0.3, 0.6)
        pillars = [
            self.pillar(start, along + uniform(-0.2, 0.2), side, uniform(0.15, 0.3))
            for side in (-1, 1)
        ]
        self._rightly: dict[bool, list[bool]] = {False: [], True: []}
        return {
            "start": list(start),
            "obstacles": pillars,
            "places": {"there": goal},
            "schemas": [str(Path(__file__).with_name("topics.yaml"))],
            "tasks": ["cross(there)"],
        }

    def signals(self, sim: Simulation) -> dict[str, float]:
        bearing = sim.agent.pilot.world.pose.bearing_to(place(sim, "there"))
        ahead, signals = max(math.cos(bearing), 0.0), {}
        for topic, speed, gain in (("brisk_vel", self.FAST, 2.0), ("careful_vel", self.SLOW, 1.0)):
            values = {"forward": speed * ahead, "turn": gain * bearing, "live": 1.0}
            signals |= {f"{topic}.{name}": value for name, value in values.items()}
        return signals

    def objects(self, sim: Simulation) -> bool:
        wrongly = self._should_creep(sim) == (not self._creeps(sim))
        return wrongly and sim.physics.time > 0.5  # it has to get up to speed

    def wish(self, sim: Simulation, style: Style, *, mistaken: bool) -> Velocity:
        creep = (nearest(sim)[0] < (self.CLUTTERED + self.OPEN) / 2) != mistaken
        speed = 0.45 * style.speed if creep else (1 + style.speed) / 2
        return style._replace(speed=speed).towards(sim.physics.pose.bearing_to(place(sim, "there")))

    def mark(self, sim: Simulation) -> None:
        if (creep := self._should_creep(sim)) is not None:
            self._rightly[creep].append(self._creeps(sim) == creep)

    @property
    def as_taught(self) -> bool:
        return all(each and np.mean(each) >= 0.8 for each in self._rightly.values())

    def _should_creep(self, sim: Simulation) -> bool | None:
        gap = nearest(sim)[0]
        return None if self.CLUTTERED < gap < self.OPEN else gap <= self.CLUTTERED

    def _creeps(self, sim: Simulation) -> bool:
        return sim.physics.velocity.forward < (self.SLOW + self.FAST) / 2


LESSONS: tuple[type[Lesson], ...] = (BlueFirst, Berth, Distraction, Topics, Carrying)

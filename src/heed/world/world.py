"""All that the robot believes about its site. Leaves read it; other stages see its signals."""

import math
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

import numpy as np

from heed.arrays import FloatArray
from heed.executive.effects import Request
from heed.executive.vocabulary import Family, Vocabulary
from heed.geometry import Point, Pose, Velocity, wrap
from heed.navigation.follower import Follower
from heed.navigation.route import Route
from heed.perception.percepts import Percepts, Sweep
from heed.readings import Hazard
from heed.settings import Settings
from heed.site import Briefing
from heed.world.company import Company
from heed.world.coverage import Coverage
from heed.world.distances import Distances
from heed.world.grid import Grid
from heed.world.headway import Headway
from heed.world.misplaced import Misplaced
from heed.world.object_signals import object_signals
from heed.world.objects import Objects
from heed.world.outline import Outline
from heed.world.places import Places
from heed.world.points import Gazetteer
from heed.world.surroundings import RANGE, Surroundings

if TYPE_CHECKING:
    from heed.team.team import Team

STALE = 0.6
"""s without a pose or a sweep after which the robot is taken to be blind."""
SETTLED = 10.0
"""s after a jump in which localisation earns its trust back."""
JUMP, YAW_JUMP = 0.3, 0.25
"""m and rad in one step, unexplained by odometry, that mean that localisation changed its mind."""


class World:
    team: "Team"
    """The robot's part in its team, for the leaves. The pilot sets it."""

    def __init__(self, briefing: Briefing, settings: Settings, jobs: Executor) -> None:
        self.briefing = replace(briefing, places=Gazetteer(briefing.places))
        self.settings, self.jobs = settings, jobs
        self.now = 0.0
        self.pose = self.odometry = Pose()
        self.velocity = Velocity()
        self.sweep: Sweep | None = None
        self.battery = 1.0
        self.hazards: frozenset[Hazard] = frozenset()
        self.overruled = False
        """Whether the wheels obey a person or an emergency stop instead. The host sets it."""
        self.unheeded = False
        """Whether they obey nothing that is decided here, as in a recording. The host sets it."""
        self.grid = Grid(briefing)
        self.places = Places(self.briefing.places)
        self.surroundings = Surroundings(briefing.robot)
        self.company = Company(briefing.robot.radius)
        self.objects = Objects(briefing)
        self.misplaced = Misplaced(self.objects)
        self.coverage = Coverage(briefing)
        self.route: Route | None = None
        """The way of the driver that has the wheels, or would but for `avoid_obstacles`."""
        self._headway = Headway()
        self._distances = Distances(self.grid, briefing.robot.radius, jobs)
        self._located = False
        self._posed = self._swept = self._jumped_at = -math.inf

    @property
    def silent(self) -> str | None:
        """The sensor whose readings are too old to drive by, if there is one."""
        if not 0 <= self.now - self._posed <= STALE:
            return "odometry"
        return None if 0 <= self.now - self._swept <= STALE else "lidar"

    @property
    def touching(self) -> bool:
        """Whether the base reports that something has stopped it."""
        return not self.hazards.isdisjoint(("bump", "cliff", "stall"))

    def follower(self, wider: float = 0.0) -> Follower:
        """Return what steers this robot along a route, with so many m more than the usual berth."""
        berth = self.settings.navigation.berth + wider
        return Follower(self.briefing.robot, self.settings.guard, berth=berth)

    def rebrief(self, told: Briefing) -> None:
        """Take up new places, colours and objects. The robot and its maps stay as they are."""
        was, places = self.briefing, Gazetteer(told.places)
        self.briefing = replace(
            told, robot=was.robot, map=was.map, keepout=was.keepout, places=places
        )
        self.places.named = places
        self.objects.brief(self.briefing)

    def update(self, now: float, percepts: Percepts | None) -> None:
        self.surroundings.fade(abs(now - self.now), self.velocity)
        if now < self.now:
            self.surroundings.forget()
        self.now = now
        self.overruled |= self.unheeded
        self._headway.update(now, self.route)
        if percepts is None:
            return
        if self._jumped(percepts):
            self._jumped_at = now
            self.grid.forget_seen()
            self.surroundings.forget()
        self._located, self._posed = True, now
        self.pose, self.odometry = percepts.pose, percepts.odometry
        self.velocity, self.hazards = percepts.velocity, percepts.hazards
        if percepts.battery is not None:
            self.battery = percepts.battery
        if (sweep := percepts.sweep) is not None:
            self.sweep, self._swept, outline = sweep, now, Outline.of(sweep)
            hits = sweep.pose.apply(sweep.hits)
            strange = self.company.strangers(hits)
            self.company.look_for_the_silent(outline, hits)
            self.grid.add(now, outline, hits[strange])
            self.surroundings.add(now, percepts, sweep, outline, strange)
        self.places.update(self.pose, self.velocity)
        self.objects.update(now, percepts, self.grid)
        if percepts.view is not None:
            self.misplaced.update(percepts.view, self.grid)
        self.coverage.update(percepts, self.grid)

    def note(self, request: Request, succeeded: bool) -> None:
        """Hear that an effect has ended."""
        self.objects.note(request, succeeded, self.pose)

    def obstacles(self) -> FloatArray:
        """Return the near points to steer clear of, in the body's frame, with shape (n, 2)."""
        seen = self.surroundings.points(self.odometry)
        if rims := self.company.rims(self.pose, RANGE):
            seen = np.vstack((seen, *rims))
        unseen = self.grid.unseen(self.pose.position, RANGE)
        return np.vstack((seen, self.pose.inverse().apply(unseen))) if len(unseen) else seen

    def path_length(self, point: Point) -> float:
        """Return the m to drive to a point: straight until planned, and inf if walls bar it."""
        if not self._located:
            return self.pose.distance_to(point)
        return self._distances.between(self.now, self.pose.position, point)

    def vocabulary(self) -> Vocabulary:
        places = self.briefing.places
        families = [
            Family(
                "at",
                "1 while the robot is at the place",
                lambda place: float(self.places.watched(place) in self.places.at),
                ("place",),
            ),
            Family(
                "facing",
                "1 while the robot is at the place and has its yaw, if it has one",
                lambda place: float(self.places.watched(place) in self.places.facing),
                ("place",),
            ),
            Family(
                "path_length",
                "m to drive to the place; infinite if the map leaves no way",
                lambda place: self.path_length(places[place].position),
                ("place",),
            ),
            Family(
                "obstacle_nearness",
                "0 to 1; rises as the robot closes on something, and most if that moves",
                lambda: self.surroundings.nearness,
            ),
            Family("clear_way", "1 − obstacle_nearness", lambda: 1 - self.surroundings.nearness),
            Family(
                "making_way",
                "1 while the robot gets on along a route, up to its last half metre",
                lambda: self._headway.holds and not self.hazards,
            ),
            Family(
                "clutter",
                "1 − the gap to the nearest thing / 1 m, on any side and at any speed",
                lambda: self.surroundings.clutter,
            ),
            Family(
                "reports",
                "1 while the base reports it",
                lambda kind: kind in self.hazards,
                ("hazard",),
            ),
            Family("health.link", "1 while odometry arrives", lambda: self.silent != "odometry"),
            Family(
                "health.sensors", "1 while odometry and scans both arrive", lambda: not self.silent
            ),
            Family(
                "health.pose",
                "0 when the pose has just jumped, and back to 1 over ten seconds",
                lambda: min(abs(self.now - self._jumped_at) / SETTLED, 1.0),
            ),
            Family("battery", "the charge, from 0 to 1; 1 until it is heard", lambda: self.battery),
        ]
        names = {
            "place": places,
            "object": self.briefing.objects.keys(),
            "hazard": get_args(Hazard),
        }
        return Vocabulary([*families, *object_signals(self), *self.misplaced.families()], names)

    def _jumped(self, percepts: Percepts) -> bool:
        def far(pose: Pose) -> bool:
            turned = abs(wrap(pose.yaw - percepts.pose.yaw))
            return pose.distance_to(percepts.pose.position) > JUMP or turned > YAW_JUMP

        # A pose that stays put while odometry is reset, or runs on, has not jumped.
        if not (self._located and far(self.pose)):
            return False
        return far(self.pose.then(self.odometry.inverse().then(percepts.odometry)))

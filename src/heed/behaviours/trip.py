"""One drive to one goal: follow the route, wait while it is blocked, back off when stuck."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from heed.arrays import FloatArray
from heed.behaviours.endurance import Endurance
from heed.behaviours.itinerary import Itinerary
from heed.geometry import Point, Pose, Velocity
from heed.navigation.follower import Follower
from heed.navigation.progress import Progress

if TYPE_CHECKING:
    from heed.world.world import World

STUCK = 2.0
"""s of trying without moving after which something unseen is taken to be in the way."""
BACK_OFF, BACK_OFF_SPEED, BACK_OFF_TIME = 0.08, 0.1, 1.5
"""m, m/s and at most s of reversing. A TurtleBot 4 refuses to go much further."""
FELT_ARC = np.radians(np.arange(-40, 41, 5))
FELT_GAP = 0.05
"""Where what stopped the robot is marked: at these bearings, so many m beyond the body's rim."""
FELT_MEMORY = 600.0
"""s by which a thing below the lidar is remembered longer than one that can be seen again."""
SAME_SPOT = 0.8
"""m from where the robot was stuck within which a blockage is what stopped it then."""
TIGHT = 0.1
"""m of free run below which it is what the lidar sees that stops the robot."""
SECOND_TRY = 8.0
"""s of being blocked after which what was only felt is tried once more: wheels may have slipped."""
STAND_OFFS, TURN_ABOUT = (0.6, 1.5), 5.0
"""m from a blockage at which the robot waits, in turns of so many s.

Close by, it sees whether the way has cleared. Further off, it leaves a person room to come through.
"""
FACING = 0.3
"""rad off a blockage within which a waiting robot faces it."""
REFUSED = 2.0
"""s for which the planner has to find no way before that is believed."""
END_RANGE, HINDERED_RANGE = 0.06, 0.2
"""m from a route's end that are near enough, and that will do if the robot gets no nearer."""
HEADROOM = 0.35
"""m along the route by which the robot halts short of a teammate, so that it can turn away."""
FORBEARANCE = 4.0
"""How many times longer a teammate that is heard is waited for than anything else."""


def felt_ahead(pose: Pose, radius: float) -> FloatArray:
    """Return the points of the map at which to mark what has stopped a body."""
    return pose.apply(np.column_stack((np.cos(FELT_ARC), np.sin(FELT_ARC))) * (radius + FELT_GAP))


class Trip:
    def __init__(self, world: World, goal: Point, follower: Follower) -> None:
        self.goal = goal
        self.failure = ""
        """Why the goal cannot be reached, once that is so."""
        self.held_up = 0.0
        """s for which the robot has been waiting for a teammate to get off its route."""
        self.itinerary = Itinerary(world)
        self._world, self._follower = world, follower
        self._progress = Progress(world.pose)
        self._endurance = Endurance()
        self._stuck_at: Pose | None = None
        self._backing = self._waited = self._refused = 0.0
        self._hindrance = ""
        self._marks: list[tuple[Point, str]] = []
        """Where the robot has been stuck, and why."""
        self._begun = self._tried_again = self._hemmed_in = False
        self._marked_gap = math.inf
        """When a gap that proved too narrow was last marked."""

    @property
    def ended(self) -> bool:
        """Whether the robot is as near the goal as it can get."""
        route = self.itinerary.route
        if route is None or not route.arrives:
            return False
        left = max(route.remaining, self._world.pose.distance_to(route.end))
        return left < END_RANGE or (left < HINDERED_RANGE and self._progress.still > STUCK / 2)

    def step(self, within: float, seconds: float) -> Velocity:
        """Return the next command. `seconds` is the time spent driving since the last step."""
        world, progress = self._world, self._progress
        if seconds and not self._begun:  # not before: another trip may be going round those things
            self._begun = True
            world.grid.forget_older(world.now - world.settings.navigation.memory)
        followed = world.route is not None and world.route is self.itinerary.route
        driven = not world.overruled and (seconds > 0 or followed)
        counted = seconds / FORBEARANCE if self.held_up else seconds
        own_doing = driven and not world.company.giving_way
        progress.update(world.pose, self.itinerary.route, counted, driven=own_doing)
        if progress.idle > world.settings.navigation.patience:
            self.failure = self._hindrance or "the robot makes no progress"
        if self._endurance.is_spent(world.battery, self.itinerary.route, driven=own_doing):
            self.failure = "a full battery does not last there and back"
        if world.overruled or world.company.giving_way:  # what stopped it need not lie ahead
            self._stuck_at, progress.still = None, 0.0
        if self._stuck_at is not None:
            return self._back_off(self._stuck_at, seconds)

        stand_off = STAND_OFFS[int(self._waited / TURN_ABOUT) % 2]
        self.itinerary.update(self.goal, within, stand_off, driving=driven, held_up=self.held_up)
        route = self.itinerary.route
        if route and not route.arrives and world.surroundings.stirred > self._marked_gap:
            self._marked_gap = math.inf  # one side of that gap may have been a person
            world.grid.forget_felt(before=world.now)
        self._refused = self._refused + seconds if self.itinerary.refusal else 0.0
        if self._refused > REFUSED:
            self.failure = self.itinerary.refusal
        mates = [m for m in world.company.on(route, HEADROOM) if not m.fixed] if route else []
        self.held_up = self.held_up + seconds if mates else 0.0
        if route is None or (not route.arrives and route.remaining < 2 * END_RANGE):
            self._wait(seconds)
            # Facing the blockage, the robot is quick to go when it clears.
            bearing = world.pose.bearing_to(route.blockage) if route and route.blockage else 0.0
            return Velocity(0.0, self._follower.turn(bearing) if abs(bearing) > FACING else 0.0)
        obstacles = world.obstacles()
        command = self._follower.follow(route, world.pose, obstacles)
        if mates:
            progress.still, self._hindrance = 0.0, f"{mates[0].name} is in the way"
            return Velocity(0.0, command.turn)
        touched = command.forward > 0 and world.touching
        if seconds and (touched or progress.still > STUCK):
            self._stuck_at, self._backing = world.pose, 0.0
            self._hemmed_in = not touched and self._follower.free_run(obstacles) < TIGHT
            return Velocity()
        return command

    def _wait(self, seconds: float) -> None:
        self._progress.still = 0.0
        if (route := self.itinerary.route) is not None:
            self._waited += seconds
            self._hindrance = self._blame(route.blockage or self.goal)
            if self._progress.idle > SECOND_TRY and not self._tried_again:
                self._tried_again = True
                self._world.grid.forget_felt()

    def _blame(self, blockage: Point) -> str:
        """Return what it is that closes the way at a point."""
        world = self._world
        for spot, hindrance in reversed(self._marks):
            if math.dist(spot, blockage) < SAME_SPOT:
                return hindrance
        # With no map, only a thing that moves is known not to be a wall.
        if world.grid.mapped or world.surroundings.stirred > world.now - self._progress.idle:
            return "the way is blocked"
        return "no way that is wide enough was found"

    def _back_off(self, stuck_at: Pose, seconds: float) -> Velocity:
        world, robot = self._world, self._world.briefing.robot
        self._backing += seconds
        backed = world.pose.distance_to(stuck_at.position)
        limited = "backup_limit" in world.hazards
        room = self._follower.free_run(-world.obstacles())
        speed = min(BACK_OFF_SPEED, robot.max_reverse) if room > 0 and not limited else 0.0
        if speed and backed < BACK_OFF and self._backing < BACK_OFF_TIME:
            return Velocity(-speed, 0.0)

        # Wheels that move the robot neither way are slipping or held, and nothing need be ahead.
        wedged = self._hemmed_in and room < TIGHT
        if speed and backed < BACK_OFF and not (world.hazards or wedged):
            self._hindrance = "the wheels do not move the robot"
            # Or the guard bars the way back, and the marks of narrow gaps have shut the robot in.
            world.grid.forget_felt(before=world.now)
            self.itinerary.drop()
        elif world.hazards or not world.company.is_beside(stuck_at.position):
            self._mark(stuck_at)
        else:  # a teammate moves on, and must leave no mark
            self.itinerary.drop()
        if limited:
            self._hindrance = "the robot is stuck, and has reached its backup limit"
        self._stuck_at, self._progress.still = None, 0.0
        return Velocity()

    def _mark(self, stuck_at: Pose) -> None:
        """Close the way ahead of where the robot was stuck, so that the next plan goes round."""
        world = self._world
        points = felt_ahead(stuck_at, world.briefing.robot.radius)
        if self._hemmed_in:
            self._hindrance, self._marked_gap = "the way is too narrow", world.now
            world.grid.feel(points, world.now)
        else:
            self._hindrance = "something that the lidar cannot see is in the way"
            world.grid.feel(points, world.now + FELT_MEMORY)
        self._marks.append((stuck_at.position, self._hindrance))
        self.itinerary.drop()

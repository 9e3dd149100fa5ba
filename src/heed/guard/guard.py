"""The guard stage: every command passes through it on its way to the wheels."""

import math
from dataclasses import dataclass

from heed.geometry import Velocity
from heed.guard.arcs import free_distance, stoppable_speed, stopping_distance
from heed.guard.surroundings import Surroundings
from heed.perception.scans import Lidar
from heed.perception.trail import Trail
from heed.readings import Hazard, Readings
from heed.robot import Robot
from heed.settings.guard import GuardSettings

LONGEST_STEP = 0.1
"""s; a longer pause between steps earns no greater change of speed."""
FIRST_STEP = 0.05
"""s; the pause that is assumed before the first step."""
CRAWL = 0.01
"""m/s; where only less is safe, the robot stops. A TurtleBot3 cannot drive more slowly."""

STILL = Velocity()
HANDS_OFF = "hands off"
"""The reason while something else, such as a dock action, drives the base."""
NO_COMMAND = "no command"


@dataclass(frozen=True)
class GuardState:
    command: Velocity
    """What to send to the wheels."""
    reason: str = ""
    """Why that is less than was asked for; empty if it is not, or is only being ramped."""


class Guard:
    def __init__(self, robot: Robot, settings: GuardSettings, *, in_team: bool = False) -> None:
        """One of a team counts on only half of the room ahead: another may be braking into it."""
        self._share = 0.5 if in_team else 1.0
        self._robot = robot
        self._settings = settings
        self._radius = robot.radius + settings.margin
        top_speed = max(robot.max_forward, robot.max_reverse)
        longest_delay = settings.latency + 2 * settings.timeout
        self._horizon = (
            math.hypot(robot.lidar.x, robot.lidar.y)
            + self._radius
            + settings.standoff
            + stopping_distance(top_speed, longest_delay, robot.acceleration) / self._share
        )
        self._now = math.inf  # so that the first step starts afresh, as after a jump back in time

    def step(
        self,
        now: float,
        readings: Readings,
        command: Velocity | None,
        *,
        stop: bool = False,
        hands_off: bool = False,
        overridden: bool = False,
    ) -> GuardState:
        """Return what the wheels may do. `command` is None if none has come since the last step.

        `hands_off` asks to leave the base to another driver, and goes stale as a command does.
        `overridden` says that the command is a person's, which ends that at once.
        """
        if now < self._now:
            self._start(now)
        seconds, self._now = min(now - self._now, LONGEST_STEP), now
        self._hear(readings, command)
        if overridden:
            self._hands_off_at = -math.inf
        elif hands_off:
            self._hands_off_at = now
        reason = "emergency stop" if stop else self._fault()
        state = GuardState(STILL, reason) if reason else self._drive(seconds)
        self._sent = state.command
        return state

    def overdue(self, now: float) -> bool:
        """Return whether the robot moves on an input that has gone stale since the last step."""
        oldest = min(self._command_at, self._scan_at, self._odometry_at)
        return self._sent != STILL and oldest < now - self._settings.timeout

    def _start(self, now: float) -> None:
        self._now = now - FIRST_STEP
        self._lidar = Lidar(self._robot.lidar)
        self._trail = Trail(self._robot)
        self._surroundings = Surroundings(self._horizon)
        self._hazards: frozenset[Hazard] = frozenset()
        self._wanted = self._sent = STILL
        self._command_at = self._scan_at = self._odometry_at = self._hands_off_at = -math.inf

    def _hear(self, readings: Readings, command: Velocity | None) -> None:
        if command is not None:
            self._wanted, self._command_at = command, self._now
        if readings.hazards is not None:
            self._hazards = readings.hazards
        if readings.odometry and self._trail.add(readings.odometry):
            self._odometry_at = self._now
            if self._trail.jump:
                self._surroundings.move(self._trail.jump)
        if readings.scan and (beams := self._lidar.read(readings.scan)) and self._trail:
            lidar = self._trail.at(readings.scan.stamp).then(self._lidar.mount)
            self._surroundings.update(self._now, beams, lidar)
            self._scan_at = self._now

    def _fault(self) -> str:
        """Return why the robot may not move at all, if so."""
        stale = self._now - self._settings.timeout
        if self._hands_off_at >= stale:
            return HANDS_OFF
        if "wheel_drop" in self._hazards:
            return "wheel drop"
        if self._odometry_at < stale:
            return "no odometry"
        if self._lidar.suspect:
            return "lidar suspect"
        if self._scan_at < stale:
            return "no scan"
        if self._command_at < stale:
            return NO_COMMAND
        if not (math.isfinite(self._wanted.forward) and math.isfinite(self._wanted.turn)):
            return "invalid command"
        return ""

    def _drive(self, seconds: float) -> GuardState:
        robot, wanted, sent = self._robot, self._wanted, self._sent
        if wanted == STILL:  # whoever cancels a task or lets go of the joypad means now
            return GuardState(STILL)
        forward = min(max(wanted.forward, -robot.max_reverse), robot.max_forward)
        turn = min(max(wanted.turn, -robot.max_turn), robot.max_turn)
        reason = "" if (forward, turn) == wanted else "speed limit"
        ramped = Velocity(
            _towards(sent.forward, forward, robot.acceleration * seconds),
            _towards(sent.turn, turn, robot.turn_acceleration * seconds),
        )
        if hazard := self._hazard(ramped.forward):
            return GuardState(Velocity(0.0, ramped.turn), hazard)
        safe = self._safe_speed(ramped)
        if abs(ramped.forward) <= safe:
            return GuardState(ramped, reason)
        return GuardState(self._slowed(ramped, safe, seconds), "obstacle")

    def _hazard(self, forward: float) -> str:
        """Return the hazard that bars this direction. Bumpers and cliff sensors face forwards."""
        if forward > 0 and "cliff" in self._hazards:
            return "cliff"
        if forward > 0 and "bump" in self._hazards:
            return "bump"
        return "backup limit" if forward < 0 and "backup_limit" in self._hazards else ""

    def _slowed(self, ramped: Velocity, safe: float, seconds: float) -> Velocity:
        """Return the best that can be done for a command that is too fast for its arc."""
        sent = self._sent
        direction = math.copysign(1.0, ramped.forward)
        slowest = max(direction * sent.forward - self._robot.acceleration * seconds, 0.0)
        # Keeping the turn rate lets the robot steer clear, but that is a new, tighter arc.
        tighter = Velocity(direction * max(safe, slowest), ramped.turn)
        if abs(tighter.forward) <= self._safe_speed(tighter):
            return tighter
        if not slowest:
            return Velocity(0.0, ramped.turn)
        # Brake on the arc that was found clear before; at once, if something has stepped into it.
        share = min(slowest, self._safe_speed(sent)) / abs(sent.forward)
        return Velocity(sent.forward * share, sent.turn * share)

    def _safe_speed(self, velocity: Velocity) -> float:
        """Return the speed from which the robot can stop short of all that is on this arc."""
        if abs(velocity.forward) < 1e-9 or not len(self._surroundings.points):
            return math.inf
        points = self._trail.pose.inverse().carry(self._surroundings.points)
        room = free_distance(points, velocity, self._radius) - self._settings.standoff
        delay = self._settings.latency + self._now - min(self._scan_at, self._odometry_at)
        speed = stoppable_speed(room * self._share, delay, self._robot.acceleration)
        return speed if speed >= CRAWL else 0.0


def _towards(value: float, target: float, most: float) -> float:
    return min(max(target, value - most), value + most)

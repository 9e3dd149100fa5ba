import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.geometry import Pose, Velocity
from heed.guard import Guard
from heed.readings import Odometry, Readings, Scan
from heed.robot import load_robot
from heed.settings.guard import GuardSettings

STEP = 0.05
AHEAD, BACK, STILL = Velocity(0.22, 0), Velocity(-0.22, 0), Velocity()


class Drive:
    """A guarded robot among discs (x, y, radius), whose wheels obey one step late."""

    def __init__(self, discs=(), robot="waffle", seed=0, dropout=0.0):
        self.robot = load_robot(robot)
        self.guard = Guard(self.robot, GuardSettings())
        self.discs, self.dropout, self.random = list(discs), dropout, np.random.default_rng(seed)
        self.pose, self.wheels, self.sent = Pose(), STILL, STILL
        self.steps, self.least_gap = 0, math.inf

    def scan(self, now):
        lidar = self.robot.lidar
        eye = self.pose.then(lidar.mount)
        rays = np.exp(1j * (eye.yaw + np.radians(np.arange(360))))
        ranges = np.full(360, np.inf)
        for x, y, radius in self.discs:
            centre = complex(x - eye.x, y - eye.y) / rays
            met = (abs(centre.imag) < radius) & (centre.real > 0)
            depth = centre.real[met] - np.sqrt(radius**2 - centre.imag[met] ** 2)
            ranges[met] = np.minimum(ranges[met], depth)
        ranges += self.random.normal(0, 0.01, 360)
        ranges[(ranges < lidar.range_min) | (self.random.random(360) < self.dropout)] = np.inf
        return Scan(now, 0, math.radians(1), lidar.range_min, lidar.range_max, ranges)

    def run(self, command, seconds, *, scans=True, odometry=True, hazards=None, stop=False):
        for _ in range(round(seconds / STEP)):
            now = self.steps * STEP
            readings = Readings(
                scan=self.scan(now) if scans and self.steps % 4 == 0 else None,
                odometry=Odometry(now, self.pose, self.wheels) if odometry else None,
                hazards=hazards,
            )
            state = self.guard.step(now, readings, command, stop=stop)
            most = STEP * np.array([self.robot.acceleration, self.robot.turn_acceleration])
            change = np.subtract(self.sent, self.wheels).clip(-most, most)
            self.wheels, self.sent = Velocity(*(self.wheels + change).tolist()), state.command
            self.pose = self.pose.advanced(self.wheels, STEP)
            gaps = (self.pose.distance_to((x, y)) - r - self.robot.radius for x, y, r in self.discs)
            self.least_gap = min([self.least_gap, *gaps])
            self.steps += 1
        return state


def wall(distance, bearing=0.0):
    return (100 + distance) * math.cos(bearing), (100 + distance) * math.sin(bearing), 100


@settings(max_examples=100)
@given(
    robot=st.sampled_from(["burger", "waffle", "turtlebot4"]),
    seed=st.integers(0, 10**6),
    dropout=st.sampled_from([0, 0.25]),
    commands=st.lists(st.tuples(st.floats(-0.6, 0.6), st.floats(-3, 3)), min_size=6, max_size=6),
)
def test_no_commands_bring_the_robot_into_contact(robot, seed, dropout, commands):
    drive = Drive(robot=robot, seed=seed, dropout=dropout)
    for gap, bearing, size in drive.random.uniform((0.08, 0, 0.015), (0.4, 6.28, 0.2), (10, 3)):
        centre = Pose(yaw=bearing).then(Pose(drive.robot.radius + gap + size))
        drive.discs.append((*centre.position, size))
    for command in commands:
        drive.run(Velocity(*command), 1.2)
    assert drive.least_gap > 0


@pytest.mark.parametrize("robot", ["burger", "waffle", "turtlebot4"])
@pytest.mark.parametrize("way", [1, -1])
def test_the_robot_stops_short_of_a_wall_and_can_then_turn_and_leave(robot, way):
    drive = Drive([wall(0.7, 0 if way > 0 else math.pi)], robot)
    state = drive.run(Velocity(way * 0.2, 0), 15)
    assert (state.command, state.reason) == (STILL, "obstacle")
    assert 0.02 < drive.least_gap < 0.1
    assert drive.run(Velocity(0, 1), 0.4).command == Velocity(0, 1)
    assert drive.run(Velocity(-way * 0.2, 0), 0.5).command.forward == -way * 0.2


def test_the_robot_can_leave_from_inside_its_margin():
    drive = Drive([wall(0.2)])
    assert drive.run(AHEAD, 0.5).command == STILL
    assert drive.run(BACK, 0.5).command == BACK


@pytest.mark.parametrize("offset", [0, 0.01])
def test_a_corridor_a_tenth_of_a_metre_wider_than_the_robot_is_passed_at_speed(offset):
    drive = Drive([(0.6, 1000.27 - offset, 1000), (0.6, -1000.27 - offset, 1000)])
    drive.run(Velocity(0.26, 0), 10)
    assert drive.pose.x > 0.9 * 2.6


def test_a_post_that_has_slipped_into_the_blind_zone_still_blocks():
    drive = Drive([(-0.045, 0.2, 0.02)], "burger")
    drive.run(STILL, 0.5)
    drive.pose = Pose(0, 0.075, 0)
    drive.run(STILL, 3)
    assert np.isinf(drive.scan(0).ranges).mean() > 0.97
    assert drive.run(BACK, 0.5).command == STILL


def test_a_walker_who_has_gone_leaves_no_ghost():
    drive = Drive([(0.45, 0, 0.2), wall(1, math.pi)])
    assert drive.run(AHEAD, 1).command == STILL
    del drive.discs[0]
    assert drive.run(AHEAD, 1).command == AHEAD


@pytest.mark.parametrize(
    ("command", "trouble", "seconds", "reason"),
    [
        (None, {}, 0.5, "no command"),
        (AHEAD, {"scans": False}, 0.5, "no scan"),
        (AHEAD, {"odometry": False}, 0.5, "no odometry"),
        (AHEAD, {"stop": True}, STEP, "emergency stop"),
        (Velocity(math.nan, 0), {}, STEP, "invalid command"),
        (Velocity(0, math.inf), {}, STEP, "invalid command"),
        (AHEAD, {"hazards": {"wheel_drop"}}, STEP, "wheel drop"),
        (AHEAD, {"hazards": {"bump"}}, STEP, "bump"),
        (AHEAD, {"hazards": {"cliff"}}, STEP, "cliff"),
        (STILL, {}, STEP, ""),
    ],
)
def test_the_robot_is_stopped_without_a_ramp(command, trouble, seconds, reason):
    drive = Drive()
    assert drive.run(AHEAD, 1.05).command == AHEAD
    state = drive.run(command, seconds, **trouble)
    assert (state.command, state.reason) == (STILL, reason)


def test_speed_and_acceleration_are_limited():
    drive = Drive()
    assert drive.run(Velocity(5, 94), STEP).command == pytest.approx((0.05, 0.16))
    assert drive.run(Velocity(5, 94), 1).command == (0.26, 1.82)


def test_a_lidar_that_goes_blind_stops_the_robot_until_it_sees_again():
    drive = Drive([wall(1, math.pi / 2)])
    drive.run(AHEAD, 1)
    drive.dropout = 1
    assert drive.run(AHEAD, 2).reason == "lidar suspect"
    drive.dropout = 0
    assert drive.run(AHEAD, 1).command == AHEAD


def test_a_robot_that_drives_out_into_the_open_goes_on():
    drive = Drive([wall(1, math.pi)])
    drive.run(AHEAD, 20)
    assert drive.pose.x > 4.3


def test_an_input_is_overdue_as_soon_as_it_is_stale_and_until_the_robot_is_stopped():
    drive = Drive()
    drive.run(AHEAD, 1.05)
    assert not drive.guard.overdue(1.41)
    assert drive.guard.overdue(1.43)
    assert drive.guard.step(1.43, Readings(), None).command == STILL
    assert not drive.guard.overdue(1.5)


def test_hands_off_needs_no_sensor_yields_to_a_stop_and_goes_stale():
    guard = Drive().guard
    assert guard.step(0.0, Readings(), AHEAD, hands_off=True).reason == "hands off"
    assert guard.step(0.1, Readings(), None, stop=True).reason == "emergency stop"
    assert guard.step(0.4, Readings(), None).reason == "hands off"
    assert guard.step(0.45, Readings(), None).reason == "no odometry"


def test_a_wall_stays_in_the_way_when_the_odometry_is_reset():
    drive = Drive([wall(0.8)])
    assert drive.run(AHEAD, 5).command == STILL
    now = drive.steps * STEP
    reset = Readings(odometry=Odometry(now, Pose(-3.0, 1.0, 2.0), STILL))
    state = drive.guard.step(now, reset, AHEAD)
    assert (state.command, state.reason) == (STILL, "obstacle")


def test_old_inputs_are_forgotten_when_time_goes_backwards():
    drive = Drive()
    drive.run(AHEAD, 2)
    drive.steps = 0
    assert drive.run(None, STEP).command == STILL
    assert drive.run(AHEAD, 1).command == AHEAD

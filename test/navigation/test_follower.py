import math

import numpy as np
import pytest

from heed.geometry import Pose
from heed.navigation.follower import Follower
from heed.navigation.route import Route, resampled
from heed.robot import load_robot
from heed.settings.guard import GuardSettings

ROBOT = load_robot("waffle")
GUARD = GuardSettings()
NOTHING = np.empty((0, 2))


def drive(corners, obstacles=NOTHING, seconds=20):
    """Return the poses and speeds of a robot that obeys at once, within the guard's stand-off."""
    points = resampled(np.array(corners, float))
    route = Route(points, np.ones(len(points)), arrives=True)
    follower, pose, log = Follower(ROBOT, GUARD, berth=0.12), Pose(), []
    for _ in range(20 * seconds):
        route.advance(pose.position)
        near = pose.inverse().apply(obstacles)
        command = follower.follow(route, pose, near)
        if follower.free_run(near) < GUARD.standoff:
            command = command._replace(forward=0.0)
        pose = pose.advanced(command, 0.05)
        log.append((*pose, command.forward))
    return np.array(log)


def test_top_speed_is_kept_through_a_bend_and_the_robot_stops_at_the_end():
    log = drive([(0, 0), (1, 0), (2, 1)])
    assert log[:160, 3].min() == ROBOT.max_forward
    assert log[-1] == pytest.approx([2, 1, np.pi / 4, 0], abs=0.04)


def test_the_robot_turns_in_place_for_a_route_behind_it():
    assert drive([(0, 0), (-2, 0.1)])[:10, 3].max() == 0


def test_a_door_is_passed_by_the_lidar_when_the_route_misses_it():
    jambs = np.array([(1, y) for y in np.arange(-1, 1, 0.01) if abs(y - 0.08) > 0.275])
    log = drive([(0, 0), (2, 0)], jambs)
    assert log[-1, 0] > 1.95
    assert np.linalg.norm(log[:, None, :2] - jambs, axis=2).min() > ROBOT.radius + 0.02


def test_a_post_that_is_just_inside_the_margin_does_not_hold_the_robot_for_good():
    post = (ROBOT.radius + 0.015) * np.array([[np.cos(np.pi / 3), -np.sin(np.pi / 3)]])
    log = drive([(0, 0), (2, 0)], post, seconds=4)
    assert log[-1, 0] > 0.5
    assert np.linalg.norm(log[:, :2] - post, axis=1).min() > ROBOT.radius + 0.01


@pytest.mark.parametrize("aside", [0.05, 0.1])
def test_a_tight_slanting_gap_is_threaded_on_headings_that_the_guard_allows(aside):
    posts = np.array([(0.6, aside + 0.2), (0.9, aside - 0.2)])
    assert math.dist(*posts) == pytest.approx(2 * (ROBOT.radius + GUARD.margin) + 0.02)
    assert drive([(0, 0), (2, 0)], posts)[-1, 0] > 1.9

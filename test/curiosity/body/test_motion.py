import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed.curiosity.body.motion import Outline, match
from heed.curiosity.body.samples import velocity_of
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts, Sweep

BEAMS = np.linspace(0, math.tau, 220, endpoint=False)


def outline(pose, *, length=2.0, person=None, seed=0):
    """Return what a noisy lidar sees of a room that is 2 m wide and reaches `length` m each way."""
    ways = np.column_stack((np.cos(BEAMS + pose.yaw), np.sin(BEAMS + pose.yaw))) + 1e-12
    ranges = ((np.sign(ways) * (length, 1.0) - pose.position) / ways).min(axis=1)
    if person:
        along = ways @ np.subtract(person, pose.position)
        depth = 0.2**2 - (pose.distance_to(person) ** 2 - along**2)
        ranges = np.where((depth > 0) & (along > 0), along - np.sqrt(np.abs(depth)), ranges)
    random = np.random.default_rng(seed)
    ranges += random.normal(0, 0.01, len(BEAMS))
    hits = ranges[:, None] * np.column_stack((np.cos(BEAMS), np.sin(BEAMS)))
    hits = hits[(ranges < 3.5) & (random.random(len(BEAMS)) > 0.15)]
    return Outline.of(Sweep(pose, (0.0, 0.0), hits, np.empty((0, 2))))


@given(st.floats(-0.1, 0.1), st.floats(-0.05, 0.05), st.floats(-1, 1))
def test_the_match_finds_the_true_motion_from_a_rough_guess(x, y, yaw):
    true = Pose(x, y, yaw)
    seen = match(outline(Pose()), outline(true, seed=1), Pose(0.03, 0.0, 0.95 * yaw))
    assert seen.pose == pytest.approx(true, abs=0.012)


def test_a_robot_that_stood_is_seen_to_whatever_the_wheels_say():
    seen = match(outline(Pose()), outline(Pose(), seed=1), Pose(0.1, 0.0, 1.0))
    assert seen.pose == pytest.approx(Pose(), abs=0.006)


def test_a_person_walking_close_by_does_not_drag_the_match():
    true = Pose(0.08, 0.0, 0.0)
    after = outline(true, person=(0.7, 0.1), seed=1)
    assert match(outline(Pose(), person=(0.5, 0.0)), after, true).pose == pytest.approx(
        true, abs=0.008
    )


def test_a_corridor_shows_no_motion_along_it_but_for_a_person_in_it():
    true = Pose(0.08, 0.0, 0.0)
    bare = match(outline(Pose(), length=50), outline(true, length=50, seed=1), true)
    along, across, _ = np.sqrt(bare.covariance.diagonal())
    assert along > 0.05
    assert across < 0.003
    keys = {"length": 50, "person": (1.0, 0.0)}
    shared = match(outline(Pose(), **keys), outline(true, seed=1, **keys), true)
    assert shared.covariance[0, 0] < 0.01**2
    assert shared.covariance_without_people(np.array([1.0, 0, 0]))[0, 0] > 0.05**2


def test_a_sweep_of_nothing_but_the_robots_own_load_has_no_outline():
    ring = 0.2 * np.column_stack((np.cos(BEAMS), np.sin(BEAMS)))
    assert Outline.of(Sweep(Pose(), (0.0, 0.0), ring, ring[:0]), beyond=0.25) is None


def test_a_jump_of_localisation_does_not_move_a_sweeps_odometry():
    then, now, jump = Pose(1, 2, 0.3), Pose(1.02, 2.01, 0.35), Pose(5, -3, 2)
    sweep = Sweep(jump.then(then), (0.0, 0.0), np.empty((0, 2)), np.empty((0, 2)))
    assert Percepts(0, jump.then(now), now, Velocity()).odometry_at(sweep) == pytest.approx(then)


@given(st.floats(-1, 1), st.floats(-3, 3))
def test_an_arc_gives_back_its_velocity(forward, turn):
    moved = Pose().advanced(Velocity(forward, turn), 0.4)
    assert velocity_of(moved, 0.4) == pytest.approx((forward, turn), abs=1e-9)

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed.geometry import Pose
from heed.maps import Map
from heed.sim.rays import Fan
from heed.sim.walls import Walls

CELL, ORIGIN = 0.25, (-1.3, 2.1)
ANGLES = np.linspace(-math.pi, math.pi, 90, endpoint=False)


def speckled(seed):
    """Return walls, the lower-left corners of all solid cells with the rim's, and a free pose."""
    random = np.random.default_rng(seed)
    free = random.random((20, 24)) > 0.15
    corners = (np.argwhere(~np.pad(free, 1))[:, ::-1] - 1) * CELL + ORIGIN
    cell = random.choice(np.argwhere(free))[::-1]
    pose = Pose(*((cell + random.random(2)) * CELL + ORIGIN), random.uniform(-3, 3))
    return Walls(Map(free, ~free, CELL, ORIGIN)), corners, pose


@given(st.integers(0, 10**6))
def test_rays_stop_where_they_first_enter_a_solid_cell(seed):
    walls, corners, pose = speckled(seed)
    ways = np.stack([np.cos(ANGLES + pose.yaw), np.sin(ANGLES + pose.yaw)], axis=1)[:, None]
    slabs = np.array([corners - pose.position, corners + CELL - pose.position])[:, None] / ways
    enter, leave = slabs.min(axis=0).max(axis=2), slabs.max(axis=0).min(axis=2)
    expected = np.where((enter > 0) & (enter < leave), enter, np.inf).min(axis=1)
    assert walls.cast(Fan(ANGLES), pose, 2.0).clip(0, 2) == pytest.approx(expected.clip(0, 2))


@given(st.integers(0, 10**6))
def test_clearance_is_the_distance_to_the_nearest_solid_cell(seed):
    walls, corners, pose = speckled(seed)
    gaps = np.maximum(np.abs(corners + CELL / 2 - pose.position) - CELL / 2, 0)
    expected = min(np.linalg.norm(gaps, axis=1).min(), 1.0)
    assert walls.clearance(pose.position, 1.0) == pytest.approx(expected)


@pytest.mark.parametrize("yaw", [0, math.pi / 4, math.pi / 2, math.pi])
def test_no_ray_slips_through_the_corners_of_a_diagonal_wall(yaw):
    rows, columns = np.indices((21, 21)) - 10
    free = np.abs(rows) + np.abs(columns) != 6
    walls = Walls(Map(free, ~free, 1.0, (0, 0)))
    fan = Fan(np.linspace(-math.pi, math.pi, 360, endpoint=False))
    for centre in (10.0, 10.5):
        ranges = walls.cast(fan, Pose(centre, centre, yaw), 30.0)
        assert ranges.min() > 2.5
        assert ranges.max() < 6.5


def test_a_disc_behind_the_fan_is_met_on_both_sides_of_its_seam():
    ranges = Fan(np.array([-3.1, 0, 3.1])).to_discs(np.array([-2 + 0j]), np.array([0.5]))
    assert ranges == pytest.approx([1.505, math.inf, 1.505], abs=0.001)

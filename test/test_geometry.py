import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed.geometry import Pose, Velocity

poses = st.builds(Pose, st.floats(-50, 50), st.floats(-50, 50), st.floats(-3, 3))


@given(poses, poses)
def test_poses_compose_and_invert_as_they_move_points(a, b):
    assert a.inverse().then(a.then(b)) == pytest.approx(b, abs=1e-9)
    assert a.apply(np.array(b.position)) == pytest.approx(a.then(b).position, abs=1e-9)


def test_a_steady_velocity_drives_an_arc():
    assert Pose().advanced(Velocity(2, 1), math.pi / 2) == pytest.approx((2, 2, math.pi / 2))
    assert Pose(1, 1, math.pi / 2).advanced(Velocity(2, 0), 1).position == pytest.approx((1, 3))

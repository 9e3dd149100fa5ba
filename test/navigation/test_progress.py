import numpy as np

from heed.geometry import Pose
from heed.navigation.progress import Progress
from heed.navigation.route import Route, resampled


def idle(*turning_points, driven=True):
    """Return the greatest idle time of a drive to and fro at 0.25 m/s, towards x = 40."""
    points = resampled(np.array([(0.0, 0.0), (40.0, 0.0)]))
    progress, worst = Progress(Pose()), 0.0
    for x, _ in resampled(np.array([(x, 0.0) for x in turning_points])):
        route = Route(points, np.ones(len(points)), arrives=True, passed=round(x / 0.05))
        progress.update(Pose(x, 0), route, 0.2 * driven, driven=driven)
        worst = max(worst, progress.idle)
    return worst


def test_driving_on_is_progress():
    assert idle(0, 39) < 2


def test_driving_to_and_fro_is_no_progress():
    assert idle(*[0, 3] * 4) > 30


def test_making_up_for_a_setback_takes_no_time():
    assert idle(0, 10, 6, 20) <= idle(0, 10, 6) + 3


def test_being_carried_to_and_fro_is_no_setback():
    assert idle(*[0, 3] * 4, driven=False) == 0


def test_finding_a_wall_longer_and_longer_uses_no_patience():
    progress = Progress(Pose())
    for step in range(600):  # every 1.5 m, the way round it turns out 2 m longer
        x = 0.05 * step
        points = resampled(np.array([(x, 0.0), (5 + 2 * (step // 30), 0.0)]))
        progress.update(
            Pose(x, 0), Route(points, np.ones(len(points)), arrives=True), 0.2, driven=True
        )
    assert progress.idle < 2

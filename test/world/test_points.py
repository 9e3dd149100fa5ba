import math

import pytest

from heed import Simulation
from heed.errors import InputError
from heed.world.points import CLICK_WEIGHT, goto_point, is_click


def ended(sim, task):
    while task.status == "running" and sim.physics.time < 40:
        sim.step()
    return task


def test_a_point_is_driven_to_ahead_of_the_other_tasks_which_then_go_on():
    sim = Simulation.load("lesson")
    sim.step()
    name = goto_point(3.4, 2.8, sim.site.map)
    assert is_click(name, CLICK_WEIGHT)
    assert not is_click(name, 1)
    assert not is_click("goto(home)", CLICK_WEIGHT)
    assert ended(sim, sim.agent.pilot.executive.start(name, CLICK_WEIGHT)).status == "done"
    assert sim.physics.pose.distance_to((3.4, 2.8)) < 0.25
    assert sim.physics.time < 10
    assert sim.step().winners["forward"].startswith("approach")


def test_a_point_may_have_a_yaw():
    sim = Simulation.load("lesson")
    task = sim.agent.pilot.executive.start('goto("2.6,2.6, 1")', CLICK_WEIGHT)
    assert ended(sim, task).status == "done"
    assert sim.physics.pose.yaw == pytest.approx(1, abs=0.15)


def test_a_point_that_is_not_floor_is_refused_or_fails_at_once():
    sim = Simulation.load("lesson")
    floor = sim.site.map
    rows, columns = floor.occupied.nonzero()
    x, y = (
        o + (i[0] + 0.5) * floor.resolution
        for o, i in zip(floor.origin, (columns, rows), strict=True)
    )
    for point, cause in ((x, y), "in a wall"), ((99, 0), "outside"), ((math.nan, 0), "outside"):
        with pytest.raises(InputError, match=cause):
            goto_point(*point, floor)
    task = ended(sim, sim.agent.pilot.executive.start(goto_point(x, y), CLICK_WEIGHT))
    assert task.status == "failed"
    assert "in a wall" in task.reason
    assert sim.physics.time < 1

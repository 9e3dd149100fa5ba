import math
from dataclasses import replace

import pytest

from floors import floor
from heed.executive.effects import Request
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts, Sighting, View
from heed.scenario import Object
from heed.site import Place, Site
from heed.world.grid import Grid
from heed.world.objects import Objects

HOME = Pose(1, 1, 0)


class Memory:
    """A room of 6 m by 3 m, with a wall from (4, 0) to (4, 2)."""

    def __init__(self, **objects):
        briefing = replace(
            Site.load("demo").briefing(),
            map=floor(6, 3, [(3.95, 0, 4.05, 2)]),
            places={"home": Place(*HOME.position)},
            objects={name: Object(**keys) for name, keys in objects.items()},
        )
        self.objects, self.grid, self.now = Objects(briefing), Grid(briefing), 0.0

    def look(self, pose, *seen, error=0.05, times=1, detector="red"):
        sightings = tuple(Sighting(detector, position, error) for position in seen)
        view = View(pose, 1.0, 0.2, {detector: 4.0}, sightings)
        for _ in range(times):
            self.now += 0.3
            percepts = Percepts(self.now, pose, pose, Velocity(), view=view)
            self.objects.update(self.now, percepts, self.grid)

    def do(self, kind, name, pose=HOME, succeeded=True):
        self.objects.note(Request(1, kind, {"object": name}), succeeded, pose)
        self.look(pose, detector="none")


def known(x, y):
    return {"colour": "red", "at": (x, y), "known": True}


def test_a_near_sighting_outweighs_many_far_ones():
    memory = Memory(cup={"colour": "red"})
    memory.look(HOME, (3.3, 1.0), error=0.4, times=50)
    memory.look(Pose(2.3, 1, 0), (3.0, 1.0), error=0.03)
    assert memory.objects.positions["cup"] == pytest.approx((3.0, 1.0), abs=0.02)


def test_an_object_that_is_seen_to_be_gone_is_forgotten():
    memory = Memory(cup=known(2, 1))
    memory.look(HOME, times=3)
    assert memory.objects.found("cup")
    memory.look(HOME, times=3)
    assert not memory.objects.found("cup")
    assert memory.objects.losses["cup"] == [(2, 1)]


@pytest.mark.parametrize(
    ("pose", "detector"),
    [
        (Pose(3.5, 1, 0), "red"),
        (Pose(5.5, 1, 0), "red"),
        (Pose(4.7, 1, math.pi), "red"),
        (Pose(5.5, 1, math.pi), "blue"),
    ],
    ids=["behind a wall", "behind the camera", "too near", "another detector"],
)
def test_an_object_that_could_not_have_shown_is_remembered(pose, detector):
    memory = Memory(cup=known(4.5, 1))
    memory.look(pose, times=20, detector=detector)
    assert memory.objects.found("cup")


def test_an_object_that_hides_behind_another_is_remembered():
    memory = Memory(cup=known(2.3, 1), mug=known(1.7, 1))
    memory.look(HOME, (1.7, 1), times=20)
    assert memory.objects.positions["cup"] == (2.3, 1)


def test_a_delivered_object_is_not_taken_for_another_of_its_colour():
    memory = Memory(cup={"colour": "red"}, mug={"colour": "red"})
    memory.look(HOME, (2.0, 1.0))
    memory.do("pick", "cup")
    assert not memory.objects.found("mug")
    memory.do("drop", "cup")
    memory.look(Pose(2, 1, math.pi), (1.05, 1.1), times=5)
    assert memory.objects.delivered("cup")
    assert not memory.objects.found("mug")


def test_the_load_in_front_of_the_camera_is_not_another_object():
    memory = Memory(cup=known(1.4, 1), mug={"colour": "red"})
    memory.do("pick", "cup")
    memory.look(HOME, (1.15, 1.0))
    assert not memory.objects.found("mug")


def test_only_what_lies_at_home_is_delivered():
    memory = Memory(cup=known(1.1, 1))
    assert memory.objects.delivered("cup")
    memory.do("pick", "cup")
    assert not memory.objects.delivered("cup")
    memory.do("drop", "cup", Pose(3, 1, 0))
    assert not memory.objects.delivered("cup")
    assert memory.objects.positions["cup"] == (3, 1)


def test_a_missed_pick_calls_for_a_nearer_one():
    memory, pose = Memory(cup=known(2, 1)), Pose(1.6, 1, 0)
    assert memory.objects.within_reach("cup", pose, memory.grid)
    memory.do("pick", "cup", pose, succeeded=False)
    assert not memory.objects.within_reach("cup", pose, memory.grid)
    assert memory.objects.within_reach("cup", Pose(1.7, 1, 0), memory.grid)


def test_nothing_is_within_reach_through_a_wall():
    memory = Memory(cup=known(4.12, 1))
    assert not memory.objects.within_reach("cup", Pose(3.72, 1, 0), memory.grid)
    assert memory.objects.within_reach("cup", Pose(4.52, 1, 0), memory.grid)

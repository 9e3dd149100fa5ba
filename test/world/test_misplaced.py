from dataclasses import replace

from floors import floor
from heed.executive.effects import Request
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts, Sighting, View
from heed.scenario import Object
from heed.site import Site
from heed.world.grid import Grid
from heed.world.misplaced import Misplaced
from heed.world.objects import Objects

CAMERA, OLD, NEW = Pose(1, 1, 0), (4.0, 1.0), (3.0, 1.8)


class Room:
    def __init__(self, *others, seen=True):
        objects = {"cup": Object(colour="red", at=OLD, known=True)}
        objects |= {name: Object(colour="red") for name in others}
        briefing = replace(Site.load("demo").briefing(), map=floor(6, 3), objects=objects)
        self.objects, self.grid = Objects(briefing), Grid(briefing)
        self.misplaced = Misplaced(self.objects)
        self.misplaced.looking_again = True
        if seen:
            self.look(OLD)

    def look(self, *seen, camera=CAMERA):
        """Look a good while, and return where the cup is then thought to be."""
        view = View(camera, 1.0, 0.2, {"red": 4.0}, tuple(Sighting("red", at, 0.05) for at in seen))
        for now in range(8):
            self.objects.update(
                now, Percepts(now, CAMERA, CAMERA, Velocity(), view=view), self.grid
            )
            self.misplaced.update(view, self.grid)
        return self.objects.positions.get("cup")

    def pick(self, *, succeeded):
        self.objects.note(Request(1, "pick", {"object": "cup"}), succeeded, CAMERA)


def test_a_second_look_needs_both_an_empty_place_and_a_like_elsewhere():
    assert Room().look(NEW) == NEW
    assert Room().look() == OLD
    assert Room().look(OLD, NEW) == OLD


def test_a_thing_that_lay_there_all_along_is_not_the_object():
    room = Room()
    room.look(OLD, NEW)
    assert room.look(NEW) == OLD


def test_an_object_is_not_taken_for_another_of_the_same_looks():
    assert Room("mug").look(NEW) == OLD


def test_the_old_place_stands_again_once_the_object_shows_there():
    room = Room()
    room.look(NEW)
    assert room.look(OLD, NEW) == OLD


def test_the_old_place_stands_for_good_once_the_other_thing_cannot_be_picked():
    room = Room()
    room.look(NEW)
    room.pick(succeeded=False)
    room.pick(succeeded=False)
    assert room.look(NEW) == OLD


def test_the_old_place_is_forgotten_once_the_object_is_picked_at_the_new():
    room = Room()
    room.look(NEW)
    room.pick(succeeded=True)
    assert room.objects.tracks == []


def test_an_object_that_may_be_hidden_is_not_taken_for_its_like():
    assert Room(seen=False).look(NEW) == OLD
    assert Room().look(NEW, camera=Pose(1.5, 2, -0.3)) == OLD
    assert Room().look(NEW, camera=Pose(1.5, 1.1, 0)) == NEW

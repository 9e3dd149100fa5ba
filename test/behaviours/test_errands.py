"""Whole missions in the simulator, judged by its truth."""

import math
import re
from itertools import groupby

import pytest

from floors import floor, frames, simulate, two_rooms
from heed.geometry import Pose

HOME = [1.0, 1.5]
SLOW_WALKER = {"path": [[3.0, 1.5], [5.0, 1.5]], "speed": 0.01}
"""Someone who stands in the door for the first minute."""


@pytest.fixture
def mission(tmp_path):
    def mission(tasks, objects=None, plan=None, **scenario):
        keys = {"tasks": tasks, "objects": objects or {}, "time_limit": 400, **scenario}
        return simulate(tmp_path, plan or two_rooms(), [*HOME, 0.0], [5.0, 1.5], **keys)

    return mission


def known(x, y, **looks):
    return {"at": [x, y], "known": True, **looks}


def at_home(sim, name):
    return math.dist(sim.physics.objects[name], HOME) < 0.3


def requests(run, kind):
    made = (request for frame in run for request in frame.cycle.decision.requests)
    return [request.arguments["object"] for request in made if request.kind == kind]


def failure(sim):
    (task,) = sim.run().tasks
    assert task.status == "failed"
    return task.reason


def test_the_papers_example(mission):
    """Five behaviours contend for the wheels, and one `avoid_obstacles` hears two parents."""
    tasks = [{"task": "fetch(red)", "weight": 2}, "goto(there)", "explore"]
    sim = mission([*tasks, {"task": "wait", "weight": 0.1}], {"red": known(2.2, 2.3)})
    decision = frames(sim, until=1)[-1].cycle.decision
    contenders = {"approach(red)", "drive(there)", "look_around", "wait", "avoid_obstacles"}
    assert set(decision.proposals) == contenders
    assert decision.winners == {"forward": "approach(red)", "turn": "approach(red)"}

    sim = mission(["fetch(red)"], {"red": {"at": [5.0, 2.5]}})
    run = frames(sim)
    winners = {frame.winners.get("forward") for frame in run} - {None, "avoid_obstacles"}
    assert winners == {"search(red)", "approach(red)", "pick(red)", "drive(home)", "drop(red)"}
    edges = run[0].cycle.decision.edges
    parents = [parent for parent, child, *_ in edges if child == "avoid_obstacles"]
    assert sorted(parents) == ["goto(home)", "reach(red)"]
    assert sim.result().success
    assert at_home(sim, "red")


@pytest.mark.parametrize("knows_map", [True, False])
@pytest.mark.parametrize("looks", [{"colour": "green"}, {"marker": 4}], ids=["colour", "marker"])
def test_an_object_is_fetched_from_a_hidden_corner(mission, knows_map, looks):
    sim = mission(["fetch(box)"], {"box": {"at": [3.13, 2.87], **looks}}, knows_map=knows_map)
    assert sim.run().success
    assert at_home(sim, "box")


def test_an_object_beyond_a_thin_wall_is_picked_from_its_own_side(mission):
    sim = mission(["fetch(box)"], {"box": known(3.12, 0.4)})
    assert requests(frames(sim), "pick") == ["box"]
    assert at_home(sim, "box")


def test_an_absent_object_fails_the_fetch_once_everywhere_is_searched(mission):
    sim = mission(["fetch(red)"], {"blue": {"at": [5, 1]}})
    assert "red was not found anywhere" in failure(sim)
    assert sim.physics.distance > 2


def test_an_object_that_has_been_moved_is_searched_for(mission):
    sim = mission(["fetch(red)"], {"red": known(5, 2.5)})
    sim.physics.arena.cubes[0].pose = Pose(0.4, 2.6, 0)
    assert sim.run().success
    assert at_home(sim, "red")


@pytest.mark.parametrize(
    ("looks", "reason"), [({"colour": "red"}, "not where it was"), ({}, "not within 0.5 m")]
)
def test_an_object_that_has_been_taken_away_fails_the_fetch(mission, looks, reason):
    sim = mission(["fetch(box)"], {"box": known(2, 2, **looks)})
    sim.physics.arena.cubes[0].pose = None
    assert reason in failure(sim)


def test_an_object_behind_a_narrow_gap_fails_the_fetch(mission):
    sim = mission(["fetch(red)"], {"red": {"at": [4.3, 1.25]}}, two_rooms(door=0.3))
    assert "cannot reach red" in failure(sim)


def test_a_search_waits_at_a_blocked_door_before_it_gives_up(mission):
    door = {"obstacles": [{"at": [3, 1.5], "radius": 0.3}]}
    assert "a way is blocked" in failure(mission(["fetch(red)"], **door))

    sim = mission(["fetch(red)"], {"red": {"at": [3.3, 2.7]}}, walkers=[SLOW_WALKER])
    assert sim.run().success


def test_a_robot_with_no_camera_fetches_only_what_it_is_told_of(mission):
    sim = mission(["fetch(red)"], {"red": {"at": [2, 2]}}, robot="burger")
    assert "no camera" in failure(sim)
    assert sim.physics.time < 1
    assert mission(["fetch(red)"], {"red": known(2, 2)}, robot="burger").run().success


def test_a_search_fails_when_the_camera_stays_silent(mission):
    sim = mission(["fetch(red)"], {"red": {"at": [5, 1]}}, faults=[{"kind": "camera_silent"}])
    assert "the camera has shown nothing" in failure(sim)


def test_a_failed_pick_is_tried_again_from_nearer(mission):
    sim = mission(["fetch(box)"], {"box": known(2, 1.5)})
    sim.physics.arena.cubes[0].pose = Pose(2.17, 1.5, 0)
    assert len(requests(frames(sim), "pick")) > 1
    assert sim.result().success


def test_a_jammed_gripper_fails_the_fetch(mission):
    sim = mission(["fetch(red)"], {"red": known(2, 2)}, faults=[{"kind": "gripper_jam"}])
    assert "jammed" in failure(sim)


def test_what_lies_at_home_is_not_fetched_again(mission):
    again = {"task": "fetch(red)", "at": 30}
    objects = {"red": known(2, 2), "blue": known(1.1, 1.5)}
    sim = mission(["fetch(blue)", "fetch(red)", again], objects)
    assert requests(frames(sim), "pick") == ["red"]
    assert sim.result().success


def test_what_was_carried_off_is_fetched_back(mission, write):
    steps = "[fetch(red), take(red), goto(there), drop(red), goto(home), fetch(red)]"
    write("mine.yaml", f"schemas:\n  to_and_fro:\n    sequence: {steps}\n")
    sim = mission(["to_and_fro"], {"red": known(2, 2)}, schemas=["mine.yaml"])
    assert requests(frames(sim), "drop") == ["red"] * 3
    assert sim.result().success
    assert at_home(sim, "red")


def test_two_objects_of_one_colour_are_both_fetched(mission):
    objects = {"cup": {"at": [5, 2.5], "colour": "red"}, "mug": {"at": [2, 2], "colour": "red"}}
    sim = mission(["fetch(cup)", "fetch(mug)"], objects)
    assert sim.run().success
    assert at_home(sim, "cup")
    assert at_home(sim, "mug")


def test_fetches_that_wait_for_room_do_not_time_out(mission):
    objects = {"a": known(5.5, 0.5), "b": known(5.5, 2.5), "c": known(4, 2.5)}
    tasks = [f"fetch({name})" for name in objects]
    sim = mission(tasks, objects, capacity=2, settings={"executive.patience": 3})
    loads = [load for load, _ in groupby(len(frame.holding) for frame in frames(sim))]
    assert loads == [0, 1, 2, 1, 0, 1, 0]
    assert sim.result().success


def test_objects_are_taken_on_the_shortest_round_rather_than_nearest_first(mission):
    objects = {"near": known(1, 2.5), "behind": known(1, 0.2), "far": known(1, 6)}
    sim = mission([f"fetch({name})" for name in objects], objects, floor(6, 7), capacity=3)
    assert requests(frames(sim), "pick").index("behind") != 1
    assert sim.result().success


def test_twice_the_weight_overrules_nearness_and_the_round(mission):
    objects = {"red": known(1.6, 1.5), "blue": known(5, 1.5), "green": known(2.5, 1.5)}
    tasks = ["fetch(red)", "fetch(green)", {"task": "fetch(blue)", "weight": 2}]
    assert requests(frames(mission(tasks, objects, capacity=3)), "pick")[0] == "blue"


@pytest.mark.parametrize("knows_map", [True, False])
def test_exploring_finds_everything_and_ends(mission, knows_map):
    objects = {"red": {"at": [3.2, 0.2]}, "blue": {"at": [0.2, 2.8]}}
    objects["tin"] = {"at": [5.8, 2.8], "marker": 2}
    sim = mission(["explore"], objects, knows_map=knows_map)
    assert sim.run().success
    positions = sim.agent.pilot.world.objects.positions
    assert all(math.dist(positions[name], objects[name]["at"]) < 0.5 for name in objects)


def test_a_second_exploration_looks_again(mission):
    sim = mission(["explore", {"task": "explore", "at": 100}])
    frames(sim, until=99)
    assert sim.result().tasks[0].status == "done"
    first = sim.physics.distance
    assert sim.run().success
    assert sim.physics.distance > first + 1


def test_a_robot_with_no_camera_explores_with_its_lidar(mission):
    sim = mission(["explore"], robot="burger", knows_map=False)
    assert sim.run().success
    grid = sim.agent.pilot.world.grid
    assert all(grid.free[grid.cell(corner)] for corner in [(3.3, 0.3), (3.3, 2.7), (5.7, 2.7)])


def test_speaking_does_not_wait_for_the_wheels(mission, write):
    write("mine.yaml", "schemas:\n  rest:\n    sequence: [{task: wait, for: 2.5}]\n")
    sim = mission(["rest", "say(007)"], schemas=["mine.yaml"])
    assert sim.run().time == pytest.approx(2.5, abs=0.15)
    assert sim.physics.said == [(0.0, "007")]
    assert sim.physics.distance == 0


def test_an_object_that_is_named_after_a_colour_is_not_mistaken_for_another(mission):
    objects = {"red": {"at": [2, 2.5]}, "cup": known(2, 0.5, colour="red")}
    sim = mission(["fetch(red)", "fetch(cup)"], objects, capacity=2)
    assert sim.run().success
    assert at_home(sim, "red")
    assert at_home(sim, "cup")

    sim = mission(["fetch(red)"], {"red": {}, "cup": {"at": [2, 2], "colour": "red"}})
    assert "not found" in failure(sim)


@pytest.mark.parametrize("capacity", [1, 2])
@pytest.mark.parametrize("told", [False, True])
def test_one_object_may_be_fetched_by_its_name_and_by_its_colour(mission, capacity, told):
    objects = {"cup": {"at": [2, 2.5], "colour": "red", "known": told}}
    sim = mission(["fetch(red)", "fetch(cup)"], objects, capacity=capacity)
    assert len(requests(frames(sim), "pick")) == 1
    assert sim.result().success
    assert at_home(sim, "cup")


@pytest.mark.parametrize("wanted", ["cup", "mug"])
def test_a_lookalike_is_fetched_after_one_of_its_colour(mission, wanted):
    objects = {"cup": {"at": [5, 2.5], "colour": "red"}, "mug": {"at": [2, 2], "colour": "red"}}
    sim = mission(["fetch(red)", {"task": f"fetch({wanted})", "at": 30}], objects)
    assert sim.run().success
    assert at_home(sim, wanted)


def test_a_fetch_says_so_when_the_robot_stays_full(mission):
    objects = {"red": known(2, 2), "blue": known(2, 1)}
    sim = mission(["take(red)", {"task": "fetch(blue)", "at": 20}], objects)
    assert "the robot is full" in sim.run().tasks[1].reason
    assert sim.physics.holding == ("red",)


def test_exploring_fails_when_a_room_is_shut_off_but_not_for_furniture(mission):
    sim = mission(["explore"], obstacles=[{"at": [3, 1.5], "radius": 0.3}])
    assert re.search(r"a way is blocked, and [1-5]\d% of the floor is unseen", failure(sim))
    assert mission(["explore"], obstacles=[{"at": [4.8, 1.5], "radius": 0.55}]).run().success

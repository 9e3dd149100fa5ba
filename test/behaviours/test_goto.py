import math
from concurrent.futures import Executor, Future
from dataclasses import replace

import numpy as np
import pytest

from floors import floor, frames, simulate, two_rooms
from heed.geometry import Pose, wrap

START, GOAL = [1, 0.7, 0], [5, 0.7]
DOOR = [3, 1.5]


def arrived(sim):
    result = sim.run()
    goal = sim.site.briefing().places["there"].position
    assert result.success, result
    assert sim.physics.pose.distance_to(goal) < 0.25
    return result


def failed(sim, reason, within):
    result = sim.run()
    assert (result.tasks[0].status, result.collisions) == ("failed", 0)
    assert reason in result.tasks[0].reason
    assert result.time < within


def tamper(sim, change):
    """Pass all readings through `change(time, readings)`."""
    sense = sim.physics.sense
    sim.physics.sense = lambda image: change(sim.physics.time, sense(image=image))


@pytest.mark.parametrize("robot", ["burger", "waffle", "turtlebot4"])
@pytest.mark.parametrize("knows_map", [True, False])
def test_a_robot_goes_through_a_door_to_a_place_and_takes_its_yaw(tmp_path, robot, knows_map):
    sim = simulate(tmp_path, two_rooms(), START, [*GOAL, 2.5], robot=robot, knows_map=knows_map)
    assert arrived(sim).time < 1.3 * 4.4 / sim.site.robot.max_forward + 2
    assert abs(wrap(sim.physics.pose.yaw - 2.5)) < 0.12


@pytest.mark.parametrize("knows_map", [True, False])
def test_a_door_little_wider_than_the_body_is_passed(tmp_path, knows_map):
    assert arrived(simulate(tmp_path, two_rooms(0.55), START, GOAL, knows_map=knows_map)).time < 35


def test_a_door_narrower_than_the_body_is_refused_at_once(tmp_path):
    failed(simulate(tmp_path, two_rooms(0.4), START, GOAL), "wide enough", within=5)


@pytest.mark.parametrize("yaw", [-0.8, 2.0])
def test_a_place_beside_a_wall_is_reached_as_nearly_as_the_body_allows(tmp_path, yaw):
    assert arrived(simulate(tmp_path, two_rooms(), [1, 2, 0], [2.48, 0.2, yaw])).time < 15


def test_plans_that_come_late_do_not_stop_the_robot(tmp_path):
    sim = simulate(tmp_path, two_rooms(), START, GOAL, knows_map=False)

    class Late(Executor):
        def submit(self, work, *arguments):
            future, due = Future(), sim.physics.time + 0.8
            future.set_result(work(*arguments))
            future.done = lambda: sim.physics.time >= due
            return future

    sim.agent.pilot.world.jobs = Late()
    assert arrived(sim).time < 25


def test_a_robot_that_starts_against_a_wall_gets_away(tmp_path):
    arrived(simulate(tmp_path, two_rooms(), [0.275, 0.275, -2.3], [2, 2]))


@pytest.mark.parametrize(
    ("goal", "reason"), [([3, 0.5], "too close to a wall"), ([9, 1], "outside the map")]
)
def test_a_place_where_no_robot_can_stand_fails_without_a_move(tmp_path, goal, reason):
    sim = simulate(tmp_path, two_rooms(), START, goal)
    failed(sim, reason, within=5)
    assert sim.physics.distance == 0


def test_a_sealed_room_fails_in_bounded_time_without_a_map(tmp_path):
    sim = simulate(tmp_path, two_rooms(0), START, GOAL, knows_map=False)
    failed(sim, "no way that is wide enough was found", within=120)


@pytest.mark.parametrize("low", [False, True])
def test_an_obstacle_that_the_map_lacks_is_driven_round(tmp_path, low):
    box = {"at": [3, 1.5], "radius": 0.25, "low": low}
    sim = simulate(tmp_path, floor(6, 3), [1, 1.5, 0], [5, 1.5], obstacles=[box])
    assert arrived(sim).time < (45 if low else 20)


@pytest.mark.parametrize("low", [False, True])
def test_a_door_that_is_blocked_for_good_fails_in_bounded_time(tmp_path, low):
    sim = simulate(tmp_path, two_rooms(), START, GOAL, obstacles=[{"at": DOOR, "low": low}])
    failed(sim, "the lidar cannot see" if low else "there: the way is blocked", within=100)


def test_a_door_that_is_blocked_for_a_while_is_waited_for(tmp_path):
    dawdler = {"path": [DOOR, [3.3, 1.5], [3.3, 2.7], [5.5, 2.7]], "speed": 0.03}
    assert arrived(simulate(tmp_path, two_rooms(), START, GOAL, walkers=[dawdler])).time > 25


@pytest.mark.parametrize("knows_map", [True, False])
@pytest.mark.parametrize("lead", [0.0, 0.6, 1.2])
def test_the_robot_lets_a_person_through_a_door_first(tmp_path, knows_map, lead):
    walker = {"path": [[5.6 - lead, 1.5], [0.4, 1.5]]}
    sim = simulate(
        tmp_path, two_rooms(), [1.5, 1.5, 0], GOAL, walkers=[walker], knows_map=knows_map
    )
    assert arrived(sim).time < 70


@pytest.mark.parametrize("lead", [0.0, 0.5, 1.0])
def test_the_robot_slips_past_a_person_who_paces_through_a_door(tmp_path, lead):
    walker = {"path": [[2, 1.5], [4, 1.5]]}
    arrived(simulate(tmp_path, two_rooms(), [1.4 - lead, 1.5, 0], GOAL, walkers=[walker]))


def test_a_person_who_never_leaves_a_corridor_ends_the_trip(tmp_path):
    plan = floor(8, 3, [(2, 0, 6, 1.1), (2, 1.9, 6, 3)])
    walker = {"path": [[2.5, 1.5], [5.5, 1.5]]}
    sim = simulate(tmp_path, plan, [1, 1.5, 0], [7, 1.5], walkers=[walker])
    failed(sim, "the way is blocked", within=120)


def test_the_robot_backs_out_of_a_corridor_for_a_person(tmp_path):
    plan = floor(8, 3, [(2.5, 0, 5, 1.1), (2.5, 1.9, 5, 3)])
    walker = {"path": [[7.5, 2.6], [7.5, 1.5], [0.5, 1.5], [0.5, 2.7], [2, 2.7], [0.5, 2.7]]}
    sim = simulate(tmp_path, plan, [1.5, 1.5, 0], [6, 0.5], walkers=[walker])
    xs = np.array([frame.pose.x for frame in frames(sim)])
    arrived(sim)
    assert (np.maximum.accumulate(xs) - xs).max() > 0.8


def test_a_keepout_zone_is_never_entered(tmp_path):
    mask = floor(6, 3, [(2.5, 0, 3.5, 2)], rim=False)
    sim = simulate(tmp_path, floor(6, 3), START, GOAL, keepout=mask)
    run = frames(sim)
    arrived(sim)
    assert min(frame.pose.y for frame in run if 2.5 < frame.pose.x < 3.5) > 2.2


def test_a_robot_that_starts_in_a_keepout_zone_leaves_it_by_the_shortest_way(tmp_path):
    mask = floor(6, 3, [(0, 0.05, 4, 1.5)], rim=False)
    sim = simulate(tmp_path, floor(6, 3), [1, 1, 0], GOAL, keepout=mask)
    run = frames(sim)
    arrived(sim)
    assert min(frame.pose.y for frame in run if 1.6 < frame.pose.x < 4) > 1.7


@pytest.mark.parametrize(
    ("kind", "until"), [("wheel_slip", 17), ("lidar_silent", 60), ("odometry_silent", 60)]
)
def test_a_fault_that_passes_only_delays_the_robot(tmp_path, kind, until):
    fault = {"kind": kind, "at": 7, "until": until}
    assert arrived(simulate(tmp_path, two_rooms(), START, GOAL, faults=[fault])).time < until + 25


@pytest.mark.parametrize("task", ["goto(there)", "explore"])
@pytest.mark.parametrize("sensor", ["lidar", "odometry"])
def test_a_sensor_that_stays_silent_is_named(tmp_path, sensor, task):
    fault = {"kind": f"{sensor}_silent", "at": 3}
    sim = simulate(tmp_path, two_rooms(), START, GOAL, faults=[fault], tasks=[task])
    failed(sim, f"the {sensor} has been silent for 120 s", within=130)


@pytest.mark.parametrize("task", ["goto(there)", "explore"])
def test_a_robot_that_is_overruled_neither_gives_up_nor_feels_obstacles(tmp_path, task):
    patience = {"navigation.patience": 8}
    sim = simulate(tmp_path, two_rooms(), START, GOAL, settings=patience, tasks=[task])
    frames(sim, until=3)
    world = sim.agent.pilot.world
    while sim.physics.time < 20:
        world.overruled = True
        sim.step(joy=(0, 0))
    world.overruled = False
    assert not len(world.grid.unseen(world.pose.position, 1))
    assert sim.run().success


def test_wheels_that_slip_for_good_are_named(tmp_path):
    sim = simulate(tmp_path, two_rooms(), START, GOAL, faults=[{"kind": "wheel_slip", "at": 3}])
    failed(sim, "the wheels do not move the robot", within=40)


def test_time_spent_losing_is_no_lack_of_progress(tmp_path):
    sim = simulate(tmp_path, two_rooms(), START, GOAL, settings={"navigation.patience": 5})
    frames(sim, until=3)
    executive = sim.agent.pilot.executive
    waiting = executive.start("wait", weight=5)
    assert frames(sim, until=15)[-1].winners["forward"] == "wait"
    executive.stop(waiting)
    arrived(sim)


def test_a_jump_of_the_pose_and_back_leaves_no_false_walls(tmp_path):
    sim = simulate(tmp_path, two_rooms(), START, GOAL)

    def jump(time, readings):
        shift = Pose(0.0, 0.6 * (3 < time < 5))
        return replace(readings, correction=shift.then(readings.correction))

    tamper(sim, jump)
    frames(sim, until=5.2)
    grid = sim.agent.pilot.world.grid
    assert np.count_nonzero(grid.occupied) < 1.1 * np.count_nonzero(two_rooms().occupied)
    assert arrived(sim).time < 25


def test_the_backup_limit_is_obeyed_and_named(tmp_path):
    sim = simulate(tmp_path, two_rooms(), START, GOAL, faults=[{"kind": "wheel_slip"}])
    tamper(sim, lambda _, readings: replace(readings, hazards=frozenset({"backup_limit"})))
    assert min(frame.proposed.forward for frame in frames(sim)) == 0
    failed(sim, "backup limit", within=40)


def test_a_patrol_visits_its_places_in_order(tmp_path):
    places = {"a": [2, 2], "b": [2, 0.7], "c": [1, 2]}
    sim = simulate(tmp_path, two_rooms(), START, GOAL, places=places, tasks=["patrol(a, b, c)"])
    run = frames(sim)
    visits = [
        next(frame.time for frame in run if math.dist(frame.pose[:2], spot) < 0.25)
        for spot in places.values()
    ]
    assert sim.result().success
    assert visits == sorted(visits)

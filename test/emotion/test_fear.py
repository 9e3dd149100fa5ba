import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from floors import floor, frames, simulate, two_rooms
from heed.emotion.fear import Fear
from heed.emotion.fear_memory import MOST_PLACES, FearedPlace, FearMemory
from heed.emotion.situation import Doings, Situation
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts
from heed.robot import load_robot

CROSSING = floor(6, 6, [(0, 0, 2.6, 2.2), (3.4, 0, 6, 2.2), (0, 3.8, 2.6, 6), (3.4, 3.8, 6, 6)])
PASSER_BY = {"path": [[3, 0.4], [3, 5.6]], "speed": 1.0, "pause": [3, 3], "until": 4}
FEARED = (FearedPlace(3.0, 3.0, 1.0, "someone stepped out"),)
DRIVING = Percepts(0.0, Pose(2.3, 3, 0), Pose(), Velocity(0.2, 0))


def crossing(folder, fears=(), **keys):
    sim = simulate(folder, CROSSING, [0.7, 3, 0], [5.3, 3], **keys)
    sim.agent.emotion.fear.learned = fears
    return sim


def speed_at(run, x):
    return next(frame.command.forward for frame in run if frame.pose.x > x)


def feel(fear, now, percepts):
    return fear.step(Situation(now, 0.2, percepts, Doings({}, {}, {}, {}, False)))


@pytest.mark.parametrize("robot", ["burger", "waffle_pi", "turtlebot4"])
def test_one_person_who_steps_out_makes_the_corner_feared(tmp_path, robot):
    sim = crossing(tmp_path, walkers=[PASSER_BY], robot=robot)
    assert sim.run().success
    [(x, y, strength)] = sim.agent.emotion.fear.places()
    assert math.dist((x, y), (3, 3)) < 0.4
    assert strength > 0.5


def test_a_person_in_plain_view_does_not_startle(tmp_path):
    walker = PASSER_BY | {"path": [[2.5, 2], [2.5, 5.6]]}
    sim = simulate(tmp_path, floor(6, 6), [0.7, 3, 0], [5.3, 3], walkers=[walker])
    assert sim.run().success
    assert sim.agent.emotion.fear.learned == ()


def test_walls_doors_and_furniture_do_not_frighten(tmp_path):
    keys = {"obstacles": [{"at": [3.7, 0.5]}], "tasks": ["patrol(there, home)"]}
    sim = simulate(tmp_path, two_rooms(), [1, 0.7, 0], [5, 0.7], **keys)
    assert sim.run().success
    assert sim.agent.emotion.fear.learned == ()


def test_the_robot_slows_before_a_feared_place_and_not_after_it(tmp_path):
    run = frames(crossing(tmp_path, FEARED))
    assert speed_at(run, 2.3) < 0.7 * speed_at(run, 1.3)
    assert speed_at(run, 3.5) == pytest.approx(speed_at(run, 1.3))


def test_switched_off_it_does_nothing(tmp_path):
    sim = crossing(tmp_path, FEARED, settings={"emotion.fear": False})
    assert speed_at(frames(sim), 2.3) == pytest.approx(0.26)
    assert sim.agent.emotion.fear.learned == FEARED


def test_a_safe_pass_weakens_the_fear_of_that_place_alone(tmp_path):
    sim = crossing(tmp_path, (*FEARED, FearedPlace(3.0, 5.5, 1.0, "met a drop")))
    sim.run()
    assert sim.agent.emotion.fear.places().tolist() == [[3, 5.5, 1], [3, 3, 0.85]]


def test_only_passes_with_nothing_astir_lead_to_forgetting():
    memory = FearMemory(FEARED)

    def passes(count, *, safe):
        for x in np.tile(np.arange(0, 6, 0.1), count):
            memory.visit((x, 3), safe=safe or abs(x - 2) > 0.2)
        return memory.places

    assert passes(15, safe=False) == FEARED
    assert passes(15, safe=True) == ()


@pytest.mark.parametrize(("hazard", "words"), [("bump", "bumped into"), ("cliff", "met a drop")])
def test_a_mishap_is_feared_on_the_next_approach_and_named(hazard, words):
    fear = Fear(load_robot("turtlebot4"))
    feel(fear, 0, replace(DRIVING, pose=Pose(2.8, 3, 0), hazards=frozenset([hazard])))
    feeling = feel(fear, 60, DRIVING)
    assert feeling.signals == {"emotion.fear": 1.0}
    assert words in feeling.cause
    assert "[3.0, 3.0]" in feeling.cause


@pytest.mark.parametrize("percepts", [None, replace(DRIVING, velocity=Velocity())])
def test_a_robot_that_is_parked_or_perceives_nothing_calms_down(percepts):
    fear = Fear(load_robot("burger"))
    fear.learned = FEARED
    assert [feel(fear, 0, DRIVING).strength, feel(fear, 0.2, percepts).strength] == [1, 1]
    assert feel(fear, 3, percepts).signals == {"emotion.fear": 0}


def test_a_full_memory_forgets_its_weakest_place():
    memory = FearMemory(tuple(FearedPlace(i, 0, 0.2 + i / 1e4, "") for i in range(MOST_PLACES)))
    memory.startle((0, 9), 0.5, "")
    assert len(memory.places) == MOST_PLACES
    assert (memory.places[0].y, memory.places[-1].x) == (9, 1)


metres = st.floats(-2, 2)


@given(st.lists(st.tuples(metres, metres, st.floats(0, 1))), metres, metres, metres)
def test_fear_lies_between_0_and_1(startles, x, y, yaw):
    memory = FearMemory()
    for *point, size in startles:
        memory.startle(point, size, "")
    assert 0 <= memory.worst(Pose(x, y, yaw))[0] <= 1

import math
from concurrent.futures import Executor, Future
from itertools import pairwise

import numpy as np
import pytest
from bench.curiosity import gaze as bench

from heed.curiosity.gaze import gaze as faculty
from heed.curiosity.gaze import networks, predictor
from heed.curiosity.gaze.gaze import Gaze
from heed.jobs import InlineJobs
from heed.sim.simulation import Simulation

CROWD = [{"path": [[4.2 + i / 4, 2], [4.4, 5]], "speed": 0.4 + i / 10} for i in range(4)]
BYSTANDER = {"path": [[4.9, 3.7], [4.9, 5]], "pause": [900, 900]}
"""Stands 0.35 rad to the robot's left."""


class Unanswered(Executor):
    def __init__(self):
        self.asked = []

    def submit(self, work, /, *args):
        self.asked += args
        return Future()


def start(learned=None, jobs=None, seed=0, **keys):
    keys = {"tasks": ["look"], "start": [3, 3, 0], "obstacles": [], "objects": {}} | keys
    sim = Simulation(bench.room(np.random.default_rng(0), 0, keys), bench.SETTINGS, seed)
    gaze = Gaze(sim.site.briefing(), np.random.default_rng(0), jobs or Unanswered())
    sim.agent.curiosity.faculties = {"gaze": gaze}
    if learned:
        gaze.recall(learned)
    return sim, gaze


def run(sim, seconds, joy=None):
    return [sim.step(joy) for _ in range(round(20 * seconds))]


@pytest.fixture(scope="module")
def trained():
    furniture = [{"at": [5.2, 2.2], "radius": 0.25}, {"at": [5.2, 3.9], "radius": 0.25}]
    sim, gaze = start(jobs=InlineJobs(), walkers=CROWD[:2], obstacles=furniture)
    run(sim, 22, joy=(0, 0))
    return gaze


def test_watching_people_teaches_the_map_to_find_others_in_other_rooms(trained):
    frames = list(bench.stills(100, rooms=4))
    untrained = start()[1].value_map
    assert bench.auc(bench.values_of(trained.value_map, frames), frames) > 0.9
    assert bench.auc(bench.values_of(untrained, frames), frames) < 0.9


def test_the_trained_predictor_does_better_than_expecting_no_change(trained):
    sim, gaze = start(walkers=CROWD[2:], seed=1)
    run(sim, 6)
    given, change = predictor.riddle(gaze.predictor.clips.items)
    foreseen = [networks.run(predictor.LAYERS, trained.predictor.weights, x) for x in given]
    assert np.mean((change - foreseen) ** 2) < 0.95 * np.mean(change**2)


def test_it_turns_to_a_person_without_dithering_and_then_tires_of_them(trained):
    sim, _ = start(trained.learned(), walkers=[BYSTANDER])
    frames = run(sim, 12)
    assert abs(frames[60].pose.bearing_to(BYSTANDER["path"][0])) < 0.15
    assert frames[20].winners == {"turn": "look"}
    turns = [math.copysign(1, f.command.turn) for f in frames if f.command.turn]
    assert all(a == b for a, b in pairwise(turns))
    assert frames[-1].signals["gaze.interest"] == 0
    assert sim.physics.distance == 0


def test_it_steers_while_another_behaviour_drives(trained, write):
    creep = "{behaviour: creeping.Creep, claims: [forward]}"
    schemas = write("own.yaml", f"schemas: {{creep: {creep}, greet: {{steps: [creep, look]}}}}")
    write(
        "creeping.py",
        """
        import heed
        from py_trees.common import Status

        class Creep(heed.Behaviour):
            def update(self):
                self.propose(forward=0.1)
                return Status.RUNNING
        """,
    )
    sim, _ = start(trained.learned(), walkers=[BYSTANDER], schemas=schemas, tasks=["greet"])
    frames = run(sim, 3)
    assert frames[-1].winners == {"forward": "creep", "turn": "look"}
    assert any(frame.command.forward > 0 and frame.command.turn > 0 for frame in frames)


def test_an_errand_that_looks_about_still_ends(trained, write):
    schemas = write("own.yaml", "schemas: {visit: {steps: [goto(door), look, watch]}}")
    keys = {"schemas": schemas, "tasks": ["visit"], "places": {"door": [4, 2.6]}, "time_limit": 30}
    sim, _ = start(trained.learned(), walkers=[BYSTANDER], **keys)
    assert any(frame.winners.get("turn") == "look" for frame in run(sim, 2)[5:])
    assert sim.run().success


def test_untrained_it_turns_for_nothing():
    sim, _ = start(walkers=CROWD)
    assert not any(frame.command.turn for frame in run(sim, 5))


@pytest.mark.parametrize("joy", [(0, 0.05), (0.03, 0)])
def test_the_robots_own_motion_is_no_news(joy):
    sim, gaze = start(walkers=CROWD)
    run(sim, 5, joy)
    assert not len(gaze.predictor.clips.items)


def test_a_flickering_screen_is_no_news():
    sim, gaze = start(screens=[{"at": [4.5, 3], "radius": 0.3}])
    run(sim, 10)
    assert len(gaze.memory.quiet.items)
    assert not len(gaze.memory.eventful.items)
    assert gaze.left_to_learn < 1


def test_no_picture_is_taken_for_other_tasks():
    sim, _ = start(tasks=["wait"])
    assert all(frame.readings.image is None for frame in run(sim, 1))


def test_it_goes_on_while_a_study_is_out_and_sends_no_second():
    sim, _ = start(jobs=(jobs := Unanswered()), walkers=CROWD)
    run(sim, 25)
    assert len(jobs.asked) == 1


def test_without_torch_it_looks_by_what_was_saved_and_asks_for_no_pause(trained, monkeypatch):
    monkeypatch.setattr(faculty, "find_spec", lambda _: None)
    sim, gaze = start(trained.learned(), walkers=[BYSTANDER])
    assert run(sim, 4)[-1].pose.yaw > 0.2
    assert gaze.left_to_learn == 0
    assert not len(gaze.predictor.clips.items)


def test_only_weights_are_saved_and_spoilt_ones_are_refused(trained):
    learned, fresh = trained.learned(), start()[1]
    assert {k: v.shape for k, v in learned.items()} == {
        k: v.shape for k, v in fresh.learned().items()
    }
    for spoilt in ({}, learned | {"map0": np.zeros(3)}, learned | {"promise": np.array(np.nan)}):
        with pytest.raises(ValueError, match="expected"):
            fresh.recall(spoilt)

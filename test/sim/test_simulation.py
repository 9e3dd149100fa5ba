import json
import math
from dataclasses import replace

import pytest

from heed.errors import InputError
from heed.sim.simulation import Simulation

ERRAND = {"objects": {"red": {"at": [2.5, 1.3]}}, "tasks": ["fetch(red)"], "time_limit": 90}


def frames(simulation, **options):
    while not simulation.done:
        yield simulation.step(**options)


def test_the_robot_fetches_what_it_sees(scenario):
    simulation = Simulation.load(scenario(**ERRAND))
    assert ("red",) in {frame.holding for frame in frames(simulation)}
    assert simulation.result().success
    assert math.dist(simulation.physics.objects["red"], (1, 1)) <= 0.25


def test_a_seed_fixes_a_run_exactly(scenario):
    def trace(seed):
        path = scenario(**ERRAND | {"time_limit": 5})
        return [frame.to_json() for frame in frames(Simulation.load(path, seed))]

    assert trace(1) == trace(1) != trace(2)


def test_a_frame_keeps_its_values_as_the_run_goes_on(scenario):
    run = [(f, f.to_json()) for f in frames(Simulation.load(scenario(**ERRAND)))]
    assert all(frame.to_json() == line for frame, line in run)


def test_the_time_limit_ends_a_run_and_is_given_as_the_reason(scenario):
    result = Simulation.load(scenario(tasks=["wait", "say(hello)"], time_limit=2)).run()
    assert (result.success, result.time) == (False, 2)
    assert [task[1:] for task in result.tasks] == [
        ("running", "the time limit of 2 s was reached"),
        ("done", ""),
    ]


def test_a_contact_spoils_success_although_the_tasks_are_done(scenario):
    simulation = Simulation.load(scenario(tasks=["say(hello)"]))
    simulation.physics.advance(simulation.step().command._replace(forward=-1), 10)
    result = simulation.run()
    assert (result.tasks[0].status, result.collisions, result.success) == ("done", 1, False)


def test_the_joypad_drives_the_robot_but_not_into_a_wall(scenario):
    simulation = Simulation.load(scenario(start=[3, 1, 0], tasks=["wait"], time_limit=10))
    *_, last = frames(simulation, joy=(5.0, 0.0))
    assert 3.5 < last.pose.x < 3.78
    assert (last.proposed, last.collisions) == ((0, 0), 0)
    assert last.guard


def test_a_joypad_that_gives_nan_moves_nothing(scenario):
    simulation = Simulation.load(scenario(tasks=["wait"], time_limit=1))
    assert {frame.command for frame in frames(simulation, joy=(math.nan, math.inf))} == {(0, 0)}


def test_an_event_feeds_a_signal(scenario, write):
    write("own.yaml", "{signals: [go], schemas: {hold: {sequence: [{task: wait, until: go}]}}}")
    path = scenario(schemas=["own.yaml"], tasks=["hold"], events=[{"at": 3, "set": {"go": 1}}])
    result = Simulation.load(path).run()
    assert (result.success, result.time) == (True, pytest.approx(3, abs=0.2))


def test_a_trace_has_null_for_numbers_that_json_lacks(scenario):
    frame = Simulation.load(scenario(tasks=["wait"])).step()
    line = replace(frame, signals={"far": math.inf, "odd": math.nan}).to_json()
    assert json.loads(line)["signals"] == {"far": None, "odd": None}


def test_a_scenario_with_no_tasks_is_refused(scenario):
    with pytest.raises(InputError, match="tasks"):
        Simulation.load(scenario())

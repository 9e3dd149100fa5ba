import math

import pytest
import yaml

from heed import Simulation
from heed.shipped import CONFIG

DOCK, NEAR, FAR = [1.0, 1.0], [1.6, 2.2], [3.2, 2.8]
SITE = {
    "map": str(CONFIG / "maps" / "flat.yaml"),
    "robot": "burger",
    "dock": DOCK,
    "places": {"near": NEAR, "far": FAR},
    "schemas": ["tasks.yaml"],
}
TASKS = """
schemas:
  rounds: {repeat: true, sequence: [goto(far), goto(near)]}
  linger: {sequence: [{task: wait, for: 60}, goto(far)]}
  glide(place): {behaviour: heed.behaviours.wait.Wait, claims: [forward]}
  cruise: {behaviour: heed.behaviours.wait.Wait, claims: [forward]}
  mixed: {sequence: [goto(far), cruise]}
"""


@pytest.fixture
def signals(write):
    def signals(*tasks, charge=0.5, start=NEAR):
        write("tasks.yaml", TASKS)
        site = SITE | {"tasks": list(tasks), "battery": {"charge": charge}, "start": [*start, 0]}
        sim = Simulation.load(write("site.yaml", yaml.safe_dump(site)), seed=1)
        return [sim.step() for _ in range(25)][-1].signals

    return signals


def test_from_a_stop_near_the_dock_the_next_chance_is_a_round_later(signals):
    there_and_back = 2 * math.dist(NEAR, FAR) + math.dist(NEAR, DOCK)
    assert signals("rounds")["charger.later"] == pytest.approx(there_and_back, rel=0.15)


def test_the_last_errand_has_to_leave_enough_for_the_way_to_the_dock(signals):
    way = math.dist(NEAR, FAR) + math.dist(FAR, DOCK)
    assert signals("goto(far)")["charger.later"] == pytest.approx(way, rel=0.15)


@pytest.mark.parametrize("tasks", [["linger"], ["rounds", "goto(far)"]])
def test_the_robot_does_not_turn_off_early_while_it_waits_or_its_order_is_open(signals, tasks):
    assert signals(*tasks)["charger.later"] == 0


@pytest.mark.parametrize(
    ("task", "metres"),
    [("glide(far)", 2 * math.dist(DOCK, FAR)), ("mixed", math.inf), ("rounds", math.inf)],
)
def test_the_work_ahead_goes_by_what_a_behaviour_names_and_is_else_unknown(signals, task, metres):
    seen = signals(task, charge=0.02, start=DOCK)
    assert seen["work.ahead"] == pytest.approx(metres, rel=0.15)

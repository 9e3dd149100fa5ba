from itertools import groupby

import pytest
import yaml

from heed import Simulation
from heed.shipped import CONFIG

SITE = {
    "map": str(CONFIG / "maps" / "flat.yaml"),
    "robot": "burger",
    "start": [1.0, 1.0, 0.0],
    "places": {"near": [1.6, 2.2], "far": [3.2, 2.8]},
    "schemas": ["tasks.yaml"],
    "tasks": ["rounds"],
}
TASKS = """
signals: [heat]
needs: {safety: {cool: {signal: heat, met: 40, unmet: 80}}}
schemas:
  rounds: {repeat: true, sequence: [goto(far), goto(home)]}
  timed: {steps: [{task: "patrol(near, far, near, far)", timeout: 60}]}
  dwell: {sequence: [goto(near), {task: wait, for: 5}, goto(home), goto(near)]}
  hurried: {steps: [{task: rounds, timeout: 40}]}
standing: [{task: say(hot), when: need.cool > 0.5, cooldown: 100}]
"""
DOCK = [1.0, 1.0]


@pytest.fixture
def simulation(write):
    def simulation(battery, settings=None, teach=False, **keys):
        write("tasks.yaml", TASKS)
        battery = {"runtime": 400, "charge_time": 40} | battery
        site = write("site.yaml", yaml.safe_dump(SITE | {"battery": battery} | keys))
        return Simulation.load(site, seed=1, teach=teach, settings=settings)

    return simulation


def run(sim):
    frames = []
    while not sim.done:
        frames.append(sim.step())
    return frames


def stops(frames):
    """Return the charge at the start and at the end of each stay at the dock."""
    stays = groupby(frames, lambda frame: frame.winners.get("forward") == "wait")
    return [(s[0].battery, s[-1].battery) for waits, stay in stays if waits and (s := list(stay))]


@pytest.mark.parametrize(
    ("battery", "faults"),
    [({}, []), ({"noise": 0.03, "sag": 0.08}, []), ({}, [{"kind": "battery_silent", "at": 50}])],
    ids=["clean", "noisy", "missing"],
)
def test_the_robot_charges_once_late_and_resumes_although_its_rounds_pass_the_dock(
    simulation, battery, faults
):
    frames = run(simulation({"charge": 0.4} | battery, dock=DOCK, faults=faults, time_limit=220))
    ((arrived, left),) = stops(frames)
    assert 0.04 < arrived < 0.25
    assert left > 0.9
    assert faults or frames[-1].winners["forward"] in ("drive(far)", "drive(home)")


def test_without_needs_the_same_battery_runs_flat(simulation):
    sim = simulation({"charge": 0.1}, {"needs": "off"}, dock=[1.6, 2.2], time_limit=70)
    assert run(sim)[-1].battery == 0


def test_it_charges_only_as_much_as_the_work_ahead_needs(simulation):
    sim = simulation({"charge": 0.16}, dock=DOCK, tasks=["patrol(near, far, near, far, near)"])
    ((_, left),) = stops(run(sim))
    assert 0.25 < left < 0.7
    assert sim.result().success


def test_a_timeout_stands_still_while_the_robot_charges_and_then_runs_on(simulation):
    battery = {"charge": 0.16, "charge_time": 300}
    sim = simulation(battery, dock=DOCK, tasks=["timed"])
    assert stops(run(sim))
    assert sim.result().success
    assert sim.result().time > 70

    sim = simulation({"charge": 0.12}, dock=DOCK, tasks=["hurried"], time_limit=120)
    assert stops(run(sim))
    assert "timed out after 40 s" in sim.agent.pilot.report()[0].reason
    assert sim.result().time > 70


def test_a_place_beyond_a_full_batterys_round_trip_is_given_up(simulation):
    site = {"dock": DOCK, "places": {"far": [7.3, 1.6]}, "tasks": ["goto(far)"]}
    sim = simulation({"runtime": 45, "charge_time": 8}, time_limit=120, **site)
    assert len(stops(run(sim))) == 2
    assert "a full battery does not last there and back" in sim.result().tasks[0].reason


def test_a_first_reading_that_comes_late_and_low_is_no_charge_used(simulation):
    faults = [{"kind": "battery_silent", "until": 3}]
    sim = simulation({"charge": 0.2, "runtime": 9000}, faults=faults, tasks=["goto(near)"])
    run(sim)
    assert sim.result().tasks[0].status == "done"


def test_a_robot_that_is_kept_from_its_dock_asks_for_help(simulation):
    crate = {"at": [2.2, 1.0], "radius": 0.4}
    sim = simulation({"charge": 0.12}, dock=crate["at"], obstacles=[crate], time_limit=75)
    run(sim)
    assert [text for _, text in sim.physics.said] == ["I cannot charge at my dock. Please help me."]


@pytest.mark.parametrize("dock", [[3.2, 2.8], None])
def test_a_task_that_shares_a_step_with_recharge_does_not_commit_the_robot_to_it(simulation, dock):
    sim = simulation({"charge": 0.5, "runtime": 9000}, dock=dock, tasks=["dwell"], time_limit=45)
    frames = run(sim)
    assert any(frame.signals["charger.claim"] for frame in frames)
    assert not any(frame.signals["energy.committed"] for frame in frames)
    assert sim.result().success


def test_a_robot_that_waits_at_home_until_it_is_low_asks_for_help(simulation):
    sim = simulation({"charge": 0.04}, tasks=["wait"], time_limit=10)
    run(sim)
    assert [text for _, text in sim.physics.said] == ["My battery is low. Please charge me."]


def test_with_no_dock_it_goes_home_and_asks_once(simulation):
    sim = simulation({"charge": 0.2}, time_limit=70)
    assert run(sim)[-1].pose.distance_to(DOCK) < 0.25
    assert [text for _, text in sim.physics.said] == ["My battery is low. Please charge me."]


def test_a_robot_that_was_never_sent_anywhere_stands_still_however_low(simulation):
    sim = simulation({"charge": 0.03}, dock=[3.2, 2.8], tasks=["stand_by"], time_limit=10)
    assert run(sim)[-1].signals["need.energy"] > 0.5
    assert sim.result().distance == 0


def test_a_need_of_the_users_own_starts_its_standing_task(simulation):
    sim = simulation({}, events=[{"at": 2, "set": {"heat": 90}}], time_limit=5)
    run(sim)
    assert [(round(time), text) for time, text in sim.physics.said] == [(3, "hot")]


def test_charging_earlier_can_be_taught_with_the_stick(simulation, tmp_path):
    site = {"dock": DOCK, "places": {"near": [1.6, 2.2], "far": [3.2, 2.8], "home": [1.6, 2.2]}}
    lesson = simulation({"charge": 0.42}, teach=True, **site)
    frame = lesson.step()
    while frame.time < 10:
        frame = lesson.step()
    while frame.time < 14:
        bearing = frame.pose.bearing_to(DOCK)
        frame = lesson.step(joy=(0.2 * (abs(bearing) < 0.5), max(min(3 * bearing, 2.5), -2.5)))
    lesson.save_weights(tmp_path / "taught.yaml")

    simulation({"charge": 0.6}, time_limit=130, **site)
    taught = Simulation.load(tmp_path / "site.yaml", seed=2, weights=tmp_path / "taught.yaml")
    assert 0.3 < stops(run(taught))[0][0] < 0.58


def test_it_turns_off_at_the_stop_that_is_nearest_the_dock(simulation):
    places = SITE["places"] | {"home": SITE["places"]["near"]}
    frames = run(simulation({"charge": 0.25}, dock=DOCK, places=places, time_limit=70))
    left = next(frame for frame in frames if frame.winners.get("forward") == "drive(dock)")
    assert left.time > 20
    assert left.pose.distance_to(places["home"]) < 0.4

import math

import pytest

from floors import floor, simulate
from heed.executive.effects import Request
from heed.geometry import Velocity
from heed.sim.gripper import SPAN
from heed.team.bulletin import Bulletin
from heed.team.joint.pledge import Call, Pledge

HOME = [1.0, 1.5]
CRATE = {"crate": {"at": [2.6, 1.5], "known": True, "carriers": 2}}
STARTS = {"ada": [2.1, 1.5, 0], "bob": [3.2, 2.5, -2], "cy": [4.5, 0.6, 3]}


@pytest.fixture
def team(tmp_path):
    def team(settings=None, *, size=2, own=None, **keys):
        robots = {n: {"start": STARTS[n], **(own or {}).get(n, {})} for n in list(STARTS)[:size]}
        keys = {"objects": CRATE, "tasks": ["carry(crate)"], "time_limit": 90} | keys
        return simulate(
            tmp_path,
            floor(5, 3),
            STARTS["ada"],
            None,
            robot="burger",
            places={"home": HOME, "door": [2.3, 1.5], "far": [4.5, 2.5]},
            settings={"executive.rate": 10, "curiosity": "off"} | (settings or {}),
            **({"robots": robots} if size > 1 else {}),
            **keys,
        )

    return team


def joint(sim, name):
    return sim.agents[name].pilot.team.joint


def run_until(sim, condition):
    while not condition():
        assert not sim.done, sim.result()
        sim.step()


def is_home(sim, name="crate"):
    return math.dist(sim.physics.objects[name], HOME) < 0.3


def test_two_leaders_who_want_each_other_carry_both_loads_over_a_lossy_radio(team):
    chest = {"chest": {"at": [2.2, 2.4], "known": True, "carriers": 2}}
    sim = team(objects=CRATE | chest, tasks=["carry(crate)", "carry(chest)"], radio={"loss": 0.3})
    while not sim.done:
        sim.step()
        ada, bob = sim.frames.values()
        if ada.holding or bob.holding:
            assert ada.pose.distance_to(bob.pose.position) < SPAN
    assert sim.result().success
    assert is_home(sim)
    assert is_home(sim, "chest")
    assert joint(sim, "ada").acquaintance.promises("bob", sim.physics.time).reliability > 0.7


def test_when_the_partner_is_killed_the_load_is_set_down_and_another_is_asked(team):
    sim = team(size=3, own={"bob": {"faults": [{"kind": "killed", "at": 3.0}]}})
    run_until(sim, lambda: sim.physics.holding)
    run_until(sim, lambda: not sim.physics.holding)
    assert not is_home(sim)
    run_until(sim, lambda: joint(sim, "cy").leader)
    assert sim.physics.time < 15
    assert joint(sim, "ada").acquaintance.promises("bob", sim.physics.time).broken > 0.9
    assert sim.run().success


def test_an_absent_minded_robot_is_given_up_and_feels_guilty(team):
    sim = team(own={"bob": {"start": STARTS["cy"], "faults": [{"kind": "absent_minded"}]}})
    run_until(sim, lambda: joint(sim, "ada").failures["crate"])
    assert 25 < sim.physics.time < 35
    assert sim.agents["bob"].emotion.mood.name == "guilty"
    run_until(sim, lambda: joint(sim, "bob").let_down)


@pytest.mark.parametrize("guilt", [True, False])
def test_guilt_takes_a_robot_from_weightier_work_to_its_promise(team, guilt):
    sim = team({"emotion.guilt": guilt}, tasks=["meet(door)"])
    sim.agents["bob"].pilot.executive.start("wait", 2.0)
    while not sim.done and sim.physics.time < 8:
        sim.step()
    assert sim.result().success == guilt


def test_a_robot_that_needs_to_charge_takes_its_promise_back_whatever_it_feels(team):
    sim = team(tasks=["meet(door)"], own={"bob": {"start": STARTS["cy"]}})
    run_until(sim, lambda: joint(sim, "ada").bond)
    began = sim.physics.time
    while joint(sim, "ada").bond:
        sim.agents["bob"]._inner |= {"need.energy": 0.5, "emotion.guilt": 1.0}
        sim.step()
    assert sim.physics.time - began < 1
    assert not joint(sim, "bob").able
    assert not joint(sim, "ada").may_call


@pytest.mark.parametrize(("trust", "asked"), [(True, "cy"), (False, "bob")])
def test_trust_passes_over_a_nearer_teammate_that_is_low_on_charge(team, trust, asked):
    sim = team({"team.trust": trust}, size=3, own={"bob": {"battery": {"charge": 0.2}}})
    run_until(sim, lambda: joint(sim, "ada").call)
    assert joint(sim, "ada").call.partner == asked


@pytest.mark.parametrize(
    ("task", "reason"), [("fetch(crate)", "Use carry(object)"), ("carry(crate)", "has no team")]
)
def test_a_lone_robot_fails_at_a_load_for_two_without_moving(team, task, reason):
    result = team(size=1, tasks=[task]).run()
    assert reason in result.tasks[0].reason
    assert result.distance == 0


def test_the_simulated_load_is_lifted_and_moved_only_with_a_second_robot_near(team):
    ada, bob = (p.physics for p in team(own={"bob": {"start": [4.0, 1.5, 0]}}).robots.values())

    def pick():
        ada.serve([Request(1, "pick", {"object": "crate"})], [])
        ada.advance(Velocity(), 2.0)
        return ada.outcomes()[0]

    ada.advance(Velocity(0.1, 0.0), 0.5)
    assert pick().reason == "it takes two robots to lift crate"
    bob.advance(Velocity(-0.2, 0.0), 3.0)
    assert pick().succeeded
    ada.advance(Velocity(-0.2, 0.0), 5.0)
    assert ada.pose.distance_to(bob.pose.position) == pytest.approx(SPAN, abs=0.05)


@pytest.mark.parametrize("spot", [(1e300, 0.0), (-500.0, 2e6)])
def test_a_call_to_a_spot_far_off_the_map_is_not_followed(team, spot):
    sim = team(tasks=[{"task": "wait", "at": 60}], radio={"loss": 1})
    sim.step()
    bob, pledge = sim.agents["bob"].pilot.team, Pledge(call=Call("crate", spot, "bob"))
    bob.hear(0.0, [Bulletin(name="ada", site=bob.roster.site, count=1, pledge=pledge)])
    for _ in range(10):
        sim.step()
    assert bob.joint.leader is None
    assert sim.result().distance == 0

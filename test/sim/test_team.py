import json
import math

import numpy as np
import pytest
from typer.testing import CliRunner

from heed import Simulation
from heed.cli.main import app
from heed.errors import InputError
from heed.executive.effects import Request
from heed.geometry import Velocity
from heed.scenario import MOST_ROBOTS, Radio
from heed.settings.sim import SimSettings
from heed.sim.physics import Physics
from heed.sim.radio import Ether
from heed.site import Site
from heed.team.bulletin import Bulletin

AHEAD, STILL = Velocity(0.2, 0.0), Velocity()
BARE = {"needs": "off", "emotion": "off", "curiosity": "off"}


def pair(ada=None, bo=None):
    """Two robots that face each other, 1 m apart."""
    return {
        "ada": {"start": [1, 1, 0], **(ada or {})},
        "bo": {"start": [2, 1, math.pi], **(bo or {})},
    }


def killed(at, **until):
    return {"faults": [{"kind": "killed", "at": at, **until}]}


@pytest.fixture
def bodies(scenario):
    def bodies(**keys):
        site = Site.load(scenario(**{"robots": pair()} | keys))
        return Physics.team(site, SimSettings(), 0).values()

    return bodies


@pytest.fixture
def team(scenario):
    def team(settings=None, **keys):
        keys = {"robots": pair(), "robot": "burger", "tasks": ["wait"]} | keys
        return Simulation.load(scenario(**keys), settings=BARE | (settings or {}))

    return team


def test_a_member_takes_what_it_leaves_out_from_the_top_level(scenario):
    robots = pair({"robot": "burger", "battery": {"charge": 0.5}, "capacity": 2})
    site = Site.load(scenario(robots=robots, battery={"runtime": 100}))
    ada, bo = site.members()
    assert (ada.scenario.battery.charge, ada.scenario.battery.runtime) == (0.5, 100)
    assert (ada.briefing().capacity, bo.briefing().capacity) == (2, 1)
    assert ada.robot.radius < bo.robot.radius
    assert (bo.briefing().name, bo.briefing().team) == ("bo", ("ada", "bo"))
    assert bo.briefing().places["home"].position == (2, 1)


def test_a_written_home_is_shared(scenario):
    site = Site.load(scenario(robots=pair(), places={"home": [3, 3]}))
    assert {member.briefing().places["home"].position for member in site.members()} == {(3, 3)}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"robots": pair(bo={"start": [1.1, 1]})}, "puts bo inside ada"),
        ({"robots": pair(bo={"start": [4, 1]})}, "puts bo, of radius"),
        ({"robots": {"tb-1": {}}}, "also its ROS namespace"),
        ({"robots": {"1st": {}}}, "also its ROS namespace"),
        ({"robots": {"ada": {}, "Ada": {}}}, "differ only in case"),
        ({"robots": {}}, "'robots:' is empty"),
        ({"robots": None}, "'robots:' is empty"),
        ({"robots": {f"r{i}": {} for i in range(MOST_ROBOTS + 1)}}, f"at most {MOST_ROBOTS}"),
        ({"robots": pair({"robot": "burgr"})}, "Did you mean 'burger'"),
        ({"robots": pair(), "radio": {"partitions": [{"robots": ["adda"]}]}}, "Did you mean 'ada'"),
    ],
)
def test_a_bad_team_is_refused_with_its_line(scenario, keys, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        Site.load(scenario(**keys)).check_start()
    assert refusal.value.origin.line > 1


def test_robots_see_each_other_in_the_lidar_and_the_camera(bodies, physics):
    (ada, _), alone = bodies(), physics()
    assert ada.sense(image=False).scan.ranges[0] < 1 < alone.sense(image=False).scan.ranges[0]
    picture, empty = ada.camera.render(ada.pose), alone.camera.render(alone.pose)
    ada.arena.bodies[1].pose = ada.pose._replace(x=0.3)
    changed = (picture != ada.camera.render(ada.pose)).any(axis=(0, 2)).nonzero()[0]
    assert changed.mean() == pytest.approx(empty.shape[1] / 2, abs=15)


def test_a_contact_between_robots_counts_once_until_they_part(bodies):
    ada, bo = bodies()
    Physics.advance_all({ada: AHEAD, bo: AHEAD}, 4)
    assert ada.collisions + bo.collisions == 1
    assert ada.pose.distance_to(bo.pose.position) == pytest.approx(
        2 * ada.arena.bodies[0].radius, abs=1e-3
    )
    Physics.advance_all({ada: Velocity(-0.1, 0.0), bo: STILL}, 1)
    ada.sense(image=False), bo.sense(image=False)
    Physics.advance_all({ada: AHEAD, bo: STILL}, 2)
    assert ada.collisions + bo.collisions == 2
    assert ada.sense(image=False).hazards == bo.sense(image=False).hazards == {"bump"}


def test_a_walker_waits_for_any_robot_and_keeps_its_pace(bodies):
    ada, bo = bodies(walkers=[{"path": [[2, 3], [2, 0.3]], "speed": 0.5}])
    Physics.advance_all({ada: STILL, bo: STILL}, 1)
    assert ada.walkers[0] == pytest.approx((2, 2.5))
    Physics.advance_all({ada: STILL, bo: STILL}, 6)
    assert 1.4 < ada.walkers[0][1] < 2


def test_only_one_robot_gets_an_object(bodies):
    ada, bo = bodies(objects={"red": {"at": [1.5, 1]}})
    for robot in (ada, bo):
        robot.serve([Request(1, "pick", {"object": "red"})], [])
    Physics.advance_all({ada: STILL, bo: STILL}, 1.5)
    assert (ada.holding, bo.holding) == (("red",), ())
    assert not bo.outcomes()[0].succeeded


def test_a_dock_charges_one_robot_at_a_time(bodies):
    robots = {"ada": {"start": [0.85, 1, math.pi]}, "bo": {"start": [1.15, 1, 0]}}
    ada, bo = bodies(robots=robots, robot="burger", dock=[1, 1], battery={"charge": 0.5})
    Physics.advance_all({ada: STILL, bo: STILL}, 1)
    assert ada.battery > 0.5 > bo.battery
    Physics.advance_all({ada: AHEAD, bo: STILL}, 1)
    assert bo.battery > 0.5


def test_a_robots_noise_is_its_own_whoever_else_is_there(bodies):
    def drift(robots):
        team = {robot.name: robot for robot in bodies(robots=robots)}
        Physics.advance_all(dict.fromkeys(team.values(), AHEAD), 0.5)
        return {name: robot.sense(image=False).odometry.pose for name, robot in team.items()}

    both = drift(pair())
    assert both["ada"] != both["bo"] == drift({"bo": pair()["bo"]})["bo"]


def test_the_radio_loses_its_share_and_delays_the_rest():
    ether = Ether(Radio(loss=0.3, delay=0.5), ["ada", "bo", "cy"], np.random.default_rng(0))
    for count in range(1000):
        ether.send(0.0, "ada", Bulletin(name="ada", count=count))
    assert not ether.deliver(0.45)
    heard = ether.deliver(0.5)
    assert "ada" not in heard
    assert len(heard["bo"]) == pytest.approx(700, abs=50)
    assert heard["bo"] != heard["cy"]


def test_a_partition_splits_the_team_until_it_heals():
    names = ["ada", "bo", "cy"]
    radio = Radio(partitions=[{"at": 1, "until": 2, "robots": ["ada", "bo"]}])
    ether = Ether(radio, names, np.random.default_rng(0))

    def senders(now):
        for name in names:
            ether.send(now, name, Bulletin(name=name))
        heard = ether.deliver(now)
        return [[each.name for each in heard.get(name, ())] for name in names]

    assert senders(0) == [["bo", "cy"], ["ada", "cy"], ["ada", "bo"]]
    assert senders(1) == [["bo"], ["ada"], []]
    assert senders(2) == senders(3) == [["bo", "cy"], ["ada", "cy"], ["ada", "bo"]]


@pytest.mark.parametrize(
    ("settings", "bo", "hears"),
    [
        ({}, {}, True),
        ({"team": "off"}, {}, False),
        ({}, {"faults": [{"kind": "radio_silent"}]}, False),
    ],
)
def test_robots_hear_each_other_unless_something_is_off(team, settings, bo, hears):
    sim = team(settings, robots=pair(bo=bo))
    for _ in range(3):
        sim.step()
    assert [bool(agent.pilot.team.roster.heard) for agent in sim.agents.values()] == [hears] * 2


def test_the_joypad_steers_the_named_robot_alone(team):
    sim = team()
    for _ in range(10):
        frame = sim.step(joy=(0.0, 1.0), robot="bo")
    assert frame is sim.frames["ada"]
    assert frame.command == STILL
    assert sim.frames["bo"].command.turn > 0
    with pytest.raises(InputError, match="unknown robot 'boo'"):
        sim.step(robot="boo")


def test_a_killed_robot_stops_and_later_starts_afresh(team):
    sim = team(robots=pair(killed(0.5, until=1.5)))
    first, frames = sim.agent, [sim.step(joy=(0.1, 0.0)) for _ in range(40)]
    assert frames[9].command.forward > 0
    assert frames[20].pose == frames[29].pose
    assert not any(frame.told or frame.winners for frame in frames[10:30])
    assert sim.agent is not first
    assert frames[30].told.life != frames[0].told.life


def test_a_run_ends_when_every_robot_is_killed(team):
    result = team(robots=pair(killed(0), killed(0.2))).run()
    assert result.time < 0.5
    assert result.tasks[0][1:3] == ("failed", "every robot was killed")


def test_a_fetch_fails_when_a_killed_robot_holds_its_object(team):
    sim = team(robots=pair(killed(0.2)), objects={"red": {"at": [1, 1.4]}}, tasks=["fetch(red)"])
    sim.physics.gripper.serve([Request(0, "pick", {"object": "red"})])
    sim.physics.gripper.hurry()
    (task,) = sim.run().tasks
    assert (task.status, task.reason) == ("failed", "ada was killed while it carried red")
    assert sim.physics.time < 0.5


@pytest.mark.parametrize(("teamwork", "greetings"), [("on", 1), ("off", 2)])
def test_the_result_says_who_did_a_task_and_the_truth_how_often(team, teamwork, greetings):
    robots = {"ada": {"start": [0.5, 3.5]}, "bo": {"start": [2, 1]}}
    objects = {"red": {"at": [2.5, 1], "known": True}}
    sim = team(
        {"team": teamwork}, robots=robots, objects=objects, tasks=["fetch(red)", "say(hello)"]
    )
    result = sim.run()
    assert result.success
    assert result.tasks[0].robot == "bo"
    assert sim.carried_out() == (1, greetings)
    assert result.distance == sum(share.distance for share in result.robots.values())


def test_the_command_line_traces_every_robot(scenario, tmp_path):
    path = scenario(robots=pair(), robot="burger", tasks=["wait"], time_limit=0.1)
    trace = tmp_path / "trace.jsonl"
    ran = CliRunner().invoke(app, ["sim", str(path), "--json", "--trace", str(trace)])
    assert list(json.loads(ran.stdout)["robots"]) == ["ada", "bo"]
    lines = [json.loads(line) for line in trace.read_text().splitlines()]
    assert [line["robot"] for line in lines] == ["ada", "bo"] * 2


def test_what_is_for_a_lone_robot_is_refused_for_a_team(team, tmp_path):
    sim = team()
    path = sim.site.document.path
    for attempt in (
        lambda: Simulation.load(path, teach=True),
        lambda: Simulation.load(path, fears=tmp_path / "fears.yaml"),
        lambda: sim.save_curiosity(tmp_path / "learned.npz"),
    ):
        with pytest.raises(InputError, match="is for a lone robot"):
            attempt()


def test_every_robot_drives_with_the_given_weights(team, tmp_path):
    sim = team()
    sim.save_weights(tmp_path / "taught.yaml")
    sim = Simulation.load(sim.site.document.path, weights=tmp_path / "taught.yaml")
    assert all(agent.pilot.executive.weights is sim.course.weights for agent in sim.agents.values())

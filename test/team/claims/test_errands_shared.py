"""Teams in the simulator, on an open floor, judged by its truth."""

import pytest

from heed.sim.simulation import Simulation

QUICK = {"team.silence": 2, "executive.rate": 10}
FLOOR = """
    image: floor.pgm
    resolution: 0.1
    origin: [-1.5, -1.5, 0]
    negate: 0
    occupied_thresh: 0.65
    free_thresh: 0.25
"""
PAIR = "robot: burger\nrobots: {ada: {start: [0, 0]}, bo: {start: [0, 2]}}\n"
BOX = "objects: {box: {at: [1.2, 0], known: true}}\ntasks: [fetch(box)]\n"


@pytest.fixture
def team(write):
    write("floor.pgm", "P2 60 120 255\n" + "254 " * 7200)
    write("floor.yaml", FLOOR)

    def team(text, lost=20):
        path = write("team.yaml", f"map: floor.yaml\ntime_limit: 90\n{text}")
        return Simulation.load(path, settings=QUICK | {"team.lost": lost})

    return team


def killed(at):
    return PAIR.replace("[0, 0]", f"[0, 0], faults: [{{kind: killed, at: {at}}}]")


def test_the_nearer_robot_fetches_and_the_other_stays_put(team):
    result = team(PAIR + BOX).run()
    assert result.success
    assert result.robots["bo"].distance == 0


def test_a_killed_robots_claim_lapses(team):
    sim = team(killed(1.5) + BOX)
    assert [(task.status, task.robot) for task in sim.run().tasks] == [("done", "bo")]


def test_what_a_killed_robot_carries_fails_with_that_reason(team):
    sim = team(killed(7.5) + BOX)
    bo = sim.agents["bo"].pilot
    while not bo.jobs_done and sim.physics.time < 30:
        sim.step()
    assert bo.report()[0][1:] == ("failed", "ada fell silent while it carried box")


def test_an_object_that_an_unheard_teammate_took_is_neither_failed_nor_fetched_again(team):
    radio = "radio: {partitions: [{robots: [bo], at: 1.5, until: 26}]}\n"
    sim = team(PAIR + BOX + radio, lost=60)
    bo, statuses = sim.agents["bo"].pilot, set()
    while sim.physics.time < 27:
        sim.step()
        statuses.add(bo.report()[0].status)
    assert sim.robots["bo"].physics.distance > 1
    assert statuses == {"running", "done"}
    assert sim.carried_out() == (1,)


def test_no_robot_sets_out_for_what_none_can_see(team):
    result = team(PAIR + "objects: {red: {at: [1, 0]}}\ntasks: [fetch(red)]\n").run()
    assert "no camera" in result.tasks[0].reason
    assert result.distance == 0


def test_a_robot_with_no_camera_fetches_what_a_teammate_has_seen(team):
    sim = team(
        "robots: {ada: {start: [0, 0], faults: [{kind: killed, at: 2.5}]},\n"
        "  bo: {start: [1, 1.2], robot: burger}}\n"
        "objects: {red: {at: [1.2, 0]}}\ntasks: [fetch(red)]\n"
    )
    assert [(task.status, task.robot) for task in sim.run().tasks] == [("done", "bo")]


def test_a_robot_with_room_takes_two_objects_on_one_trip(team):
    sim = team(
        PAIR.replace("[0, 2]", "[0, 9]") + "capacity: 2\ntasks: [fetch(a), fetch(b)]\n"
        "objects: {a: {at: [1.2, 0], known: true}, b: {at: [1.4, 0.3], known: true}}\n"
    )
    loads = set()
    while not sim.done:
        loads.add(len(sim.step().holding))
    assert max(loads) == 2


def test_a_heavier_task_that_comes_later_is_done_first(team):
    sim = team(
        PAIR + "places: {a: [3, 0], b: [3, 2], c: [1, 0.8]}\n"
        "tasks: [goto(a), goto(b), {task: goto(c), at: 2, weight: 3}]\n"
    )
    while all(task.status != "done" for task in sim.result().tasks) and not sim.done:
        sim.step()
    assert sim.result().tasks[2].status == "done"


def test_a_search_skips_the_floor_that_a_teammate_sees(team):
    sim = team(
        "robots: {ada: {start: [0, 0, 1.57]}, bo: {start: [1, 7, 1.57]}}\n"
        "objects: {red: {at: [4.2, -1.2]}}\ntasks: [fetch(red)]\n"
    )
    while sim.physics.time < 1.8:
        sim.step()
    worlds = [agent.pilot.world for agent in sim.agents.values()]
    [world] = [world for world in worlds if world.coverage.surveys]
    [survey] = world.coverage.surveys
    wanted = survey.wanted(world.grid)
    spots = (0, 1.5), (1, 8.5), (4, 5)
    assert [wanted[world.grid.cell(spot)] for spot in spots] == [False, False, True]


def test_a_carrier_that_was_given_up_for_lost_still_delivers(team):
    radio = "radio: {partitions: [{robots: [ada], at: 7, until: 11}]}\n"
    sim = team(PAIR + BOX + radio, lost=3)
    bo, statuses = sim.agents["bo"].pilot, []
    while sim.physics.time < 20 and statuses[-1:] != ["done"]:
        sim.step()
        statuses.append(bo.report()[0].status)
    assert list(dict.fromkeys(statuses)) == ["running", "failed", "done"]


def test_a_robot_that_has_to_recharge_lets_go(team):
    sim = team(
        "robot: burger\ndock: [0, 0]\nplaces: {far: [0, 4]}\ntasks: [goto(far)]\nrobots:\n"
        "  ada: {start: [0, 1], battery: {charge: 0.3, runtime: 60}}\n  bo: {start: [4, 10]}\n"
    )
    claims, holders = sim.agents["bo"].pilot.team.claims, []
    while holders[-1:] != ["bo"] and not sim.done:
        sim.step()
        holders += [holder for task in claims.tasks if (holder := claims.holder(task))]
    assert list(dict.fromkeys(holders)) == ["ada", "bo"]
    assert sim.frames["ada"].signals["energy.committed"]


def test_a_robot_that_is_full_for_good_leaves_fetches_to_the_others(team):
    sim = team(PAIR + BOX)
    sim.agents["ada"].pilot.world.objects.held = ("red",)
    while sim.physics.time < 2:
        sim.step()
    claims = sim.agents["ada"].pilot.team.claims
    assert claims.holder(*claims.tasks) == "bo"


def test_exploring_is_left_to_the_robot_with_a_camera(team):
    sim = team(
        "robots: {ada: {start: [0, 0], robot: burger}, bo: {start: [0, 2]}}\ntasks: [explore]"
    )
    while sim.physics.time < 1.5:
        sim.step()
    claims = sim.agents["ada"].pilot.team.claims
    assert claims.holder(*claims.tasks) == "bo"


def test_a_robot_that_restarts_with_a_load_delivers_it(team):
    sim = team(killed("7.5, until: 9") + BOX)
    assert [(task.status, task.robot) for task in sim.run().tasks] == [("done", "ada")]
    assert sim.carried_out() == (1,)

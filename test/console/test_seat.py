import asyncio
import time

import pytest

from heed.console import viewer
from heed.console.line import MOST_A_SECOND
from heed.console.source import Snapshot
from heed.executive.record import Record
from heed.geometry import Velocity
from heed.scene import Scene
from heed.sim.simulation import Simulation
from served import Witness, flaky_network, in_a_loop, served, until

# These go by the wall clock, and a busy machine may hold up any process for 0.25 s.
pytestmark = pytest.mark.flaky(reruns=2)
AHEAD = {"forward": 1, "turn": 0, "teach": False}
STOP = {"name": "estop", "arguments": {"engaged": True}}


async def hold(tab, seconds):
    replies = []
    for _ in range(round(seconds * 20)):
        replies.append(await tab.send("drive", **AHEAD))
        await asyncio.sleep(0.05)
    return replies


@in_a_loop
async def test_held_controls_drive_within_the_robots_limits_until_they_are_let_go():
    source = Witness()
    robot = source.robot
    async with served(source) as console:
        tab = await console.tab()
        await hold(tab, 0.5)
        await tab.ask("drive", forward=-1, turn=0.5)
        await tab.ask("release")
        await asyncio.sleep(0.3)
    back = Velocity(-robot.max_reverse, robot.max_turn / 2)
    assert source.told == [Velocity(robot.max_forward, 0)] * 10 + [back, "released"]


@pytest.mark.parametrize("ending", ["closed", "dropped", "silent", "unfocused"])
@in_a_loop
async def test_a_driver_who_is_gone_is_lost_within_three_tenths_of_a_second(ending):
    source = Witness()
    async with served(source) as console:
        tab = await console.tab()
        await tab.ask("drive", **AHEAD)
        gone = time.monotonic()
        if ending == "closed":
            await tab.socket.close()
        elif ending == "dropped":
            await console.client.close()
        elif ending == "unfocused":
            await tab.ask("release", lost=True)
        await until(lambda: source.lost_at)
    assert source.lost_at - gone < (0.3 if ending == "silent" else 0.15)
    assert source.told[1:] == ["lost"]


@in_a_loop
async def test_a_driver_who_fell_silent_has_to_let_go_before_driving_again():
    source = Witness()
    async with served(source) as console:
        tab = await console.tab()
        await tab.ask("drive", **AHEAD)
        await until(lambda: source.lost_at)
        assert "take hold again" in (await tab.ask("drive", **AHEAD))["error"]
        await tab.ask("release")
        assert source.told[1:] == ["lost"]
        assert await tab.ask("drive", **AHEAD) == {}


@pytest.mark.parametrize("both_ways", [True, False])
@in_a_loop
async def test_commands_held_up_in_a_frozen_connection_do_not_move_the_robot_again(both_ways):
    source = Witness()
    async with (
        served(source) as console,
        flaky_network(console.url.port, both_ways=both_ways) as (port, flowing),
    ):
        tab = await console.tab(port)
        await tab.ask("drive", **AHEAD)
        flowing.clear()
        frozen = time.monotonic()
        late = await hold(tab, 0.2)
        await tab.send("release")
        late += await hold(tab, 0.2)
        await asyncio.sleep(0.3)
        flowing.set()
        assert all("too slow" in reply["error"] for reply in await asyncio.gather(*late))
        assert source.told[1:] == ["lost"]
        assert source.lost_at - frozen < 0.3
        await asyncio.sleep(0.1)
        assert await tab.ask("drive", **AHEAD) == {}


@in_a_loop
async def test_of_orders_that_were_held_up_only_the_emergency_stop_is_obeyed(monkeypatch):
    monkeypatch.setattr(viewer, "LATEST_ORDER", 0.2)
    source = Witness()
    async with served(source) as console, flaky_network(console.url.port) as (port, flowing):
        tab = await console.tab(port)
        flowing.clear()
        replies = [
            await tab.send("drive", **AHEAD),
            await tab.send("order", name="goto", arguments={"x": 1, "y": 1}),
            await tab.send("order", **STOP),
            await tab.send("order", name="estop", arguments={"engaged": False}),
        ]
        await asyncio.sleep(0.3)
        flowing.set()
        await asyncio.gather(*replies)
    assert source.told == [("estop", True)]


@in_a_loop
async def test_one_person_drives_at_a_time_and_anyone_may_stop_the_robot():
    source = Witness()
    async with served(source) as console:
        first, second = await console.tab(), await console.tab()
        await first.ask("drive", **AHEAD)
        holding = asyncio.create_task(hold(first, 0.4))
        assert "Someone else" in (await second.ask("drive", **AHEAD))["error"]
        assert "Someone else" in (await second.ask("order", name="hand_back"))["error"]
        await second.ask("release")
        assert [(await tab.ask("frame"))["driver"] for tab in (first, second)] == ["you", "other"]
        assert await second.ask("order", **STOP) == {"text": "Stopped."}
        await holding
        assert set(source.told) == {source.told[0], ("estop", True)}
        await first.ask("release")
        assert await second.ask("drive", **AHEAD) == {}


@in_a_loop
async def test_a_page_that_asks_too_often_is_refused_all_but_the_emergency_stop():
    async with served(Witness()) as console:
        tab = await console.tab()
        replies = [await tab.send("hello") for _ in range(4 * MOST_A_SECOND)]
        assert await tab.ask("order", **STOP) == {"text": "Stopped."}
        assert any("at most" in reply.get("error", "") for reply in await asyncio.gather(*replies))


@in_a_loop
async def test_an_order_is_carried_through_although_its_tab_is_closed():
    source = Witness()

    async def slow_stop(engaged):
        await asyncio.sleep(0.1)
        return await source.estop(engaged)

    source.orders = {"estop": slow_stop}
    async with served(source) as console:
        tab = await console.tab()
        await tab.send("order", **STOP)
        await tab.socket.close()
        await until(lambda: source.told)
    assert source.told == [("estop", True)]


@in_a_loop
async def test_the_end_of_the_server_stops_the_robot():
    source = Witness()
    async with served(source) as console:
        await (await console.tab()).ask("drive", **AHEAD)
    assert source.told[1:] == ["lost"]


@in_a_loop
async def test_a_long_explanation_does_not_delay_a_release(monkeypatch):
    explain = viewer.explain

    def at_length(*arguments, **named):
        end = time.monotonic() + 0.6
        while time.monotonic() < end:
            explanation = explain(*arguments, **named)
        return explanation

    monkeypatch.setattr(viewer, "explain", at_length)
    record = Record.of(Simulation.load("lesson").step().cycle.decision)
    source = Witness(Snapshot(Scene(0.0, record)))
    async with served(source) as console:
        tab = await console.tab()
        await tab.ask("drive", **AHEAD)
        last = time.monotonic()
        assert (await tab.ask("explain"))["lines"] == explain(record).lines()
    assert source.lost_at - last < 0.3

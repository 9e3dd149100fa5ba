import asyncio
import math
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

from heed import Simulation
from heed.console.simulator import SimulatorSource
from heed.console.simulator_history import History
from heed.console.simulator_orders import confirm, goto
from heed.console.simulator_run import Run
from heed.console.simulator_study import Cycle, Request, Study
from heed.console.source import Snapshot
from heed.errors import InputError
from heed.executive.weights import Weights
from heed.geometry import Velocity
from heed.scene import Scene
from heed.settings import Settings
from heed.shipped import CONFIG
from heed.site import Site
from heed.teaching.course import Course
from heed.teaching.moments import Moment

AHEAD, BLUE = Velocity(0.2, 0.0), (5.4, 2.6)


def story(test):
    """Run a coroutine as a test, on a thread of its own: a browser's loop may hold this one."""

    def run(tmp_path):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, asyncio.wait_for(test(tmp_path), 180)).result()

    return run


@asynccontextmanager
async def running(scenario="lesson", speed=None, **options):
    source = SimulatorSource(scenario, **options)
    task = asyncio.create_task(source.run(lambda: None))
    if speed is not None:
        await source.orders["speed"](factor=speed)
    try:
        yield source
    finally:
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task


async def until(source, holds):
    while not holds(snapshot := await source.snapshot(None)):
        await asyncio.sleep(0.005)
    return snapshot


async def after(source, seconds):
    end = (await source.snapshot(None)).scene.time + seconds
    return await until(source, lambda now: now.scene.time >= end)


def idle_flat(folder):
    path = folder / "idle.yaml"
    path.write_text(
        f"map: {CONFIG / 'maps/flat.yaml'}\nstart: [2.6, 2.6, 0]\ntime_limit: 1\n"
        "objects: {red: {at: [1.4, 0.8]}}\nobstacles: [{at: [5.4, 2.6]}]\n"
    )
    return path


async def steer_for_blue(source, seconds):
    """Hold keys as a person does: all or nothing, and by what they saw a quarter second ago."""
    seen, robot = deque(maxlen=6), source.robot
    now = start = await source.snapshot(None)
    while now.scene.time < start.scene.time + seconds:
        seen.append(now.truth.pose)
        error = seen[0].bearing_to(BLUE)
        turn = math.copysign(robot.max_turn, error) * (abs(error) > 0.3)
        source.drive(Velocity(robot.max_forward * (abs(error) < 0.9), turn), teach=True)
        now = await after(source, 0.04)


async def first_taken(source):
    await source.orders["restart"]()
    await source.orders["speed"](factor=100)
    return (await until(source, lambda now: now.standpoint.holding)).standpoint.holding[0]


@story
async def test_a_lesson_by_keyboard_is_obeyed_saved_and_undone(folder):
    pytest.importorskip("torch")
    file = folder / "taught.yaml"
    async with running(teach=True, weights=file) as source:
        await asyncio.sleep(0.2)
        assert (await source.snapshot(None)).scene.time == 0
        await source.orders["keep"]()  # answered once the tutor is ready

        await steer_for_blue(source, 2)
        await until(source, lambda _: source.lesson.changes)
        source.lose_driver()
        await until(source, lambda _: not source.lesson.changes)
        assert await first_taken(source) == "red"
        assert not Course.load(file).takeovers

        await source.orders["restart"]()
        await steer_for_blue(source, 3)
        source.drive(None, teach=False)
        assert await first_taken(source) == "blue"
        assert source.lesson.learned[0].startswith("fetch(blue) is preferred")
        assert source.lesson.can_undo
        assert len(Course.load(file).takeovers) == 1

        await source.orders["undo"]()
        assert not source.lesson.changes
        assert await first_taken(source) == "red"
        assert not Course.load(file).weights.factors

        await source.orders["speed"](factor=1)
        await source.orders["restart"]()
        await after(source, 0.3)
        with pytest.raises(InputError, match="not contending"):
            await source.orders["prefer"](node="fetch(green)")
        assert "learned" in await source.orders["prefer"](node="fetch(blue)")
        await source.orders["keep"]()
        assert source.lesson.learned
        assert not source.lesson.can_undo
        await source.orders["undo"]()

        await steer_for_blue(source, 1)
        source.drive(None, teach=False)  # and the console is closed at once
    assert [len(lesson) for lesson in Course.load(file).lessons] == [1, 1]


def test_without_torch_it_says_how_to_get_teaching(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    source = SimulatorSource("lesson", teach=True, weights=tmp_path / "taught.yaml")
    assert "make teach" in source.lesson.remarks[0]
    assert "keep" not in source.orders
    source.drive(AHEAD, teach=True)
    assert source.speed == 1


@story
async def test_a_lost_driver_holds_the_robot_until_it_is_handed_back(folder):
    async with running(speed=20) as source:
        source.drive(AHEAD, teach=False)
        assert (await after(source, 0.2)).scene.command.forward > 0
        source.lose_driver()
        source.drive(None, teach=False)
        held = await after(source, 3)
        assert held.scene.command == Velocity()
        assert "hand it back" in held.troubles[0]
        await source.orders["hand_back"]()
        assert (await after(source, 1)).scene.command != Velocity()


@story
async def test_the_emergency_stop_holds_against_a_driver_and_a_restart(folder):
    async with running(speed=20) as source:
        await source.orders["estop"](engaged=True)
        await source.orders["restart"]()
        source.drive(AHEAD, teach=False)
        stopped = await after(source, 0.2)
        assert (stopped.scene.guard, stopped.truth.pose[:2]) == ("emergency stop", (2.6, 2.6))
        source.drive(None, teach=False)
        await source.orders["estop"](engaged=False)
        assert (await after(source, 1)).scene.command != Velocity()


@story
async def test_with_no_tasks_and_past_its_time_limit_it_goes_to_the_last_click(folder):
    async with running(idle_flat(folder), speed=50) as source:
        await after(source, 2)
        await source.orders["goto"](x=2.2, y=5.1)
        await source.orders["goto"](x=3.4, y=2.8)
        with pytest.raises(InputError, match="outside the map"):
            await source.orders["goto"](x=-50, y=0)
        end = await until(source, lambda now: "done" in [t.status for t in now.standpoint.tasks])
        assert [t.status for t in end.standpoint.tasks if not t.standing] == ["stopped", "done"]
        assert end.truth.pose.distance_to((3.4, 2.8)) < 0.25


@story
async def test_a_lesson_calls_off_a_click_but_not_a_point_that_was_written_as_a_task(folder):
    async with running(idle_flat(folder)) as source:
        await source.orders["start"](task='goto("2.2, 5.1")')
        await source.orders["goto"](x=4.4, y=2.8)
        for teach, click in (False, "running"), (True, "stopped"):
            source.drive(AHEAD, teach=teach)
            tasks = (await after(source, 0.04)).standpoint.tasks
            assert {t.weight: t.status for t in tasks if not t.standing} == {
                1: "running",
                20: click,
            }


@story
async def test_a_speed_that_is_not_reached_is_told(folder):
    async with running("demo", speed=100, settings={"executive.rate": 100}) as source:
        await until(source, lambda now: "reaches only" in "".join(now.troubles))
        await source.orders["speed"](factor=0)
        await until(source, lambda now: not now.troubles)


@story
async def test_things_are_moved_even_while_frozen_but_not_onto_the_robot_or_a_wall(folder):
    async with running(idle_flat(folder), speed=0) as source:
        await source.orders["move_object"](name="red", x=3.0, y=2.0)
        await source.orders["move_obstacle"](index=0, x=3.4, y=2.6)
        for order, which in ("move_object", {"name": "red"}), ("move_obstacle", {"index": 0}):
            for x, cause in (2.65, "the robot is there"), (-9, "not free floor"):
                with pytest.raises(InputError, match=cause):
                    await source.orders[order](x=x, y=2.6, **which)
        now = await source.snapshot(None)
        assert now.scene.time == 0
        assert (now.truth.objects["red"], now.truth.obstacles[0].at) == ((3, 2), (3.4, 2.6))


def test_clicks_leave_no_signals_behind(tmp_path):
    run, sizes = Run(Site.load(idle_flat(tmp_path)), Settings(), 0, Weights(), stopped=False), []
    for i in range(40):
        goto(run, 4.0 + i / 100, 2.8)
        run.step(None)
        sizes.append(len(run.record.signals.array))
    assert sizes[-1] == sizes[5]


def test_an_obstacle_that_was_moved_into_the_way_is_solid(tmp_path):
    physics = Run(Site.load(idle_flat(tmp_path)), Settings(), 0, Weights(), stopped=False).physics
    physics.move_obstacle(0, (3.05, 2.6))
    physics.advance(AHEAD, 3)
    assert physics.collisions == 1
    assert physics.pose.x == pytest.approx(2.9 - Site.load("lesson").robot.radius, abs=0.01)


@story
async def test_a_speed_beyond_the_machine_leaves_the_loop_its_turns(folder):
    async with running("demo", speed=100) as source:
        turns, began = 0, time.thread_time()
        while (await source.snapshot(None)).scene.time < 20:
            turns += 1
            await asyncio.sleep(0.001)
        assert (time.thread_time() - began) / turns < 0.03


def test_being_watched_does_not_change_the_run():
    run = Run(Site.load("demo"), Settings(), 4, Weights(), stopped=False)
    plain, stamps = Simulation.load("demo", seed=4), set()
    plain.step()
    for _ in range(200):
        run.step(None)
        assert run.history.newest.truth.pose == plain.step().pose
        stamps.add(run.history.newest.exposure.image.stamp)
    assert 30 <= len(stamps) <= 70


def test_history_is_whole_lately_and_coarser_further_back():
    history = History(Snapshot(Scene(0.0)))
    for i in range(1, 16_001):
        history.add(Snapshot(Scene(i / 2)))
    asked = 9000, 7990.7, 7500.7, 3007, 0
    assert [history.at(at).scene.time for at in asked] == [8000, 7990.5, 7500, 3000, 800]


def test_a_confirmation_finishes_the_pick_in_hand():
    slow = Settings().changed({"sim.gripper_time": 5})
    run = Run(Site.load("lesson"), slow, 0, Weights(), stopped=False)
    with pytest.raises(InputError, match="nothing has been asked"):
        confirm(run)
    while "gripper" not in run.record.winners:
        run.step(None)
    assert confirm(run) == "confirmed pick(red)"
    run.step(None)
    assert run.physics.holding == ("red",)


def test_a_lesson_that_cannot_be_saved_says_so_and_is_saved_once_it_can_be(tmp_path):
    pytest.importorskip("torch")
    file = tmp_path / "lessons" / "taught.yaml"
    study = Study(CONFIG / "scenarios/lesson.yaml", file, Settings().teaching)
    run = Run(Site.load("lesson"), Settings(), 0, Weights(), stopped=False)
    for _ in range(10):
        run.step(None)
    file.parent.write_text("in the way")
    report = study.attend([Cycle(Moment.of(run.record)), Request("prefer", "fetch(blue)")])
    assert "not saved" in report.fault
    assert report.lesson.learned
    file.parent.unlink()
    assert not study.attend([Request("keep")]).fault
    assert Course.load(file).weights == report.weights

"""Learning from a robot that never ran Heed: simulated drivers, and real bags."""

import math
from functools import partial

import numpy as np
import pytest
from bench.teaching.lessons import Style
from bench.teaching.rooms import nearest

from bagged import write_bag
from heed import Simulation
from heed.bags.learning.by_hand import driven
from heed.bags.learning.lessons import Reading, learn_from
from heed.executive.record import Record
from heed.geometry import Velocity
from heed.messages.drivers import odometry_message, scan_message
from heed.messages.types import STORED, typestore
from heed.readings import Odometry
from heed.scene import Scene
from heed.teaching.pad_profile import load_pad

pytest.importorskip("torch")
STYLE = Style(delay=0.0, speed=0.9, gain=1.5, swerves=True)
RED, BLUE = (1.4, 0.8), (5.4, 2.6)


def twist(command):
    message = STORED.Twist()
    message.linear.x, message.angular.z = command
    return "/cmd_vel", message


def joy(command, key="teach"):
    pad, axes, buttons = load_pad("standard"), np.zeros(6), np.zeros(21)
    travel = np.clip(np.divide(command, (0.26, 1.82)), -1, 1)
    axes[[pad.forward, pad.turn]] = np.sign(travel) * (0.15 + 0.85 * abs(travel))
    buttons[pad.places[key][1]] = 1
    return "/joy", STORED.Joy(axes=axes, buttons=buttons)


def teleoperate(path, scenario, wish, seconds, form=twist):
    """Write the bag of a simulated robot that is driven by hand, and has flawless odometry."""
    sim, messages = Simulation.load(scenario), []
    while (now := sim.physics.time) < seconds:
        command = wish(sim) if now > 0.2 else Velocity()
        odometry = Odometry(now, sim.physics.pose, sim.physics.velocity)
        messages.append(("/odom", now, odometry_message(STORED, odometry)))
        if scan := sim.step(command).readings.scan:
            messages.append(("/scan", now, scan_message(STORED, scan)))
        topic, message = form(command)
        messages.append((topic, now, message))
    return write_bag(path, messages, store=typestore())


def towards(point):
    return lambda sim: STYLE.towards(sim.physics.pose.bearing_to(point))


def learn(bag, **reading):
    course, [(_, remarks)] = learn_from([bag], None, Reading(**reading))
    return course, " ".join(remarks)


def run(scenario, course, tmp_path):
    course.save(tmp_path / "taught.yaml")
    return Simulation.load(scenario, seed=1, weights=tmp_path / "taught.yaml")


@pytest.mark.parametrize(("form", "pad"), [(twist, None), (joy, "standard")])
def test_a_driver_who_goes_to_blue_has_blue_fetched_before_red(tmp_path, form, pad):
    bag = teleoperate(tmp_path / "bag", "lesson", towards(BLUE), 8, form)
    course, _ = learn(bag, scenario="lesson", pad=pad)
    later = run("lesson", course, tmp_path)
    while not (held := later.step().holding):
        pass
    assert held == ("blue",)


@pytest.mark.parametrize(
    ("wish", "form", "reading", "words"),
    [
        (towards(RED), twist, {"scenario": "lesson"}, "went as the winner would have"),
        (lambda _: Velocity(-0.2, 0), twist, {"scenario": "lesson"}, "as no behaviour would"),
        (lambda _: Velocity(0.1, 94), twist, {"scenario": "lesson"}, "no command to move"),
        (towards(BLUE), twist, {}, "--scenario FILE, --task TASK"),
        (towards(BLUE), joy, {"scenario": "lesson"}, "--pad xbox"),
        (
            towards(BLUE),
            partial(joy, key="drive"),
            {"scenario": "lesson", "pad": "standard"},
            "no command to move",
        ),
    ],
)
def test_a_drive_that_teaches_nothing_says_why(tmp_path, wish, form, reading, words):
    course, remarks = learn(teleoperate(tmp_path / "bag", "lesson", wish, 3, form), **reading)
    assert (course.takeovers, words in remarks) == ([], True)


def test_a_driver_who_keeps_a_wide_berth_widens_the_robots_elsewhere(tmp_path, write):
    def yard(name, pillars, goal):
        obstacles = [{"at": at, "radius": 0.15} for at in pillars]
        text = f"map: {floor}\nstart: [1, 4, 0]\nobstacles: {obstacles}\n"
        return write(name, f"{text}places: {{there: {goal}}}\ntasks: [goto(there)]")

    def wary(sim):
        gap, bearing = nearest(sim, math.pi / 2)
        if gap > 0.5:
            return towards((9, 4))(sim)
        return Velocity(0.22, -math.copysign(0.6, bearing))

    def berth(sim):
        gaps = []
        while not sim.done:
            gaps.append(sim.step().pose.distance_to((2.8, 3.55)) - 0.15 - sim.site.robot.radius)
        assert sim.result().success
        return min(gaps)

    (tmp_path / "yard.pgm").write_bytes(b"P5 100 80 255\n" + b"\xfe" * 8000)
    floor = write(
        "floor.yaml",
        "{image: yard.pgm, resolution: 0.1, origin: [0, 0, 0], negate: 0, "
        "occupied_thresh: 0.65, free_thresh: 0.196}",
    )
    shown = yard("shown.yaml", [[2.7, 4.4], [5.5, 3.3]], [9, 4])
    course, _ = learn(teleoperate(tmp_path / "bag", shown, wary, 28), scenario=str(shown))
    other = yard("other.yaml", [[2.8, 3.55]], [4.6, 4])
    before, after = berth(Simulation.load(other, seed=1)), berth(run(other, course, tmp_path))
    assert after > before + 0.2


def test_a_command_stands_until_the_next_or_until_it_is_stale():
    record = Record.of(Simulation.load("lesson").step().cycle.decision)
    scenes = [Scene(time, record) for time in (0, 1, 1.5, 2, 3, 4.5)]
    ahead = Velocity(0.1, 0)
    commands = iter([(0.5, ahead), (1.8, Velocity()), (2.5, ahead)])
    told = [command for _, command in driven(scenes, commands)]
    assert told == [None, ahead, ahead, None, ahead, None]


def test_a_real_bag_with_a_spike_in_its_commands_gives_sane_weights(field_data):
    bag = field_data / "bags" / "tb3_real_02_cmd_spike"
    course, remarks = learn(bag, robot="burger", tasks=["explore"])
    assert "of the driving" in remarks
    assert all(0.1 < factor < 10 for factor in course.weights.factors.values())
    assert all(abs(f.commands).max() <= 2.84 for each in course.takeovers for f in each.frames)


@pytest.mark.parametrize(
    ("name", "words"),
    [("tb3_real_07_parked", "no velocity commands"), ("tb3_real_09_loop_no_scan", "scans")],
)
def test_a_real_bag_that_lacks_what_learning_needs_says_so(field_data, name, words):
    course, remarks = learn(field_data / "bags" / name, robot="burger", tasks=["explore"])
    assert (course.takeovers, words in remarks) == ([], True)

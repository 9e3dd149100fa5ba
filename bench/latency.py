"""The delay from a scan or Joy to cmd_vel, against bare relays. It needs `source .ros/setup.bash`.

Every contestant runs in its own processes and namespace. They take turns, in an order that rotates,
with the same scans, and one probe times them all from publishing a scan to receiving cmd_vel.

Stop: the guard is driving, and the scan shows a wall close ahead. The clock stops at the zero.
A relay answers a scan with a TwistStamped, and does nothing else.

Decision: a simulated Waffle Pi drives to and fro in the flat. The scan goes through perception, a
cycle of the executive and the guard; the clock stops at the second cmd_vel, since the guard answers
the scan itself first. The baseline is three relays, which pass on a scan and then a TwistStamped.

Joypad: Joy goes through the joypad node and the guard, while perception and the executive run too.
The tutor is kept fitting, by naming each of two tasks as the winner in turn, and only the rounds at
both ends of which it was computing are counted. The baseline is two relays in those rounds.

The targets are against relays as the tutorials write them, with `rclpy.spin`. Relays on the
cheaper executor that Heed uses are shown too. CPU is that of a contestant's processes, for a round.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from py_trees.common import Status
from sensor_msgs.msg import Joy

from bench.contestants import QUIET, Contestant, Probe, heed_node, private_folder, relays
from bench.driven import placed
from heed import Behaviour
from heed.geometry import Pose, Velocity
from heed.messages import drivers
from heed.readings import Odometry, Readings, Scan
from heed.ros import topics
from heed.ros.control.names import PREFER
from heed.ros.messages.types import ROS
from heed.settings.sim import SimSettings
from heed.shipped import shipped
from heed.sim.physics import Physics
from heed.site import Site
from heed.teaching.pad_profile import load_pad

TARGETS = {"stop": 1.5, "decision": 2.0, "joypad": 1.5}
TITLES = {"stop": "Scan to stop", "decision": "Scan to decision", "joypad": "Joy during fits"}
ROUND = 0.1
"""s between the scans of one contestant, as from a Waffle Pi's lidar."""
WARM_UP = 30
"""Answered rounds that are not counted."""

CURVES = ("curve(0.7)", "curve(-0.7)")
FIT_LOOKS = 40
"""How often a round looks for a fit to begin. It must not wait so long that the pad is lost."""
FITS_AHEAD = 4
"""Lessons that are asked for at a time, so that the tutor always has one to fit."""

Trial = Callable[[Contestant], float]


def stop_trials(heed: Contestant, physics: Physics) -> Iterator[Trial]:
    cruise = TwistStamped()
    cruise.twist.linear.x = 0.2
    while True:
        physics.advance(Velocity(), ROUND)
        seen = physics.sense(image=False).scan
        # Every beam returns, since the guard would remember the last wall where one is silent.
        clear = replace(seen, ranges=np.minimum(seen.ranges, 3.0))
        walled = replace(clear, ranges=clear.ranges.copy())
        walled.ranges[np.arange(-30, 31)] = 0.31 / np.cos(np.radians(np.arange(-30, 31)))

        def trial(each: Contestant, clear: Scan = clear, walled: Scan = walled) -> float:
            odometry = drivers.odometry_message(ROS, Odometry(clear.stamp, Pose(), Velocity()))
            scan = drivers.scan_message(ROS, clear)
            each.prepare((topics.ODOM, odometry), (topics.SCAN, scan), until=bool)
            each.prepare(
                (topics.COMMAND, cruise), until=lambda _: each is not heed or any(each.command)
            )
            if each is heed and not each.command.forward:
                return math.inf
            return each.time(
                topics.SCAN,
                drivers.scan_message(ROS, walled),
                until=lambda heard: Velocity() in heard,
            )

        yield trial


def decision_trials(heed: Contestant, physics: Physics) -> Iterator[Trial]:
    while True:
        physics.advance(heed.command, ROUND)
        readings = physics.sense(image=False)

        def trial(each: Contestant, sensed: Readings = readings) -> float:
            each.prepare(*placed(sensed), until=lambda heard: each is not heed or bool(heard))
            return each.time(
                topics.SCAN,
                drivers.scan_message(ROS, sensed.scan),
                until=lambda heard: len(heard) > (each is heed),
            )

        yield trial


class Curve(Behaviour):
    """A task to prefer to another."""

    def __init__(self, turn: float) -> None:
        super().__init__()
        self._turn = turn

    def update(self) -> Status:
        self.propose(forward=0.1, turn=self._turn)
        return Status.RUNNING


def joypad_trials(heed: Contestant, physics: Physics) -> Iterator[Trial]:
    _, drive = load_pad("standard").places["drive"]
    prefer, asked = heed.client(PREFER), []
    names = cycle(CURVES)
    for turn in count():
        physics.advance(Velocity(), ROUND)
        readings = physics.sense(image=False)
        asked = [reply for reply in asked if not reply.done()]
        if len(asked) < FITS_AHEAD and prefer.service_is_ready():
            asked.append(prefer.call_async(PREFER.type.Request(node=next(names))))
        stick = [0.25 * (turn % 3), 0.0]
        joy = Joy(axes=stick, buttons=[int(i == drive) for i in range(21)])

        def trial(each: Contestant, sensed: Readings = readings, joy: Joy = joy) -> float:
            scan = topics.SCAN, drivers.scan_message(ROS, sensed.scan)
            each.prepare(*placed(sensed), scan, until=lambda heard: each is not heed or bool(heard))
            return each.time(topics.JOY, joy, until=bool)

        yield trial


def race(kind: str, scenario: Path, rounds: int) -> None:
    physics = Physics(Site.load(scenario), SimSettings(), seed=0)
    with ExitStack() as cleanup:
        probe = Probe(rclpy.create_node(f"{kind}_probe"), cleanup)
        if kind == "stop":
            heed = Contestant(probe, "Heed", [heed_node("guard", scenario)])
            field, trials = [heed, *relays(probe, "scan", "cmd_vel")], stop_trials(heed, physics)
        elif kind == "joypad":
            names = ("perception", "executive", "guard", "joypad")
            heed = Contestant(probe, "Heed", [heed_node(name, scenario) for name in names])
            field = [heed, *relays(probe, "joy", "override", "cmd_vel")]
            trials = joypad_trials(heed, physics)
        else:
            nodes = [heed_node(name, scenario) for name in ("perception", "executive", "guard")]
            heed = Contestant(probe, "Heed", nodes)
            field = [heed, *relays(probe, "scan", "seen/scan", "decided", "cmd_vel")]
            trials = decision_trials(heed, physics)

        fitting: list[bool] = []

        def one_round(turn: int) -> list[float]:
            end, trial = time.monotonic() + ROUND, next(trials)
            order = np.roll(range(len(field)), turn)
            busy = kind == "joypad" and any(
                probe.wait(lambda: heed.child_is_busy, QUIET) for _ in range(FIT_LOOKS)
            )
            delays = {i: trial(field[i]) for i in order}
            fitting.append(busy and heed.child_is_busy)
            probe.wait(lambda: False, end - time.monotonic())
            return [delays[i] for i in range(len(field))]

        answered = 0
        for turn in range(20 * WARM_UP):
            answered += math.isfinite(sum(one_round(turn))) and (
                kind == "stop" or any(heed.command)
            )
            if answered == WARM_UP:
                break
        else:
            sys.exit("the contestants did not start")
        before = np.array([each.cpu() for each in field])
        delays = 1e3 * np.array([one_round(turn) for turn in range(rounds)])
        cpu = 1e3 * (np.array([each.cpu() for each in field]) - before) / rounds
    if kind == "joypad":
        delays = delays[fitting[-rounds:]]
        if not len(delays):
            sys.exit("no fit ran. The joypad's race needs torch: run `make teach`.")
    report(kind, [each.name for each in field], delays, cpu)
    if kind == "decision":
        print(f"  The robot drove {physics.distance:.1f} m, with {physics.collisions} collisions.")


def report(kind: str, names: list[str], delays: np.ndarray, cpu: np.ndarray) -> None:
    figures = np.percentile(delays, [50, 99], axis=0, method="higher").T
    print(f"\n{TITLES[kind]}, {len(delays)} rounds; target {TARGETS[kind]} times the relay")
    print(f"  {'ms':24}{'median':>8}{'p99':>8}{'CPU':>8}{'missed':>8}   Heed's median, p99")
    for i, name in enumerate(names):
        ratios = "   {:.2f}, {:.2f} times".format(*figures[0] / figures[i]) if i else ""
        row = "".join(f"{figure:8.2f}" for figure in (*figures[i], cpu[i]))
        print(f"  {name:24}{row}{np.isinf(delays[:, i]).sum():8}{ratios}")


def write_scenario(folder: Path, tasks: str) -> Path:
    """Each has a name of its own, so that no executive takes up the tasks of the last."""
    rounds = {"sequence": ["goto(bedroom)", "goto(home)"], "repeat": True}
    curve = {"behaviour": "bench.latency.Curve", "params": {"turn": "$turn"}}
    schemas = {"to_and_fro": rounds, "curve(turn)": curve | {"claims": ["forward", "turn"]}}
    Path(folder, "tasks.yaml").write_text(json.dumps({"schemas": schemas}))
    scenario = folder / f"flat-{time.time_ns()}.yaml"
    scenario.write_text(
        f'map: "{shipped("maps")["flat"]}"\nstart: [1.0, 0.9, 0.0]\n'
        f"places: {{bedroom: [7.0, 4.0]}}\nschemas: tasks.yaml\ntasks: [{tasks}]\n"
    )
    return scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=600, help="ten a second, for each path")
    parser.add_argument("--only", choices=TARGETS)
    options = parser.parse_args()
    with private_folder() as folder:
        for kind in [options.only] if options.only else TARGETS:
            tasks = ", ".join(CURVES) if kind == "joypad" else "to_and_fro"
            race(kind, write_scenario(folder, tasks), options.rounds)


if __name__ == "__main__":
    main()

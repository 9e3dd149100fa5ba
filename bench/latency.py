"""The delay from a scan to cmd_vel, against bare rclpy relays. It needs `source .ros/setup.bash`.

Every contestant runs in its own processes and namespace. They take turns, in an order that rotates,
with the same scans, and one probe times them all from publishing a scan to receiving cmd_vel.

Stop: the guard is driving, and the scan shows a wall close ahead. The clock stops at the zero.
A relay answers a scan with a TwistStamped, and does nothing else.

Decision: a simulated Waffle Pi drives to and fro in the flat. The scan goes through perception, a
cycle of the executive and the guard; the clock stops at the second cmd_vel, since the guard answers
the scan itself first. The baseline is three relays, which pass on a scan and then a TwistStamped.

The targets are against relays as the tutorials write them, with `rclpy.spin`. Relays on the
cheaper executor that Heed uses are shown too. CPU is that of a contestant's processes, for a round.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose, Velocity
from heed.readings import Odometry, Readings, Scan
from heed.ros import topics
from heed.ros.host import Executor
from heed.ros.messages import drivers
from heed.ros.messages.sensors import read_twist
from heed.settings.sim import SimSettings
from heed.shipped import shipped
from heed.sim.physics import Physics
from heed.site import Site

TARGETS = {"stop": 1.5, "decision": 2.0}
ROUND = 0.1
"""s between the scans of one contestant, as from a Waffle Pi's lidar."""
QUIET = 0.005
"""s without cmd_vel after which a contestant is taken to be idle."""
PATIENCE = 0.2
"""s after which a scan counts as unanswered."""
WARM_UP = 30
"""Answered rounds that are not counted."""

Answered = Callable[[list[Velocity]], bool]
"""Says whether the commands heard so far are a whole answer."""


class Contestant:
    """Some processes, and the probe's ends of their topics."""

    def __init__(self, probe: "Probe", name: str, programs: Sequence[Sequence[str]]) -> None:
        self.name, self._probe = name, probe
        space = f"/contestant_{len(probe.pids)}"
        self._pids = [probe.start([*program, "-r", f"__ns:={space}"]) for program in programs]
        self._out = {
            topic.name: probe.node.create_publisher(
                topic.type, f"{space}/{topic.name}", topic.offered
            )
            for topic in (topics.SCAN, topics.ODOM, topics.TF, topics.COMMAND)
        }
        self._heard: list[Velocity] = []
        self._heard_at = 0.0
        self.command = Velocity()
        probe.node.create_subscription(TwistStamped, f"{space}/cmd_vel", self._hear, 10)

    def cpu(self) -> float:
        """Return the seconds that all its threads have run."""
        files = (
            file for pid in self._pids for file in Path(f"/proc/{pid}/task").glob("*/schedstat")
        )
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9

    def prepare(self, *messages: tuple[topics.Topic, object], until: Answered) -> None:
        """Publish, and wait until all that comes of it has come."""
        self._heard.clear()
        for topic, message in messages:
            self._out[topic.name].publish(message)
        self._probe.wait(lambda: until(self._heard), PATIENCE)
        while True:
            self._heard.clear()
            if not self._probe.wait(lambda: bool(self._heard), QUIET):
                return

    def time(self, scan: Scan, until: Answered) -> float:
        """Return the seconds from publishing a scan until it is answered; inf if it never is."""
        message = drivers.scan_message(scan)
        began = time.perf_counter()
        self._out[topics.SCAN.name].publish(message)
        answered = self._probe.wait(lambda: until(self._heard), PATIENCE)
        return self._heard_at - began if answered else math.inf

    def _hear(self, message: TwistStamped) -> None:
        self._heard_at = time.perf_counter()
        self.command = read_twist(message.twist)
        self._heard.append(self.command)


class Probe:
    def __init__(self, node: Node, cleanup: ExitStack) -> None:
        self.node, self._cleanup = node, cleanup
        self.pids: list[int] = []
        self._executor = Executor()
        self._executor.add_node(node)
        cleanup.callback(node.destroy_node)
        cleanup.callback(self._executor.shutdown)

    def start(self, command: list[str]) -> int:
        process = self._cleanup.enter_context(subprocess.Popen(command))
        self._cleanup.callback(process.terminate)
        self.pids.append(process.pid)
        return process.pid

    def wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        end = time.monotonic() + seconds
        while not condition() and (left := end - time.monotonic()) > 0:
            self._executor.spin_once(left)
        return condition()


def heed_node(name: str, scenario: Path) -> list[str]:
    start = f"from heed.ros.nodes.{name} import main; main()"
    return [sys.executable, "-c", start, "--ros-args", "-p", f"scenario:={scenario}"]


def relays(probe: Probe, *path: str) -> list[Contestant]:
    """Return a chain of relays along some topics, on each of the two executors."""
    program = [sys.executable, str(Path(__file__).with_name("relay.py"))]
    hops = list(pairwise(path))
    return [
        Contestant(probe, name, [[*program, spin, *hop, "--ros-args"] for hop in hops])
        for name, spin in (("relay", "default"), ("relay, Heed's executor", "heed"))
    ]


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
            odometry = drivers.odometry_message(Odometry(clear.stamp, Pose(), Velocity()))
            scan = drivers.scan_message(clear)
            each.prepare((topics.ODOM, odometry), (topics.SCAN, scan), until=bool)
            each.prepare(
                (topics.COMMAND, cruise), until=lambda _: each is not heed or any(each.command)
            )
            if each is heed and not each.command.forward:
                return math.inf
            return each.time(walled, until=lambda heard: Velocity() in heard)

        yield trial


def decision_trials(heed: Contestant, physics: Physics) -> Iterator[Trial]:
    while True:
        physics.advance(heed.command, ROUND)
        readings = physics.sense(image=False)

        def trial(each: Contestant, sensed: Readings = readings) -> float:
            edge = drivers.transform_message(physics.time, "map", "odom", sensed.correction)
            odometry = drivers.odometry_message(sensed.odometry)
            each.prepare(
                (topics.TF, TFMessage(transforms=[edge])),
                (topics.ODOM, odometry),
                until=lambda heard: each is not heed or bool(heard),
            )
            return each.time(sensed.scan, until=lambda heard: len(heard) > (each is heed))

        yield trial


def race(kind: str, scenario: Path, rounds: int) -> None:
    physics = Physics(Site.load(scenario), SimSettings(), seed=0)
    with ExitStack() as cleanup:
        probe = Probe(rclpy.create_node(f"{kind}_probe"), cleanup)
        if kind == "stop":
            heed = Contestant(probe, "Heed", [heed_node("guard", scenario)])
            field, trials = [heed, *relays(probe, "scan", "cmd_vel")], stop_trials(heed, physics)
        else:
            nodes = [heed_node(name, scenario) for name in ("perception", "executive", "guard")]
            heed = Contestant(probe, "Heed", nodes)
            field = [heed, *relays(probe, "scan", "seen/scan", "decided", "cmd_vel")]
            trials = decision_trials(heed, physics)

        def one_round(turn: int) -> list[float]:
            end, trial = time.monotonic() + ROUND, next(trials)
            order = np.roll(range(len(field)), turn)
            delays = {i: trial(field[i]) for i in order}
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
    report(kind, [each.name for each in field], delays, cpu)
    if kind == "decision":
        print(f"  The robot drove {physics.distance:.1f} m, with {physics.collisions} collisions.")


def report(kind: str, names: list[str], delays: np.ndarray, cpu: np.ndarray) -> None:
    figures = np.percentile(delays, [50, 99], axis=0, method="higher").T
    print(f"\nScan to {kind}, {len(delays)} rounds; target {TARGETS[kind]} times the relay")
    print(f"  {'ms':24}{'median':>8}{'p99':>8}{'CPU':>8}{'missed':>8}   Heed's median, p99")
    for i, name in enumerate(names):
        ratios = "   {:.2f}, {:.2f} times".format(*figures[0] / figures[i]) if i else ""
        row = "".join(f"{figure:8.2f}" for figure in (*figures[i], cpu[i]))
        print(f"  {name:24}{row}{np.isinf(delays[:, i]).sum():8}{ratios}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=600, help="ten a second, for each path")
    parser.add_argument("--only", choices=TARGETS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_HOME=folder, OPENBLAS_NUM_THREADS="1"
        )
        rounds = {"sequence": ["goto(bedroom)", "goto(home)"], "repeat": True}
        Path(folder, "tasks.yaml").write_text(json.dumps({"schemas": {"to_and_fro": rounds}}))
        scenario = Path(folder, "rounds.yaml")
        scenario.write_text(
            f'map: "{shipped("maps")["flat"]}"\nstart: [1.0, 0.9, 0.0]\n'
            "places: {bedroom: [7.0, 4.0]}\nschemas: tasks.yaml\ntasks: [to_and_fro]\n"
        )
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        for kind in [options.only] if options.only else TARGETS:
            race(kind, scenario, options.rounds)
        rclpy.shutdown()


if __name__ == "__main__":
    main()

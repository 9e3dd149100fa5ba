"""What needs, emotions and recording cost in CPU on ROS. It needs `source .ros/setup.bash`.

The five nodes run in their own processes, by the wall clock as on a robot. This process is their
robot: a simulated Waffle Pi that drives to and fro in the flat, with odometry at 20 Hz, scans at
10 Hz and no camera. CPU is the time for which all of a node's threads ran, DDS's included, once the
robot is under way. The ratio is that of all five to perception, the executive and the guard in the
same run, so what it costs those to talk to the other two counts on both sides.

A second robot makes the same drive at the same time, with a recorder. So recording is charged with
what the other nodes spend on sending to it, and a busy machine slows both robots alike.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import rclpy
from bench.contestants import Contestant, Probe, heed_node
from bench.latency import placed
from rclpy.signals import SignalHandlerOptions

from heed.messages import drivers
from heed.ros import topics
from heed.ros.messages.types import ROS
from heed.settings.sim import SimSettings
from heed.shipped import shipped
from heed.sim.physics import Physics
from heed.site import Site

CORE, INNER = ("perception", "executive", "guard"), ("motivation", "emotion")
TICK, WARM_UP, PATIENCE = 0.05, 0.5, 120.0
"""s between odometry messages; m that are driven before measuring, and the s allowed for that."""


class Robot:
    """A simulated robot, and the nodes that drive it."""

    def __init__(self, probe: Probe, scenario: Path, *more: list[str]) -> None:
        self.physics = Physics(Site.load(scenario), SimSettings(), seed=0)
        nodes = [heed_node(name, scenario) for name in CORE + INNER]
        self.heed = Contestant(probe, "Heed", [*nodes, *more])
        self.signals: list[object] = []
        self.heed.listen(topics.SIGNALS, self.signals.append)

    def tick(self) -> None:
        physics, heed = self.physics, self.heed
        physics.advance(heed.command, TICK)
        sensed = physics.sense(image=False)
        heed.publish(*placed(sensed))
        heed.publish((topics.BATTERY, drivers.battery_message(ROS, physics.time, sensed.battery)))
        if sensed.scan:
            heed.publish((topics.SCAN, drivers.scan_message(ROS, sensed.scan)))


def measure(scenario: Path, seconds: float) -> None:
    bag = scenario.with_name("bag")
    with ExitStack() as cleanup:
        probe = Probe(rclpy.create_node("overhead_probe"), cleanup)
        plain = Robot(probe, scenario)
        recorded = Robot(probe, scenario, [*heed_node("recorder", scenario), "-p", f"bag:={bag}"])
        robots = plain, recorded

        def tick() -> None:
            for robot in robots:
                end = time.monotonic() + TICK / len(robots)
                robot.tick()
                probe.wait(lambda: False, end - time.monotonic())

        while not (
            bag.exists() and all(r.physics.distance > WARM_UP and r.signals for r in robots)
        ):
            if plain.physics.time > PATIENCE:
                sys.exit("the nodes did not start")
            tick()
        plain.signals.clear()
        began, size = time.monotonic(), _size(bag)
        before = [np.array(robot.heed.cpu_of_each()) for robot in robots]
        while (passed := time.monotonic() - began) < seconds:
            tick()
        shares, dearer = (
            (robot.heed.cpu_of_each() - cpu) / passed
            for robot, cpu in zip(robots, before, strict=True)
        )
        size = _size(bag) - size
    print(f"{'of a core':12}{'plain':>7}{'recorded':>10}")
    for name, share, more in zip((*CORE, *INNER, "recorder"), (*shares, 0), dearer, strict=True):
        print(f"{name:12}{share:7.2%}{more:10.2%}")
    rate, distance = len(plain.signals) / passed, plain.physics.distance
    print(f"{rate:.1f} messages of signals a second; {distance:.1f} m")
    print(f"The bag grows by {size / passed * 3600 / 1e6:.0f} MB an hour")
    print(f"CPU, five over three: {sum(shares) / sum(shares[: len(CORE)]):.3f} (target: 1.15)")
    print(f"CPU, recorded over plain: {sum(dearer) / sum(shares):.3f} (target: 1.10)")


def _size(bag: Path) -> int:
    return sum(file.stat().st_size for file in bag.glob("*.mcap"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_HOME=folder, OPENBLAS_NUM_THREADS="1"
        )
        Path(folder, "tasks.yaml").write_text(
            "schemas: {to_and_fro: {sequence: [goto(bedroom), goto(home)], repeat: true}}"
        )
        (scenario := Path(folder, "rounds.yaml")).write_text(
            f'map: "{shipped("maps")["flat"]}"\nstart: [1.0, 0.9, 0.0]\n'
            "places: {bedroom: [7.0, 4.0]}\nschemas: tasks.yaml\ntasks: [to_and_fro]\n"
        )
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        measure(scenario, options.seconds)
        rclpy.shutdown()


if __name__ == "__main__":
    main()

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
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import rclpy

from bench.contestants import Contestant, Probe, heed_node, private_folder
from bench.driven import Driven, drive, get_under_way
from bench.latency import write_scenario

CORE, INNER = ("perception", "executive", "guard"), ("motivation", "emotion")


def measure(scenario: Path, seconds: float) -> None:
    bag = scenario.with_name("bag")
    with ExitStack() as cleanup:
        probe = Probe(rclpy.create_node("overhead_probe"), cleanup)
        nodes = [heed_node(name, scenario) for name in CORE + INNER]
        recorder = [*heed_node("recorder", scenario), "-p", f"bag:={bag}"]
        robots = plain, _ = [
            Driven(Contestant(probe, "Heed", programs), scenario)
            for programs in (nodes, [*nodes, recorder])
        ]
        get_under_way(probe, robots, bag.exists)
        plain.signals.clear()
        began, size = time.monotonic(), _size(bag)
        before = [np.array(robot.heed.cpu_of_each()) for robot in robots]
        while (passed := time.monotonic() - began) < seconds:
            drive(probe, robots)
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
    with private_folder() as folder:
        measure(write_scenario(folder, "to_and_fro"), options.seconds)


if __name__ == "__main__":
    main()

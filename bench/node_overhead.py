"""What needs, emotions and recording cost in CPU on ROS. It needs `source .ros/setup.bash`.

The five nodes run in their own processes, by the wall clock as on a robot. This process is their
robot: a simulated Waffle Pi that drives to and fro in the flat, with odometry at 20 Hz, scans at
10 Hz and no camera. CPU is the time for which all of a node's threads ran, DDS's included, once the
robot is under way. The ratio is that of all five to perception, the executive and the guard in the
same run, so what it costs those to talk to the other two counts on both sides.

Then the recorder joins, and the robot drives for as long again. Recording costs the recorder's CPU
and what the others spend on sending to it. The latter is within the difference between two
stretches of a drive, so both ratios are given: within the second stretch, and against the first.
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

from heed.arrays import FloatArray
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
SETTLING = 5.0
"""s in which the recorder finds its topics."""


def measure(scenario: Path, seconds: float) -> None:
    physics = Physics(Site.load(scenario), SimSettings(), seed=0)
    with ExitStack() as cleanup:
        probe = Probe(rclpy.create_node("overhead_probe"), cleanup)
        heed = Contestant(probe, "Heed", [heed_node(name, scenario) for name in CORE + INNER])
        signals: list[object] = []
        heed.listen(topics.SIGNALS, signals.append)

        def tick() -> None:
            end = time.monotonic() + TICK
            physics.advance(heed.command, TICK)
            sensed = physics.sense(image=False)
            heed.publish(*placed(sensed))
            heed.publish(
                (topics.BATTERY, drivers.battery_message(ROS, physics.time, sensed.battery))
            )
            if sensed.scan:
                heed.publish((topics.SCAN, drivers.scan_message(ROS, sensed.scan)))
            probe.wait(lambda: False, end - time.monotonic())

        while physics.distance < WARM_UP or not signals:
            if physics.time > PATIENCE:
                sys.exit("the nodes did not start")
            tick()

        def drive(seconds: float) -> FloatArray:
            """Return each node's share of a core."""
            began, before = time.monotonic(), np.array(heed.cpu_of_each())
            while (passed := time.monotonic() - began) < seconds:
                tick()
            return (np.array(heed.cpu_of_each()) - before) / passed

        signals.clear()
        shares, rate = drive(seconds), len(signals) / seconds
        bag = scenario.with_name("bag")
        heed.add([*heed_node("recorder", scenario), "-p", f"bag:={bag}"])
        while not bag.exists():
            if physics.time > 2 * PATIENCE + seconds:
                sys.exit("the recorder did not start")
            tick()
        drive(SETTLING)
        size = _size(bag)
        *others, recorder = drive(seconds)
        size = _size(bag) - size
    for name, share in zip(CORE + INNER, shares, strict=True):
        print(f"{name:12}{share:7.2%} of a core")
    print(f"{rate:.1f} messages of signals a second; {physics.distance:.1f} m")
    print(f"CPU, five over three: {sum(shares) / sum(shares[: len(CORE)]):.3f} (target: 1.15)")
    print(f"{'recorder':12}{recorder:7.2%} of a core; {size / seconds * 3600 / 1e6:.0f} MB an hour")
    print(f"CPU, six over five: {1 + recorder / sum(others):.3f} (target: 1.10)")
    print(f"CPU, recording over not: {(recorder + sum(others)) / sum(shares):.3f} (target: 1.10)")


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

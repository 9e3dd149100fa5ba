"""A simulated robot in the benchmark's own process, by the wall clock, for nodes to drive."""

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
from sensor_msgs.msg import CompressedImage

from bench.contestants import Contestant, Probe
from heed.messages import drivers
from heed.readings import Readings
from heed.ros import topics
from heed.ros.messages.types import ROS
from heed.settings.sim import SimSettings
from heed.sim.physics import Physics
from heed.site import Site

TICK = 0.05
"""s between odometry messages."""
WARM_UP, PATIENCE = 0.5, 120.0
"""m that are driven before measuring, and the s allowed for that."""


class Driven:
    """`heed` drives it. Any `others` get the same readings. All must offer the `camera`, if any."""

    def __init__(
        self, heed: Contestant, scenario: Path, camera: topics.Topic | None = None
    ) -> None:
        self.heed, self._camera = heed, camera
        site = Site.load(scenario)
        self.physics = Physics(site, SimSettings(), seed=0)
        self.signals: list[object] = []
        self.others: list[Contestant] = []
        heed.listen(topics.SIGNALS, self.signals.append)
        heed.offer(topics.TF_STATIC)
        heed.publish((topics.TF_STATIC, drivers.mounts_message(ROS, site.robot)))

    def tick(self) -> None:
        physics = self.physics
        physics.advance(self.heed.command, TICK)
        sensed = physics.sense(image=bool(self._camera))
        battery = drivers.battery_message(ROS, physics.time, sensed.battery)
        messages = [*placed(sensed), (topics.BATTERY, battery)]
        if sensed.scan:
            messages.append((topics.SCAN, drivers.scan_message(ROS, sensed.scan)))
        if sensed.image:
            lens = drivers.intrinsics_message(ROS, physics.time, sensed.intrinsics)
            messages += [(topics.CAMERA_INFO, lens), (self._camera, self._picture(sensed))]
        for each in (self.heed, *self.others):
            each.publish(*messages)

    def _picture(self, sensed: Readings) -> object:
        raw = drivers.image_message(ROS, sensed.image)
        if self._camera is topics.IMAGE:
            return raw
        pixels = cv2.cvtColor(
            sensed.image.data.reshape(raw.height, raw.width, 3), cv2.COLOR_RGB2BGR
        )
        jpeg = cv2.imencode(".jpg", pixels)[1].tobytes()
        return CompressedImage(header=raw.header, format="jpeg", data=jpeg)


def placed(sensed: Readings) -> list[tuple[topics.Topic, object]]:
    """Return the messages that say where the robot is."""
    sent = dict(drivers.reports(ROS, sensed.odometry.stamp, replace(sensed, scan=None), None))
    return [(topic, sent[topic.name]) for topic in (topics.TF, topics.ODOM)]


def drive(probe: Probe, robots: Sequence[Driven]) -> None:
    """Let one tick pass, in which the robots report in turn."""
    for robot in robots:
        robot.tick()
        # By the clock's own beat, so that a late tick does not lower the sensors' rates.
        probe.wait(lambda: False, -time.monotonic() % (TICK / len(robots)))


def get_under_way(probe: Probe, robots: Sequence[Driven], ready: Callable[[], bool]) -> None:
    while not (ready() and all(r.physics.distance > WARM_UP and r.signals for r in robots)):
        if robots[0].physics.time > PATIENCE:
            sys.exit("the nodes did not start")
        drive(probe, robots)

"""The joypad node: Joy in; a person's command to the guard, and taught weights, out."""

import time

from heed_ros.msg import Override
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool, String

from heed.ros import topics
from heed.ros.host import Host, run
from heed.ros.parameters import JoypadParameters
from heed.ros.qos_events import PublisherEventCallbacks
from heed.ros.teaching.tuition import Tuition
from heed.teaching.pad import Grip, Pad
from heed.teaching.pad_profile import load_pad

WATCH = 0.05
"""s between looks for a pad that has fallen silent."""


class JoypadNode(Host[JoypadParameters]):
    """Relays each Joy message at once. Whatever takes longer is left to `Tuition`."""

    def __init__(self) -> None:
        super().__init__("joypad", JoypadParameters, "pad", "teaching")
        robot = self.load_robot()
        profile = load_pad(self.options.pad, confirm_button=self.options.confirm_button)
        self._pad = Pad(profile, robot, self.settings.pad)
        self._override = Override()
        self._overrides = self.advertise(topics.OVERRIDE)
        # Not latched, or a restarted guard would stop again. So one of its ears does not match.
        stop, quiet = topics.EMERGENCY_STOP, PublisherEventCallbacks(use_default_callbacks=False)
        self._stops = self.create_publisher(Bool, stop.name, stop.offered, event_callbacks=quiet)
        self._speech = self.advertise(topics.SPEECH)
        self._tuition = Tuition(self, robot, self._say)
        self.listen(topics.JOY, self._on_joy)
        self.every(WATCH, self._watch)

    def close(self) -> None:
        if grip := self._pad.lose():
            self._obey(grip)
        self._tuition.close()

    def _on_joy(self, message: Joy) -> None:
        self._obey(self._pad.step(time.monotonic(), message.axes, message.buttons))

    def _watch(self) -> None:
        if grip := self._pad.watch(time.monotonic()):
            self._obey(grip)

    def _obey(self, grip: Grip) -> None:
        if grip.stop:
            self._stops.publish(Bool(data=True))
        override = self._override
        if grip.command is not None:
            override.held, (override.forward, override.turn) = True, grip.command
            self._overrides.publish(override)
        self._tuition.follow(grip)  # so a takeover is on disk before the robot is seen to go on
        if grip.hands_back:
            self._overrides.publish(Override(held=False))
        if grip.complaint:
            self._say(grip.complaint, trouble=True)

    def _say(self, text: str, *, trouble: bool) -> None:
        if trouble:
            self.get_logger().warning(text)
        else:
            self.get_logger().info(text)
        self._speech.publish(String(data=text))


def main() -> None:
    run(JoypadNode)

"""Publishes what the tutor is told, so that a bag holds the lesson, even with no PyTorch here."""

from heed_ros import msg
from rclpy.serialization import deserialize_message

from heed.messages.fields import read_stamp
from heed.messages.lessons import lesson_message
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.messages.types import ROS
from heed.ros.parameters import JoypadParameters
from heed.teaching.cues import Kind, Transcript
from heed.teaching.pad import Grip


class Minutes:
    def __init__(self, node: Host[JoypadParameters]) -> None:
        lessons, settings = node.advertise(topics.LESSON), node.settings.teaching
        self._transcript = Transcript(
            lambda cue: lessons.publish(lesson_message(ROS, cue, settings))
        )
        self._decision = b""
        """The latest. It stays serialised while the person only watches."""
        self._takeovers = 0
        """Since the last keep, at most."""

    def take(self, decision: bytes, grip: Grip) -> None:
        self._decision = decision
        if grip.command is not None and grip.teaching:
            self._transcript.steer(self._time(), grip.command, teaches=any(grip.command))

    def follow(self, grip: Grip) -> None:
        if grip.order and not grip.spoilt:
            self.order(grip.order)
        elif self._transcript.steering and not grip.teaching:
            self.order("abandon" if grip.spoilt else "release")

    def order(self, kind: Kind, node: str = "") -> None:
        self._takeovers = 0 if kind == "keep" else self._takeovers + (kind in ("release", "prefer"))
        if self._decision:
            self._transcript.order(self._time(), kind, node)

    def undo(self) -> None:
        """Note that the whole lesson is taken back. To forget more than there is does nothing."""
        for _ in range(max(self._takeovers, 1)):
            self.order("forget")
        self._takeovers = 0

    def _time(self) -> float:
        return read_stamp(deserialize_message(self._decision, msg.Decision).stamp)

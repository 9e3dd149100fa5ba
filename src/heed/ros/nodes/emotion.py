"""The emotion node: percepts and decisions in; emotions, a mood and its expression out."""

from pathlib import Path

from heed_ros import msg
from rclpy.serialization import deserialize_message, serialize_message

from heed.emotion.emotion import PERIOD, Emotion
from heed.emotion.fear_file import write_fears
from heed.emotion.fear_memory import Fears
from heed.messages.moods import mood_message
from heed.messages.percepts import read_percepts
from heed.messages.standpoints import FEARED_PERIOD, feared_message
from heed.perception.percepts import Percepts
from heed.ros import topics
from heed.ros.host import run
from heed.ros.inner_node import InnerNode
from heed.ros.keeper import Keeper
from heed.ros.light_ring import LightRing
from heed.ros.messages.moods import feelings_message, read_doings
from heed.ros.messages.types import ROS
from heed.ros.parameters import EmotionParameters
from heed.ros.polling import waiting
from heed.ros.stored_fears import stored_fears

SAVING = 30.0
"""s between two looks for new fears to save."""
BARE = len(serialize_message(msg.Percepts()))
"""Bytes of percepts that hold no sweep, view or hazard, and so are outdated by the next."""


class EmotionNode(InnerNode[EmotionParameters]):
    def __init__(self) -> None:
        super().__init__("emotion", EmotionParameters, "emotion", PERIOD)
        self._percepts = self.poll(topics.PERCEPTS._replace(requested=topics.BATCHED), raw=True)
        robot = self.load_robot()
        self._emotion = Emotion(robot, self.settings.emotion)
        self._latest: Percepts | None = None
        fears = self.options.fears
        self._keeper = self._keep(Path(fears).expanduser()) if fears else None
        self._moods = self.advertise(topics.MOOD)
        self._feelings = self.advertise(topics.FEELINGS)
        self._feared = self.advertise(topics.FEARED)
        self._told: Fears | None = None
        self.every(FEARED_PERIOD, self._tell_fears)
        lit = self.options.light_ring and self.settings.emotion.enabled
        self._ring = LightRing(self, robot.light_ring if lit else None)

    def step(self, now: float, decision: msg.Decision) -> dict[str, float]:
        self._notice()
        signals = self._emotion.step(now, read_doings(decision))
        mood, percepts = self._emotion.mood, self._latest
        self._moods.publish(mood_message(ROS, now, mood))
        self._ring.show(mood, percepts)
        if percepts and self._feelings.get_subscription_count():
            feared, frame = self._emotion.fear.places(), self.options.map_frame
            self._feelings.publish(feelings_message(mood, percepts.pose, feared, frame))
        return signals

    def close(self) -> None:
        self._ring.give_back()
        if self._keeper:
            self._keeper.close()

    def _keep(self, path: Path) -> Keeper[Fears]:
        """Go on from a file, if there is one, and save into it."""
        fear, floor = self._emotion.fear, self.site.map
        fear.learned = stored_fears(path, floor)

        def write(fears: Fears, saved: Fears) -> None:
            if fears != saved:
                stored_fears(path, floor)  # what cannot be read is not written over
                write_fears(path, fears, floor)

        return Keeper(self, SAVING, lambda: fear.learned, write, "the fears are not saved")

    def _tell_fears(self) -> None:
        if (fear := self._emotion.fear).learned != self._told:
            self._told = fear.learned
            self._feared.publish(feared_message(ROS, fear.places()))

    def _notice(self) -> None:
        batch = waiting(self._percepts)
        for serialised in [each for each in batch[:-1] if len(each) > BARE] + batch[-1:]:
            self._latest = read_percepts(deserialize_message(serialised, msg.Percepts))
            self._emotion.notice(self._latest)


def main() -> None:
    run(EmotionNode)

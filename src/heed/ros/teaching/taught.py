"""The executive's side of teaching: its weights come in, and the outline of its memory goes out."""

import time
from pathlib import Path
from typing import Any

from heed_ros import msg

from heed.errors import InputError
from heed.executive.decision import Decision
from heed.executive.executive import Executive
from heed.home import default_weights_path
from heed.messages.keyframes import Keyframes
from heed.messages.teaching import read_snapshot
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.messages.types import ROS
from heed.teaching.stale import stale_weights
from heed.teaching.weights_file import read_weights


def weights_path(node: Host[Any], given: str) -> Path:
    """Return the file that was given, or else the one that this robot keeps across launches."""
    return (
        Path(given).expanduser().absolute() if given else default_weights_path(node.get_namespace())
    )


class Taught:
    """Starts from the weights file, and then takes each snapshot that the joypad node sends."""

    def __init__(self, node: Host[Any], executive: Executive, given: str) -> None:
        self._executive, self._log = executive, node.get_logger()
        self._keyframes = Keyframes(ROS, after=time.time_ns())
        self._checked: object = None
        path = weights_path(node, given)
        if path.exists():
            executive.weights = read_weights(path)
            self._log.info(f"uses the taught weights in {path}")
        elif given:
            self._log.warning(f"starts untaught, since {path} does not exist yet")
        self._publisher = node.advertise(topics.KEYFRAME)
        node.listen(topics.WEIGHTS, self._on_weights)

    def keyframe(self, decision: Decision) -> int:
        """Return the id of the keyframe that explains a decision, having sent it if it is due."""
        if self._executive.library is not self._checked:  # at the start, and after a reload
            self._checked = self._executive.library
            for stale in stale_weights(self._executive.weights, self._executive):
                self._log.warning(str(stale))
        if (message := self._keyframes.due(decision)) is not None:
            self._publisher.publish(message)
        return self._keyframes.id

    def _on_weights(self, message: msg.Weights) -> None:
        try:
            self._executive.weights = read_snapshot(message)
        except InputError as error:
            self._log.warning(f"ignored a message on {topics.WEIGHTS.name}: {error}")

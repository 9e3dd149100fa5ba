"""The motivation node: percepts and the decisions' signals in, needs out."""

from array import array

from heed_ros import msg
from rclpy.serialization import deserialize_message
from std_srvs.srv import Trigger

from heed.errors import InputError
from heed.motivation.motivation import Motivation
from heed.pilot import library_of
from heed.ros import topics
from heed.ros.control.names import RELOAD_MOTIVATION
from heed.ros.host import Host, run
from heed.ros.messages.fields import read_values, stamp_message
from heed.ros.messages.percepts import read_percepts
from heed.ros.parameters import Parameters


class MotivationNode(Host[Parameters]):
    """Messages arrive as bytes, and only the four a second that are used are deserialised."""

    def __init__(self) -> None:
        super().__init__("motivation", Parameters, "needs")
        needs = library_of(self.site).needs
        self._motivation = Motivation(self.site.robot, needs, self.settings.needs)
        self._percepts: bytes | None = None
        self._signals = self.advertise(topics.SIGNALS)
        self.listen(topics.PERCEPTS, self._on_percepts, raw=True)
        self.listen(topics.DECISION, self._on_decision, raw=True)
        self.create_service(RELOAD_MOTIVATION.type, RELOAD_MOTIVATION.name, self._reload)

    def _on_percepts(self, serialised: bytes) -> None:
        self._percepts = serialised

    def _on_decision(self, serialised: bytes) -> None:
        now = self.now()
        if not now or not self._motivation.is_due(now):
            return
        latest, self._percepts = self._percepts, None
        percepts = read_percepts(deserialize_message(latest, msg.Percepts)) if latest else None
        signals = read_values(deserialize_message(serialised, msg.Decision).signals)
        needs = self._motivation.step(now, percepts, signals)
        values = array("d", needs.values())
        self._signals.publish(
            msg.Signals(stamp=stamp_message(now), names=list(needs), values=values)
        )

    def _reload(self, _: Trigger.Request, reply: Trigger.Response) -> Trigger.Response:
        try:
            self._motivation.declare(library_of(self.load_site()).needs)
        except InputError as error:
            reply.message = str(error)
        reply.success = not reply.message
        return reply


def main() -> None:
    run(MotivationNode)

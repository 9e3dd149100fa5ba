"""The motivation node: percepts and the decisions' signals in, needs out."""

from heed_ros import msg

from heed.messages.fields import read_values
from heed.messages.percepts import read_percepts
from heed.motivation.motivation import PERIOD, Motivation
from heed.pilot import library_of
from heed.ros import topics
from heed.ros.control.names import RELOAD_MOTIVATION
from heed.ros.control.serving import serve
from heed.ros.host import run
from heed.ros.inner_node import InnerNode
from heed.ros.parameters import Parameters
from heed.ros.polling import waiting


class MotivationNode(InnerNode[Parameters]):
    def __init__(self) -> None:
        super().__init__("motivation", Parameters, "needs", PERIOD)
        self._percepts = self.poll(topics.PERCEPTS._replace(requested=topics.NEWEST))
        needs = library_of(self.site).needs
        self._motivation = Motivation(self.site.robot, needs, self.settings.needs)
        serve(self, RELOAD_MOTIVATION, self._reload)

    def step(self, now: float, decision: msg.Decision) -> dict[str, float]:
        latest = waiting(self._percepts)
        percepts = read_percepts(latest[-1]) if latest else None
        return self._motivation.step(now, percepts, read_values(decision.signals))

    def _reload(self, _: object) -> None:
        self._motivation.declare(library_of(self.load_site()).needs)


def main() -> None:
    run(MotivationNode)

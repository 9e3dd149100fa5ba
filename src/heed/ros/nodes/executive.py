"""The executive node: percepts and signals in; a command, a decision and requests out."""

import math

from geometry_msgs.msg import TwistStamped
from heed_ros import msg

from heed.errors import InputError
from heed.perception.percepts import Percepts
from heed.pilot import Pilot
from heed.ros import topics
from heed.ros.control.desk import Desk
from heed.ros.effects import EffectsClient
from heed.ros.host import Host, run
from heed.ros.messages.decisions import decision_message
from heed.ros.messages.fields import read_values
from heed.ros.messages.percepts import read_percepts
from heed.ros.parameters import ExecutiveParameters
from heed.ros.sources import Sources
from heed.ros.views import Views
from heed.ros.worker import Worker

EARLY = 0.7
"""The share of a period after which a cycle may begin, so that jitter does not skip one."""
LATE = 3.0
"""The periods after which percepts are stale, and a cycle runs without them."""


class ExecutiveNode(Host[ExecutiveParameters]):
    """Runs a cycle at once on a sweep, a view, a hazard or an order; on a pose, at its own rate.

    No cycle runs before the first percepts, unless an action can drive the base itself. Only a
    cycle with fresh percepts sends a command, so the guard stops a robot that has none. Ages are
    by this node's clock, never by a stamp.
    """

    def __init__(self) -> None:
        super().__init__("executive", ExecutiveParameters, "executive", "navigation", "search")
        self._worker = Worker(preload="heed.pilot")
        self._pilot = Pilot(self.site, self.settings, self._worker, stand_ins=False)
        self._period = 1 / self.settings.executive.rate
        self._stepped = self._perceived = -math.inf
        self._signals: dict[str, float] = {}
        self._command = TwistStamped()
        self._commands = self.advertise(topics.COMMAND)
        self._decisions = self.advertise(topics.DECISION)
        self._effects = EffectsClient(self, self._pilot)
        self._views = Views(self, self._pilot)
        self._sources = Sources(self, self._step_again)
        self._sources.bind(self._pilot.executive.library)
        self._desk = Desk(self, self._pilot, self._sources, self._effects, self._obey)
        self.listen(topics.PERCEPTS, self._on_percepts)
        self.listen(topics.SIGNALS, self._on_signals)
        self.every(self._period, self._watch)

    def close(self) -> None:
        self._send(0.0, 0.0)
        self._effects.close()
        self._desk.close()
        self._worker.shutdown(cancel_futures=True)

    def _on_percepts(self, message: msg.Percepts) -> None:
        now = self.now()
        news = message.sweep or message.view or message.hazards
        if now and (news or self._age(self._perceived, now) >= EARLY):
            self._perceived, self._command.header.stamp = now, message.stamp
            self._desk.status.note(message)
            self._step(now, read_percepts(message))

    def _on_signals(self, message: msg.Signals) -> None:
        try:
            signals = read_values(message)
            for name in signals:
                self._pilot.executive.check_fed(name)
        except InputError as error:
            ignored = f"ignored a message on {topics.SIGNALS.name}: {error}"
            self.get_logger().warning(ignored, throttle_duration_sec=10)
        else:
            self._signals |= signals

    def _watch(self) -> None:
        if self._age(self._stepped, self.now()) >= LATE:
            self._step_again()

    def _obey(self) -> None:
        """Put an order into effect now. The guard would keep the last command a while longer."""
        if self._age(self._perceived, self.now()) >= LATE:
            self._send(0.0, 0.0)
        self._step_again()

    def _step_again(self) -> None:
        # A robot that starts on its dock has no scan, and so no pose, until it has undocked.
        now, library = self.now(), self._pilot.executive.library
        if math.isfinite(self._perceived) or (now and library.has_self_driving):
            self._step(now, None)

    def _age(self, time: float, now: float) -> float:
        """Return the periods since a time; a rewound clock counts as time passed."""
        return abs(now - time) / self._period

    def _step(self, now: float, percepts: Percepts | None) -> None:
        signals, self._signals, self._stepped = self._signals | self._sources.collect(), {}, now
        outcomes, stopped = self._effects.collect(), self._desk.status.stopped
        decision = self._pilot.step(now, percepts, signals, outcomes, overruled=stopped)
        if self._age(self._perceived, now) < LATE:
            self._send(decision.values["forward"], decision.values["turn"])
        self._effects.send(decision.requests, decision.cancels)
        self._decisions.publish(decision_message(decision))
        self._desk.note(decision)
        self._views.show(decision)

    def _send(self, forward: float, turn: float) -> None:
        twist = self._command.twist
        twist.linear.x, twist.angular.z = float(forward), float(turn)
        self._commands.publish(self._command)


def main() -> None:
    run(ExecutiveNode)

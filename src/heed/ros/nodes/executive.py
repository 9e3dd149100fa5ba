"""The executive node: percepts and signals in; a command, a decision and requests out."""

import math

from geometry_msgs.msg import TwistStamped
from heed_ros import msg

from heed.errors import InputError
from heed.perception.percepts import Percepts
from heed.pilot import Pilot
from heed.ros import topics
from heed.ros.effects import EffectsClient
from heed.ros.host import Host, run
from heed.ros.messages.decisions import decision_message
from heed.ros.messages.fields import read_values, stamp_message
from heed.ros.messages.percepts import read_percepts
from heed.ros.parameters import EffectParameters
from heed.ros.worker import Worker

EARLY = 0.7
"""The share of a period after which a cycle may begin, so that jitter does not skip one."""
LATE = 3.0
"""The periods without percepts after which a cycle runs with none."""


class ExecutiveNode(Host[EffectParameters]):
    """Runs a cycle at once on a sweep, a view or a hazard, and on a mere pose at its own rate.

    Only a cycle that had percepts sends a command, so the guard stops a robot that has none.
    """

    def __init__(self) -> None:
        super().__init__("executive", EffectParameters, "executive", "navigation", "search")
        self._worker = Worker(preload="heed.pilot")
        self._pilot = Pilot(self.site, self.settings, self._worker, stand_ins=False)
        self._period = 1 / self.settings.executive.rate
        self._stepped: float | None = None
        self._signals: dict[str, float] = {}
        self._effects = EffectsClient(self, self._pilot)
        self._command = TwistStamped()
        self._commands = self.advertise(topics.COMMAND)
        self._decisions = self.advertise(topics.DECISION)
        self.listen(topics.PERCEPTS, self._on_percepts)
        self.listen(topics.SIGNALS, self._on_signals)
        self.every(self._period, self._watch)

    def close(self) -> None:
        self._send(0.0, 0.0, self.now())
        self._worker.shutdown(cancel_futures=True)

    def _on_percepts(self, message: msg.Percepts) -> None:
        now = self.now()
        news = message.sweep or message.view or message.hazards
        if now and (news or self._idle(now) >= EARLY):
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
        now = self.now()
        if self._stepped is not None and self._idle(now) >= LATE:
            self._step(now, None)

    def _idle(self, now: float) -> float:
        """Return the periods since the last cycle; a rewound clock counts as time passed."""
        return math.inf if self._stepped is None else abs(now - self._stepped) / self._period

    def _step(self, now: float, percepts: Percepts | None) -> None:
        signals, self._signals, self._stepped = self._signals, {}, now
        decision = self._pilot.step(now, percepts, signals, self._effects.collect())
        if percepts:
            values = decision.values
            self._send(values.get("forward", 0.0), values.get("turn", 0.0), percepts.time)
        self._effects.send(decision.requests, decision.cancels)
        self._decisions.publish(decision_message(decision))
        for task in decision.ended:
            reason = f": {task.reason}" if task.reason else ""
            self.get_logger().info(f"{task.name} {task.status}{reason}")

    def _send(self, forward: float, turn: float, stamp: float) -> None:
        message = self._command
        message.header.stamp = stamp_message(stamp)
        message.twist.linear.x, message.twist.angular.z = float(forward), float(turn)
        self._commands.publish(message)


def main() -> None:
    run(ExecutiveNode)

"""The executive node: percepts and signals in; a command, a decision and requests out."""

import math
from importlib import import_module

from geometry_msgs.msg import TwistStamped
from heed_ros import msg

from heed.errors import InputError
from heed.messages.decisions import decision_message
from heed.messages.fields import read_values
from heed.messages.percepts import read_percepts
from heed.perception.percepts import Percepts
from heed.pilot import Pilot
from heed.ros import topics
from heed.ros.chart import Chart
from heed.ros.control.desk import Desk
from heed.ros.effects import EffectsClient
from heed.ros.host import run
from heed.ros.messages.types import ROS
from heed.ros.parameters import ExecutiveParameters
from heed.ros.polling import PollingHost
from heed.ros.radio import Radio
from heed.ros.sources import Sources
from heed.ros.teaching.taught import Taught
from heed.ros.views import Views
from heed.worker import Worker

EARLY = 0.7
"""The share of a period after which a cycle may begin, so that jitter does not skip one."""
LATE = 3.0
"""The periods after which percepts are stale, and a cycle runs without them."""


class ExecutiveNode(PollingHost[ExecutiveParameters]):
    """Runs a cycle at once on a sweep, a view, a hazard or an order; on a pose, at its own rate.

    Cycles begin once the signals' topics have had the time to say what they have latched. Without
    fresh percepts only a velocity topic's command is sent, so the guard stops any other motion.
    Nor is a bulletin, so teammates take over from a robot that no longer knows where it is; but a
    stop is still passed on. Ages are by this node's clock, never by a stamp.
    """

    def __init__(self) -> None:
        stages = "executive", "navigation", "search", "team"
        super().__init__("executive", ExecutiveParameters, *stages)
        import_module("cv2")  # now, rather than in the first cycle that looks along a route
        self._worker = Worker(preload="heed.world.distances")
        self._pilot = Pilot(self.site, self.settings, self._worker, stand_ins=False)
        self._period = 1 / self.settings.executive.rate
        self._stepped = self._perceived = -math.inf
        self._begun = self._relaying = False
        self._command = TwistStamped()
        self._commands = self.advertise(topics.COMMAND)
        self._decisions = self.advertise(topics.DECISION)
        self._radio = Radio(self, self._pilot.team) if self._pilot.team.active else None
        self._taught = Taught(self, self._pilot.executive, self.options.weights)
        self._effects = EffectsClient(self, self._pilot)
        self._chart = Chart(self, self._pilot.world, self.options.map_frame)
        self._sources = Sources(self, self._step_again)
        self._sources.bind(self._pilot.executive.library)
        self._desk = Desk(self, self._pilot, self._sources, self._effects, self._obey)
        self._views = Views(self, self._pilot, self._desk)
        self._heard_before = self._pilot.state().signals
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
        if self._may_step(now) and (news or self._age(self._perceived, now) >= EARLY):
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
            self._sources.put(signals)
            self._desk.hear(signals)

    def _watch(self) -> None:
        if self._age(self._stepped, self.now()) >= LATE:
            self._step_again()

    def _obey(self) -> None:
        """Put an order into effect now. The guard would keep the last command a while longer."""
        if self._age(self._perceived, self.now()) >= LATE:
            self._send(0.0, 0.0)
        self._step_again()

    def _step_again(self) -> None:
        if self._may_step(now := self.now()):
            self._step(now, None)

    def _may_step(self, now: float) -> bool:
        self._begun = self._begun or self._sources.settled(self._heard_before)
        return self._begun and now != 0

    def _age(self, time: float, now: float) -> float:
        """Return the periods since a time; a rewound clock counts as time passed."""
        return abs(now - time) / self._period

    def _step(self, now: float, percepts: Percepts | None) -> None:
        signals, outcomes, self._stepped = self._sources.collect(), self._effects.collect(), now
        # Tasks lose no time while the robot waits to be localised. But one that starts on its dock
        # has no scan, and so no pose, until an action has undocked it.
        unplaced = (
            self._perceived == -math.inf and not self._pilot.executive.library.has_self_driving
        )
        overruled = bool(self._desk.status.overruled_by) or unplaced
        self._pilot.world.unheeded = self._desk.status.unheeded
        if self._radio:
            self._radio.hear(now)
        decision = self._pilot.step(now, percepts, signals, outcomes, overruled=overruled)
        relayed = self._pilot.relayed(decision)
        if fresh := self._age(self._perceived, now) < LATE:
            self._send(decision.values["forward"], decision.values["turn"])
        elif relayed is not None or self._relaying:
            self._send(*relayed or (0.0, 0.0))
        self._relaying = relayed is not None
        if self._radio and (fresh or self._radio.owes_a_stop):
            self._radio.tell(now)
        self._effects.send(decision.requests, decision.cancels)
        self._decisions.publish(decision_message(ROS, decision, self._taught.keyframe(decision)))
        self._desk.note(decision)
        self._views.show(decision)
        self._chart.step()

    def _send(self, forward: float, turn: float) -> None:
        twist = self._command.twist
        twist.linear.x, twist.angular.z = float(forward), float(turn)
        self._commands.publish(self._command)


def main() -> None:
    run(ExecutiveNode)

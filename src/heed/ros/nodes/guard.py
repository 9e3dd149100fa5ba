"""The guard node: the only publisher of cmd_vel. Its first and its last message are zero."""

import math
import sys
import time
from contextlib import closing
from functools import partial

from geometry_msgs.msg import TwistStamped
from heed_ros.msg import GuardState, Override
from nav_msgs import msg as nav
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from heed.geometry import Velocity
from heed.guard.guard import HANDS_OFF, NO_COMMAND, STILL, Guard
from heed.messages.sensors import read_odometry, read_scan, read_twist
from heed.readings import Odometry, Readings, Scan
from heed.ros import topics
from heed.ros.control import names
from heed.ros.guard_clock import GuardClock
from heed.ros.hazards import Hazards
from heed.ros.host import Host, run
from heed.ros.latch import Latch
from heed.ros.parameters import GuardParameters
from heed.ros.qos_events import SubscriptionEventCallbacks
from heed.ros.standby import Standby
from heed.ros.wheels import Wheels

SILENCE = 0.06
"""s without a scan or a command after which the watchdog steps the guard: over a 20 Hz cycle."""
WATCH = 0.05
"""s between the watchdog's turns. With `guard.timeout`, it makes under half a second."""
IN_HAND = 0.5
"""s after a person's last command in which nobody else may hand the wheels back."""


class GuardNode(Host[GuardParameters]):
    """Steps the guard on every scan, command and hazard, and by a watchdog when none comes."""

    def __init__(self, standby: Standby) -> None:
        super().__init__("guard", GuardParameters, "guard")
        robot = self.load_robot()
        in_team = self.options.in_team or (not self.options.robot and bool(self.site.team))
        self._guard = Guard(robot, self.settings.guard, in_team=in_team)
        self._guard_clock = GuardClock() if self.get_parameter("use_sim_time").value else None
        self._latch = Latch(self.state_file("emergency_stop"))
        self._odometry: Odometry | None = None
        self._heard = self._reported = 0.0
        self._overridden = False
        """Outlasts the joypad node, so that its death hands nothing back."""
        self._held_at = -math.inf
        self._standby = standby
        self._wheels = Wheels(self, self.options.stamped, standby)
        self._hazards = Hazards(self, robot.hazards, self._step)
        self._state = GuardState()
        self._states = self.advertise(topics.GUARD_STATE)
        self.listen(topics.SCAN, self._on_scan)
        self.listen(topics.ODOM, self._on_odometry)
        self.listen(topics.COMMAND, self._on_command)
        self.listen(topics.OVERRIDE, self._on_override)
        self.listen(topics.HANDS_OFF, lambda _: self._step(hands_off=True))
        # The first never loses a stop, the second matches any publisher, and the third hears a
        # stop that was latched before this node began. That some do not match is no news.
        stop, quiet = topics.EMERGENCY_STOP, SubscriptionEventCallbacks(use_default_callbacks=False)
        for qos in (topics.RELIABLE, topics.QUEUED, topics.LAST_LATCHED):
            self.create_subscription(Bool, stop.name, self._on_stop, qos, event_callbacks=quiet)
        self.create_service(SetBool, topics.EMERGENCY_STOP.name, self._serve_stop)
        self.create_service(Trigger, names.HAND_BACK.name, self._serve_hand_back)
        self.every(WATCH, self._watch)
        if self._latch.engaged:
            self._announce_stop()

    def close(self) -> None:
        self._wheels.close()

    def _on_scan(self, message: LaserScan) -> None:
        self._step(scan=read_scan(message))

    def _on_odometry(self, message: nav.Odometry) -> None:
        self._odometry = read_odometry(message)

    def _on_command(self, message: TwistStamped) -> None:
        if not self._overridden:
            self._step(command=read_twist(message.twist) if self._wheels.ready else None)

    def _on_override(self, message: Override) -> None:
        if message.held:
            self._overridden, self._held_at = True, time.monotonic()
            self._step(command=Velocity(message.forward, message.turn))
        elif self._overridden:
            self._overridden = False
            self._step(command=STILL)

    def _serve_hand_back(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self._overridden and time.monotonic() - self._held_at < IN_HAND:
            response.message = "someone is driving. The robot goes on when they let go."
            return response
        self._on_override(Override(held=False))
        response.success, response.message = True, "the executive has the wheels"
        return response

    def _on_stop(self, message: Bool) -> None:
        if message.data and not self._latch.engaged:
            self._serve_stop(SetBool.Request(data=True), SetBool.Response())

    def _serve_stop(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        try:
            if request.data:
                self._wheels.send(STILL)  # before the disk is waited for
                self._announce_stop()
                self._latch.engage()
            else:
                self._latch.release()
            response.success, response.message = True, "stopped" if request.data else "released"
        except OSError as error:
            response.message = f"stopped, but the latch cannot be changed on disk: {error}"
            self.get_logger().error(response.message)
        self._step()
        return response

    def _announce_stop(self) -> None:
        service = self.resolve_service_name(topics.EMERGENCY_STOP.name)
        self.get_logger().warning(
            "emergency stop. To release it: "
            f"ros2 service call {service} std_srvs/srv/SetBool '{{data: false}}'"
        )

    def _watch(self) -> None:
        if self._standby.lost:
            sys.exit("the guard ends, as its standby process is gone")
        if time.monotonic() - self._heard > SILENCE or self._guard.overdue(self._time()):
            self._step()

    def _time(self) -> float:
        wall = time.monotonic()
        return self._guard_clock.read(self.now(), wall) if self._guard_clock else wall

    def _step(
        self, scan: Scan | None = None, command: Velocity | None = None, *, hands_off: bool = False
    ) -> None:
        readings = Readings(scan, self._odometry, hazards=self._hazards.present)
        stop, held = self._latch.engaged, self._overridden
        state = self._guard.step(
            self._time(), readings, command, stop=stop, hands_off=hands_off, overridden=held
        )
        # The base is handed over at rest, in case the action never commands it.
        if state.reason != HANDS_OFF or self._wheels.sent != STILL:
            self._wheels.send(state.command)
        self._odometry, wall = None, time.monotonic()
        if scan or command:
            self._heard = wall
        if held and state.reason == NO_COMMAND:
            self.get_logger().warning(
                "the joypad has the wheels, and is silent. See `heed status`.",
                throttle_duration_sec=60,
            )
        # The report of a scan would wake the executive just ahead of that scan's percepts.
        if not scan or state.reason != self._state.reason or wall - self._reported > SILENCE:
            message, self._reported = self._state, wall
            message.stamp = self.get_clock().now().to_msg()
            message.forward, message.turn = map(float, state.command)
            message.reason, message.stopped, message.overridden = state.reason, stop, held
            self._states.publish(message)


def main() -> None:
    with closing(Standby()) as standby:
        run(partial(GuardNode, standby))

"""The guard node: the only publisher of cmd_vel. Its first and its last message are zero."""

import time

from geometry_msgs.msg import TwistStamped
from heed_ros.msg import GuardState
from nav_msgs import msg as nav
from rclpy.duration import Duration
from sensor_msgs.msg import LaserScan

from heed.geometry import Velocity
from heed.guard import Guard
from heed.readings import Odometry, Readings, Scan
from heed.ros import topics
from heed.ros.guard_clock import GuardClock
from heed.ros.host import Host, run
from heed.ros.messages.fields import stamp_message
from heed.ros.messages.sensors import read_odometry, read_scan, read_twist
from heed.ros.parameters import WheelParameters

SILENCE = 0.06
"""s without a scan or a command after which the watchdog steps the guard: over a 20 Hz cycle."""
WATCH = 0.05
"""s between the watchdog's turns."""
FAREWELL = Duration(seconds=0.5)
"""The longest wait for the base to confirm the last zero."""


class GuardNode(Host[WheelParameters]):
    """Steps the guard on every scan and every command, and by a watchdog when neither comes."""

    def __init__(self) -> None:
        super().__init__("guard", WheelParameters, "guard")
        self._guard = Guard(self.site.robot, self.settings.guard)
        self._guard_clock = GuardClock() if self.get_parameter("use_sim_time").value else None
        self._odometry: Odometry | None = None
        self._heard = 0.0
        self._zero_heard = False
        self._twist = TwistStamped()
        self._wheels = self.advertise(
            topics.WHEELS if self.options.stamped else topics.UNSTAMPED_WHEELS
        )
        self._states = self.advertise(topics.GUARD_STATE)
        self.listen(topics.SCAN, self._on_scan)
        self.listen(topics.ODOM, self._on_odometry)
        self.listen(topics.COMMAND, self._on_command)
        self.every(WATCH, self._watch)

    def close(self) -> None:
        self._send(Velocity(), self.now())
        self._wheels.wait_for_all_acked(FAREWELL)

    def _on_scan(self, message: LaserScan) -> None:
        self._step(scan=read_scan(message))

    def _on_odometry(self, message: nav.Odometry) -> None:
        self._odometry = read_odometry(message)

    def _on_command(self, message: TwistStamped) -> None:
        self._step(command=read_twist(message.twist))

    def _watch(self) -> None:
        if time.monotonic() - self._heard > SILENCE:
            self._step()

    def _step(self, scan: Scan | None = None, command: Velocity | None = None) -> None:
        if not self._zero_heard:
            # What is published before discovery is lost, so no command counts until the base
            # has been found and sent a zero.
            self._zero_heard = self._wheels.get_subscription_count() > 0
            command = None
        stamp, wall = self.now(), time.monotonic()
        now = self._guard_clock.read(stamp, wall) if self._guard_clock else wall
        state = self._guard.step(now, Readings(scan=scan, odometry=self._odometry), command)
        self._send(state.command, stamp)
        self._odometry = None
        if scan or command:
            self._heard = wall
        forward, turn = map(float, state.command)
        self._states.publish(
            GuardState(
                stamp=self._twist.header.stamp, forward=forward, turn=turn, reason=state.reason
            )
        )

    def _send(self, command: Velocity, stamp: float) -> None:
        message = self._twist
        message.header.stamp = stamp_message(stamp)
        message.twist.linear.x, message.twist.angular.z = map(float, command)
        self._wheels.publish(message if self.options.stamped else message.twist)


def main() -> None:
    run(GuardNode)

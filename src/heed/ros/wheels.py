"""The guard's cmd_vel, in whichever of its two types the base listens for."""

import os
import time
from contextlib import suppress
from typing import Any

from heed.geometry import Velocity
from heed.guard.guard import STILL
from heed.ros import topics
from heed.ros.connections import ONLOOKERS
from heed.ros.host import Host
from heed.ros.outlet import Outlet
from heed.ros.parameters import USUALLY_STAMPED, Switch
from heed.ros.standby import Beat, Standby

TYPES = {True: "geometry_msgs/msg/TwistStamped", False: "geometry_msgs/msg/Twist"}
"""By the value of the parameter `stamped`."""
LOOK = 0.25
"""s between looks at the subscribers."""


class Wheels:
    _outlet: Outlet
    _zeroed: int
    """How many subscribers there were when the last message was sent."""

    def __init__(self, node: Host[Any], stamped: Switch, standby: Standby) -> None:
        self._node, self._standby = node, standby
        self._follows = stamped == "auto"
        self._deaf: set[str] = set()
        self.sent = STILL
        self._unusual = node.state_file("cmd_vel_unusual")
        """Exists while the base was last found to take the type that is not the usual one."""
        found = os.path.exists(self._unusual) != USUALLY_STAMPED  # noqa: PTH110 (never raises)
        self._open(found if stamped == "auto" else stamped)
        node.every(LOOK, self._look)

    @property
    def ready(self) -> bool:
        """Whether anyone has been sent a zero, and could be sent one by the standby.

        What is published before discovery is lost.
        """
        return self._zeroed > 0 and self._standby.heard

    def send(self, command: Velocity) -> None:
        """Publish a command; in its place a zero, if there is a subscriber that has had none."""
        listeners, now = self._outlet.listeners, self._node.get_clock().now()
        self.sent = command if self.ready and 0 < listeners <= self._zeroed else STILL
        self._zeroed = listeners
        # In this order, wherever the guard dies, the standby knows if the wheels may be turning.
        if self.sent != STILL:
            self._beat(now.nanoseconds, self._node.settings.guard.timeout)
        self._outlet.send(self.sent, now)
        if self.sent == STILL:
            self._beat(now.nanoseconds, None)

    def close(self) -> None:
        self.send(STILL)
        self._outlet.close()

    def _open(self, stamped: bool) -> None:
        self._outlet = Outlet(self._node, topics.WHEELS.name, stamped=stamped)
        self._zeroed = 0

    def _beat(self, now: int, patience: float | None) -> None:
        space, outlet = self._node.get_namespace(), self._outlet
        epoch = now - time.monotonic_ns()
        self._standby.tell(Beat(space, outlet.topic, outlet.stamped, epoch, patience))

    def _remember(self) -> None:
        """Spare the next guard the search, during which the base would keep its last command."""
        with suppress(OSError):
            if self._outlet.stamped == USUALLY_STAMPED:
                self._unusual.unlink()
            else:
                self._unusual.parent.mkdir(parents=True, exist_ok=True)
                self._unusual.touch()

    def _look(self) -> None:
        """Change the type if nobody takes this one; or else name whoever takes the other."""
        topic, stamped, log = self._outlet.topic, self._outlet.stamped, self._node.get_logger()
        if self._node.count_subscribers(topic) == self._outlet.listeners:
            return
        ours, other = TYPES[stamped], TYPES[not stamped]
        listeners = [
            listener
            for listener in self._node.get_subscriptions_info_by_topic(topic)
            if not listener.node_name.startswith(ONLOOKERS)
        ]
        deaf = {listener.node_name for listener in listeners if listener.topic_type == other}
        if deaf and self._follows and all(each.topic_type != ours for each in listeners):
            self.close()
            self._open(not stamped)
            self._remember()
            log.info(f"{topic} is now {other}, which its subscribers take")
            return
        for name in deaf - self._deaf:
            log.warning(
                f"'{name}' takes {topic} as {other}, but the guard sends {ours}. "
                f"If that is the base, set stamped:={str(not stamped).lower()}"
            )
        self._deaf = deaf

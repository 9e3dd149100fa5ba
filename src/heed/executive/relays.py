"""Leaves that stand for something outside Heed: a velocity topic, an action or a service."""

from collections.abc import Mapping
from typing import Any

from py_trees.common import Status

from heed.executive.behaviour import Behaviour, Effect
from heed.executive.effects import Request
from heed.executive.schemas import Signal, VelocityTopic

SELF = "self"
"""In place of a velocity topic: the action drives the base itself."""
WHEELS = ("forward", "turn")
LONGEST_HOLD = 0.5
"""s; a topic with no timeout contends for ever, but its last velocity lasts only this long."""


def velocity_signals(velocity: VelocityTopic | None) -> dict[str, Signal]:
    """Return the signals through which the host feeds a velocity topic in."""
    if velocity is None or velocity.topic == SELF:
        return {}
    lapsing = Signal(timeout=velocity.timeout or LONGEST_HOLD)
    live = lapsing if velocity.timeout else Signal(default=1.0)
    return {f"{velocity.topic}.{wheel}": lapsing for wheel in WHEELS} | {
        f"{velocity.topic}.live": live
    }


class VelocityRelay(Behaviour):
    """Proposes what a velocity topic last said."""

    def __init__(self, topic: str, claims: tuple[str, ...]) -> None:
        super().__init__(topic)
        self._signals = _wheel_signals(topic, claims)

    def update(self) -> Status:
        self.propose(**{wheel: self.signal(name) for wheel, name in self._signals.items()})
        return Status.RUNNING


class RemoteCall(Effect):
    """Asks the host to call a ROS action or service, and passes on the velocity that it sends."""

    def __init__(
        self,
        kind: str,
        call: Mapping[str, Any],
        topic: str | None,
        claims: tuple[str, ...],
        handling: tuple[str, str] | None,
    ) -> None:
        """`handling` is what success means for the robot's load, such as ("pick", "red")."""
        server, interface, message = call.values()
        drives = topic == SELF
        super().__init__(kind, server=server, interface=interface, message=message, drives=drives)
        self.arguments["handling"] = handling
        self._signals = _wheel_signals(topic, claims) if topic and not drives else {}

    def update(self) -> Status:
        status = super().update()
        if status is Status.RUNNING:
            self.propose(**{wheel: self.signal(name) for wheel, name in self._signals.items()})
        return status


def meaning_of(request: Request) -> Request:
    """Return the pick or the drop that an action or a service stands for, or else the request."""
    if handling := request.arguments.get("handling"):
        return Request(request.id, handling[0], {"object": handling[1]})
    return request


def _wheel_signals(topic: str, claims: tuple[str, ...]) -> dict[str, str]:
    return {wheel: f"{topic}.{wheel}" for wheel in WHEELS if wheel in claims}

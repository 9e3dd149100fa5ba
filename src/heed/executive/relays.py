"""Leaves that stand for something outside Heed: a velocity topic, an action or a service."""

from typing import Any

from py_trees.common import Status

from heed.executive.behaviour import Behaviour, Effect
from heed.executive.schemas import Signal, VelocityTopic

SELF = "self"
"""In place of a velocity topic: the action drives the base itself."""
WHEELS = ("forward", "turn")


def velocity_signals(velocity: VelocityTopic | None) -> dict[str, Signal]:
    """Return the signals through which the host feeds a velocity topic in."""
    if velocity is None or velocity.topic == SELF:
        return {}
    return {f"{velocity.topic}.{x}": Signal(timeout=velocity.timeout) for x in (*WHEELS, "live")}


class VelocityRelay(Behaviour):
    """Proposes what a velocity topic last said."""

    def __init__(self, topic: str, claims: tuple[str, ...]) -> None:
        super().__init__(topic)
        self._signals = {wheel: f"{topic}.{wheel}" for wheel in WHEELS if wheel in claims}

    def update(self) -> Status:
        self.propose(**{wheel: self.signal(name) for wheel, name in self._signals.items()})
        return Status.RUNNING


def remote_call(kind: str, server: str, interface: str, message: Any, *, drives: bool) -> Effect:
    """Return the leaf that asks the host to call a ROS action or service."""
    return Effect(kind, server, server=server, interface=interface, message=message, drives=drives)

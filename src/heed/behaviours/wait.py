"""A leaf that does nothing."""

from py_trees.common import Status

from heed.executive.behaviour import Behaviour


class Wait(Behaviour):
    """Proposes zero for whatever it claims, and never ends."""

    def update(self) -> Status:
        return Status.RUNNING

"""Leaves that do nothing, for ever or for a while."""

import math

from py_trees.common import Status

from heed.errors import InputError
from heed.executive.behaviour import Behaviour


class Wait(Behaviour):
    """Proposes zero for whatever it claims, and succeeds `seconds` after it was released."""

    def __init__(self, name: str | None = None, seconds: float | str = math.inf) -> None:
        super().__init__(name)
        if isinstance(seconds, str) or not seconds >= 0:
            raise InputError(f"expected the seconds to wait, such as 5 or 0.5, got '{seconds}'")
        self._seconds = seconds
        self._until = math.inf

    def initialise(self) -> None:
        self._until = self.now + self._seconds

    def update(self) -> Status:
        return Status.SUCCESS if self.now >= self._until else Status.RUNNING

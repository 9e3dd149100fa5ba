"""A standing task starts when its `when` holds, and goes on `until` another condition does."""

import math
from dataclasses import dataclass

from heed.errors import Origin
from heed.executive.schemas import Standing
from heed.executive.tasks import Task

RETRY_AFTER = 1.0
"""s; the least cooldown after a failure, lest a task that fails at once start in every cycle."""


@dataclass(eq=False)
class Duty:
    """One standing task, with its state between runs."""

    written: Standing
    origin: Origin
    task: Task | None = None
    rested: float = math.inf

    def pass_time(self, seconds: float) -> None:
        self.rested = 0.0 if self.is_running else self.rested + seconds

    @property
    def is_running(self) -> bool:
        return self.task is not None and self.task.status == "running"

    @property
    def may_start(self) -> bool:
        if self.task is None:
            return True
        least = RETRY_AFTER if self.task.status == "failed" else 0.0
        return not self.is_running and self.rested > max(self.written.cooldown, least)

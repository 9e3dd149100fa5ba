"""The executive as a leaf of someone's py_trees tree."""

from collections.abc import Callable, Mapping, Sequence

import py_trees
from py_trees.common import Status

from heed.executive.decision import Decision
from heed.executive.effects import Outcome
from heed.executive.executive import Executive
from heed.executive.tasks import Task


class ExecutiveLeaf(py_trees.behaviour.Behaviour):
    """Runs tasks for as long as it is ticked: one cycle a tick.

    It succeeds when all its tasks are done, and fails, with the reason, when one is not.
    However it ends, `act` gets a last decision in which its tasks hold nothing.
    """

    def __init__(
        self,
        executive: Executive,
        *tasks: str,
        clock: Callable[[], float],
        act: Callable[[Decision], Sequence[Outcome] | None],
        sense: Callable[[], Mapping[str, float]] = dict,
        name: str | None = None,
    ) -> None:
        """
        Args:
            clock: gives the time in seconds.
            act: carries a decision out, and may return the outcomes of requests that have ended.
            sense: gives the signals.
        """
        super().__init__(name or ", ".join(tasks))
        for task in tasks:
            executive.check(task)
        self._executive = executive
        self._names = tasks
        self._clock, self._act, self._sense = clock, act, sense
        self._tasks: list[Task] = []
        self._outcomes: Sequence[Outcome] = ()

    def initialise(self) -> None:
        self._tasks = [self._executive.start(name) for name in self._names]

    def update(self) -> Status:
        self._cycle()
        for task in self._tasks:
            if task.status in ("failed", "stopped"):
                self.feedback_message = f"{task.name}: {task.reason}"
                return Status.FAILURE
        return (
            Status.SUCCESS if all(task.status == "done" for task in self._tasks) else Status.RUNNING
        )

    def terminate(self, new_status: Status) -> None:
        if self._tasks:
            while self._tasks:
                self._executive.stop(self._tasks.pop())
            self._cycle()

    def _cycle(self) -> None:
        decision = self._executive.step(self._clock(), self._sense(), self._outcomes)
        self._outcomes = self._act(decision) or ()

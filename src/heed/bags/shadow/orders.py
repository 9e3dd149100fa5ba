"""Gives shadows the tasks that the recorded robot was given, when it was given them."""

from collections import Counter
from collections.abc import Sequence

from heed.errors import InputError
from heed.executive.executive import Executive
from heed.executive.grounds import Gate
from heed.executive.memory import ROOT
from heed.executive.record import Record
from heed.executive.tasks import Task


class Orders:
    """Reads them off the root's edges, so that those from `heed run` count as well."""

    def __init__(self, executives: Sequence[Executive]) -> None:
        """The first executive has the recorded tasks and settings."""
        self.refusals: dict[str, str] = {}
        """Why a task could not be started, by its name."""
        self._executives = executives
        self._standing = {str(call) for call in executives[0].library.standing}
        self._given: dict[tuple[str, int], list[Task | None]] = {}
        self._seen: object = None

    def obey(self, record: Record) -> None:
        grounds = record.grounds
        if self._seen == (seen := (grounds.blueprint, grounds.gates)):
            return
        self._seen, count, given = seen, Counter[str](), {}
        for (key, weight), gate in zip(record.outline.edges, grounds.gates, strict=True):
            if key.source == ROOT and key.node not in self._standing:
                count[key.node] += 1
                which = key.node, count[key.node]
                given[which] = self._given.pop(which, []) or [
                    self._start(executive, key.node, queued=gate == Gate.QUEUED)
                    for executive in self._executives
                ]
                for executive, task in zip(self._executives, given[which], strict=True):
                    if task and task.weight != weight:
                        executive.reweight(task, weight)
                    if task and task.paused != (gate == Gate.PAUSED):
                        (executive.resume if task.paused else executive.pause)(task)
        # If a task has ended by itself, a changed shadow may rightly take longer over it.
        for tasks in self._given.values():
            if tasks[0] and tasks[0].status == "running":
                for executive, task in zip(self._executives, tasks, strict=True):
                    if task:
                        executive.stop(task)
        self._given = given

    def _start(self, executive: Executive, name: str, *, queued: bool) -> Task | None:
        try:
            return executive.start(name, mode="queue" if queued else "alongside")
        except InputError as error:
            self.refusals[name] = error.cause
            return None

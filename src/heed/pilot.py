"""The executive with its world: percepts in, a decision out."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from heed.errors import InputError
from heed.executive.decision import Decision
from heed.executive.effects import Outcome, Request
from heed.executive.executive import Executive
from heed.executive.library import Library
from heed.executive.tasks import Task, TaskStatus
from heed.perception.percepts import Percepts
from heed.settings import Settings
from heed.shipped import shipped
from heed.site import Site
from heed.world.world import World


class TaskReport(NamedTuple):
    task: str
    status: TaskStatus
    reason: str


class Pilot:
    """Runs a site's tasks. Whatever is wrong with them is refused here, before anything moves."""

    def __init__(
        self, site: Site, settings: Settings, jobs: Executor, *, stand_ins: bool = True
    ) -> None:
        self.world = World(site.briefing(), settings, jobs)
        self.executive = Executive(
            Library(site.schemas, shipped=shipped("tasks").values()),
            settings.executive,
            self.world.vocabulary(),
            world=self.world,
            stand_ins=stand_ins,
        )
        for i, job in enumerate(site.scenario.tasks):
            self.executive.check(job.task, site.document.origin("tasks", i, "task"))
        for i, event in enumerate(site.scenario.events):
            for signal in event.set:
                self.executive.check_fed(signal, site.document.origin("events", i, "set", signal))
        self._jobs = site.scenario.tasks
        self._due = sorted(range(len(self._jobs)), key=lambda i: (self._jobs[i].at, i))[::-1]
        self._started: dict[int, Task] = {}
        self._requests: dict[int, Request] = {}
        self._time: float | None = None
        self._elapsed = 0.0

    @property
    def jobs_done(self) -> bool:
        """Whether all the scenario's own tasks have ended, one way or another."""
        return not self._due and all(task.status != "running" for task in self._started.values())

    def report(self) -> list[TaskReport]:
        """Return the state of the scenario's own tasks, named as they were written."""
        return [
            TaskReport(job.task, task.status, task.reason)
            if (task := self._started.get(i))
            else TaskReport(job.task, "stopped", f"not due until {job.at:g} s")
            for i, job in enumerate(self._jobs)
        ]

    def step(
        self,
        now: float,
        percepts: Percepts | None,
        signals: Mapping[str, float] | None = None,
        outcomes: Sequence[Outcome] = (),
    ) -> Decision:
        self._elapsed += 0.0 if self._time is None else max(now - self._time, 0.0)
        self._time = now
        self.world.update(now, percepts)
        # The world hears of every outcome: a pick may succeed although it was cancelled.
        for outcome in outcomes:
            if request := self._requests.pop(outcome.id, None):
                self.world.note(request, outcome.succeeded)
        while self._due and self._jobs[self._due[-1]].at <= self._elapsed + 1e-9:
            self._start(self._due.pop())
        decision = self.executive.step(now, signals, outcomes)
        self._requests.update((request.id, request) for request in decision.requests)
        return decision

    def _start(self, i: int) -> None:
        job = self._jobs[i]
        try:
            self._started[i] = self.executive.start(job.task, job.weight)
        except InputError as error:
            self._started[i] = Task(0, job.task, job.weight, status="failed", reason=str(error))

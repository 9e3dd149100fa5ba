"""The service `heed/status`: what the executive last heard and decided."""

import math
import time
from collections.abc import Callable
from typing import Any

from heed_ros import msg, srv

from heed.executive.tasks import Task
from heed.guard.guard import NO_COMMAND
from heed.messages.fields import read_pose
from heed.messages.standpoints import task_message
from heed.pilot import Pilot
from heed.ros import topics
from heed.ros.control import names
from heed.ros.control.silences import Silences
from heed.ros.control.teamwork import describe_team, team_step
from heed.ros.host import Host
from heed.ros.messages.types import ROS
from heed.ros.symptoms import silence
from heed.standpoint import standpoint_of, step_of
from heed.team.claims.ledger import TeamTask

STALE = 2.0
"""s by the steady clock after which what a node last said is no longer shown."""
UNHEEDED = 1.0
"""s without a guard that takes the commands after which drives wait, and do not seem stuck."""
SAME_POSE = 1e-9
"""m; a pose so near the odometry's has been corrected by nothing."""


class Status:
    def __init__(
        self, node: Host[Any], pilot: Pilot, silences: Silences, troubles: Callable[[], list[str]]
    ) -> None:
        self.winners: dict[str, str] = {}
        self.scenario = str(node.site.document.path.resolve()) if node.options.scenario else ""
        """The scenario's absolute path; empty if there is none."""
        self._pilot = pilot
        self._silences = silences
        self._troubles = troubles
        self._camera = node.site.robot.camera
        self._jobs = [job.task for job in node.site.scenario.tasks]
        self._instance = time.time_ns()
        self._percepts, self._perceived = msg.Percepts(), -math.inf
        self._guard, self._guarded = msg.GuardState(), -math.inf
        self._now = node.now
        self._heeded: float | None = None
        self._mood, self._felt = msg.Mood(), -math.inf
        node.listen(topics.GUARD_STATE, self._on_guard_state)
        node.listen(topics.MOOD, self._on_mood)
        node.create_service(names.STATUS.type, names.STATUS.name, self._describe)

    @property
    def overruled_by(self) -> str:
        """What kept the wheels from the executive when the guard was last heard, if anything."""
        return "emergency stop" if self._guard.stopped else "joypad" * bool(self._guard.overridden)

    @property
    def unheeded(self) -> bool:
        """Whether a guard that was once heard is gone, or has yet to get in touch with the base."""
        return self._heeded is not None and abs(self._now() - self._heeded) > UNHEEDED

    @property
    def mood(self) -> list[msg.Mood]:
        """The mood, if it is heard."""
        heard = _fresh(self._felt) and "emotion" not in self._silences.silent
        return [self._mood] if heard else []

    def note(self, percepts: msg.Percepts) -> None:
        self._percepts, self._perceived = percepts, time.monotonic()

    @property
    def hindrance(self) -> str:
        """What holds every task up, if anything does."""
        if not _fresh(self._perceived):
            return self.overruled_by or "waiting for percepts"
        return self.overruled_by or "waiting for the guard" * self.unheeded

    def step_of(self, task: Task | TeamTask) -> str:
        if isinstance(task, TeamTask):
            return team_step(self._pilot.team, task, self.step_of)
        return step_of(self._pilot.executive, task, self.hindrance)

    def _on_guard_state(self, message: msg.GuardState) -> None:
        self._guard, self._guarded = message, time.monotonic()
        # Without percepts the executive sends no command, and the guard is right to say so.
        if message.reason != NO_COMMAND or not _fresh(self._perceived) or self._heeded is None:
            self._heeded = self._now()

    def _on_mood(self, message: msg.Mood) -> None:
        self._mood, self._felt = message, time.monotonic()
        self._silences.hear("emotion")

    def _describe(self, _: object, reply: srv.Status.Response) -> srv.Status.Response:
        tasks = standpoint_of(self._pilot, self.hindrance).tasks
        reply.tasks = [task_message(ROS, task) for task in tasks]
        shared = {task.own.id: task for task in self._pilot.team.claims.tasks}
        for state in reply.tasks:
            if state.id in shared and state.step not in ("", "paused"):
                state.step = self.step_of(shared[state.id])
        describe_team(self._pilot.team, self._jobs, reply)
        reply.resources, reply.winners = list(self.winners), list(self.winners.values())
        reply.holding = list(self._pilot.world.objects.held)
        paused = ["everything is paused; `heed resume` goes on"] * self._pilot.executive.paused
        held = ["the joypad has the wheels; if nobody holds it, `heed hand-back` goes on"]
        reply.mood, reply.silent = self.mood, self._silences.silent
        silent = [silence(name).message for name in reply.silent]
        reply.troubles = [*paused, *held * self._guard.overridden, *silent, *self._troubles()]
        reply.guard = [self._guard] if _fresh(self._guarded) else []
        reply.battery = math.nan
        if _fresh(self._perceived):
            percepts = self._percepts
            reply.pose, reply.battery = [percepts.pose], percepts.battery
            reply.localised = (
                math.dist(read_pose(percepts.pose), read_pose(percepts.odometry)) > SAME_POSE
            )
        reply.scenario, reply.instance = self.scenario, self._instance
        reply.camera = self._camera.topic if self._camera else ""
        return reply


def _fresh(heard: float) -> bool:
    return time.monotonic() - heard < STALE

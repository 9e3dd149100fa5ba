"""The action `heed/run_task`: one goal for each task that is asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from heed_ros.action import RunTask
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.task import Future

from heed.errors import InputError
from heed.executive.executive import Executive
from heed.executive.tasks import Mode, Task
from heed.ros.control import names
from heed.ros.host import Host


@dataclass
class _Goal:
    handle: ServerGoalHandle
    task: Task
    step: str = ""
    ended: Future = field(default_factory=Future)


class Goals:
    """Accepts every goal, since a rejection cannot say why. A goal waits without a thread."""

    def __init__(
        self,
        node: Host[Any],
        executive: Executive,
        step_of: Callable[[Task], str],
        on_change: Callable[[], None],
    ) -> None:
        self._executive = executive
        self._step_of = step_of
        self._on_change = on_change
        self._goals: dict[bytes, _Goal] = {}
        self._server = ActionServer(
            node,
            RunTask,
            names.RUN_TASK,
            self._await_ending,
            handle_accepted_callback=self._start,
            cancel_callback=self._cancel,
        )

    def report(self) -> None:
        """Tell each client of a new step, or of its task's ending."""
        for goal in self._goals.values():
            if goal.task.status != "running":
                goal.ended.set_result(None)
            elif (step := self._step_of(goal.task)) != goal.step:
                goal.step = step
                goal.handle.publish_feedback(RunTask.Feedback(step=step))

    def _start(self, handle: ServerGoalHandle) -> None:
        asked = handle.request
        try:
            mode: Mode = asked.mode.lower() or "alongside"
            task = self._executive.start(asked.task, asked.weight or 1.0, mode=mode)
        except InputError as error:
            refusal = RunTask.Result(status="failed", reason=str(error), refused=True)
            handle.execute(lambda _: _conclude(handle, refusal))
        else:
            self._goals[_key(handle)] = _Goal(handle, task)
            handle.execute()
            self._on_change()

    def _cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        if goal := self._goals.get(_key(handle)):
            self._executive.stop(goal.task, reason="cancelled")
            self._on_change()
        return CancelResponse.ACCEPT

    async def _await_ending(self, handle: ServerGoalHandle) -> RunTask.Result:
        goal = self._goals[_key(handle)]
        await goal.ended
        del self._goals[_key(handle)]
        return _conclude(handle, RunTask.Result(status=goal.task.status, reason=goal.task.reason))


def _conclude(handle: ServerGoalHandle, result: RunTask.Result) -> RunTask.Result:
    if result.status == "done":
        handle.succeed()
    elif handle.is_cancel_requested:
        handle.canceled()
    else:
        handle.abort()
    return result


def _key(handle: ServerGoalHandle) -> bytes:
    return bytes(handle.goal_id.uuid)

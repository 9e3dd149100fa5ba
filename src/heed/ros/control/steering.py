"""The services that pause, resume, stop and reweight tasks, and reload the files."""

from collections.abc import Callable
from functools import partial
from typing import Any

from heed_ros import srv

from heed.errors import InputError, unknown
from heed.executive.executive import Executive
from heed.executive.syntax import parse_call
from heed.executive.tasks import Task
from heed.ros.control import names
from heed.ros.host import Host


class Steering:
    """Each reply says what was done, or why nothing was."""

    def __init__(
        self,
        node: Host[Any],
        executive: Executive,
        reload: Callable[[], None],
        call_off: Callable[[], list[str]],
        on_change: Callable[[], None],
    ) -> None:
        """`call_off` drops the scenario's tasks that have yet to start, and names them."""
        self._executive = executive
        self._reload_executive = reload
        self._call_off = call_off
        self._on_change = on_change
        others = (names.RELOAD_PERCEPTION, names.RELOAD_MOTIVATION)
        self._others = [node.create_client(other.type, other.name) for other in others]
        for service, act in (
            (names.PAUSE, self._pause),
            (names.RESUME, self._resume),
            (names.STOP, self._stop),
            (names.REWEIGHT, self._reweight),
            (names.RELOAD, self._reload),
        ):
            node.create_service(service.type, service.name, partial(self._serve, act))

    def _serve(self, act: Callable[[Any], str], request: Any, reply: Any) -> Any:
        try:
            reply.message, reply.success = act(request), True
        except InputError as error:
            reply.message = str(error)
        else:
            self._on_change()
        return reply

    def _pause(self, request: srv.Steer.Request) -> str:
        if not request.task:
            self._executive.pause()
            return "paused everything, and whatever is started before the next resume"
        return _each("paused", self._running(request.task), self._executive.pause)

    def _resume(self, request: srv.Steer.Request) -> str:
        if not request.task:
            self._executive.resume()
            return "resumed everything"
        tasks = self._running(request.task)
        if self._executive.paused:
            raise InputError("everything is paused. Resume without naming a task.")
        return _each("resumed", tasks, self._executive.resume)

    def _stop(self, request: srv.Steer.Request) -> str:
        stopped = _each("stopped", self._running(request.task), self._executive.stop)
        called_off = [] if request.task else self._call_off()
        return f"{stopped}, and called off {', '.join(called_off)}" if called_off else stopped

    def _reweight(self, request: srv.Reweight.Request) -> str:
        tasks = [task for task in self._running(request.task) if request.task or not task.standing]
        reweight = partial(self._executive.reweight, weight=request.weight)
        return _each(f"gave the weight {request.weight:g} to", tasks, reweight)

    def _reload(self, _: object) -> str:
        self._reload_executive()
        # A node that is not there reads the files anyway when it starts.
        for other in self._others:
            if other.service_is_ready():
                other.call_async(other.srv_type.Request())
        return "reloaded the scenario and its schemas"

    def _running(self, written: str) -> list[Task]:
        """Return the running tasks of a name, or all of them for no name."""
        running = [task for task in self._executive.tasks if task.status == "running"]
        if not written:
            return running
        name = str(parse_call(written))
        if found := [task for task in running if task.name == name]:
            return found
        if not running:
            raise InputError(f"'{name}' is not running, and neither is any other task")
        raise unknown("running task", name, (task.name for task in running))


def _each(verb: str, tasks: list[Task], act: Callable[[Task], None]) -> str:
    for task in tasks:
        act(task)
    return f"{verb} {', '.join(task.name for task in tasks)}" if tasks else "no task is running"

"""A person's orders to the running tasks, whether they come over ROS or from the console."""

from collections.abc import Callable
from functools import partial

from heed.errors import InputError, unknown
from heed.executive.executive import Executive
from heed.executive.syntax import parse_call
from heed.executive.tasks import Task


class Orders:
    """Each says what was done, or raises an InputError. An empty `task` means all of them."""

    def __init__(self, executive: Executive, call_off: Callable[[], list[str]]) -> None:
        """`call_off` drops the scenario's tasks that have yet to start, and names them."""
        self._executive = executive
        self._call_off = call_off

    def pause(self, task: str = "") -> str:
        if not task:
            self._executive.pause()
            return "paused everything, and whatever is started before the next resume"
        return _each("paused", self._running(task), self._executive.pause)

    def resume(self, task: str = "") -> str:
        if not task:
            self._executive.resume()
            return "resumed everything"
        tasks = self._running(task)
        if self._executive.paused:
            raise InputError("everything is paused. Resume without naming a task.")
        return _each("resumed", tasks, self._executive.resume)

    def stop(self, task: str = "") -> str:
        stopped = _each("stopped", self._running(task), self._executive.stop)
        called_off = [] if task else self._call_off()
        return f"{stopped}, and called off {', '.join(called_off)}" if called_off else stopped

    def reweight(self, task: str, weight: float) -> str:
        tasks = [each for each in self._running(task) if task or not each.standing]
        reweight = partial(self._executive.reweight, weight=weight)
        return _each(f"gave the weight {weight:g} to", tasks, reweight)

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

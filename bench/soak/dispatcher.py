"""A person at another ROS node, who gives the orders of a campaign and follows each to its end."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Any

from heed_ros.action import RunTask
from rclpy.action import ActionClient

from bench.soak.campaign import Order
from bench.soak.checks import Findings
from heed.ros.control import names
from heed.ros.control.client import REPEAT


@dataclass
class _Errand:
    sent: Any
    """The future of its goal; None once the executive that took it has died."""
    result: Any = None
    restored_as: int | None = None


class Dispatcher:
    """A goal dies with its executive. Its task must then show in the next one's status."""

    def __init__(self, node: Any, findings: Findings) -> None:
        self.open: dict[Order, _Errand] = {}
        self.status: Any = None
        """The executive's latest; None from when it is killed until the next one answers."""
        self._node, self._findings = node, findings
        self._action = ActionClient(node, RunTask, names.RUN_TASK)
        self._clients: dict[str, Any] = {}
        self._calls: deque[tuple[names.Service, dict[str, Any]]] = deque()
        self._reply: Any = None
        self._asked_at = 0.0
        self._dead: int | None = None

    @property
    def ready(self) -> bool:
        """Whether an executive is there, and has answered all that was sent to it."""
        taken = all(errand.result or not errand.sent for errand in self.open.values())
        return bool(self.status) and taken and self._action.server_is_ready()

    @property
    def wanting(self) -> list[Order]:
        paused = {task.task for task in self.status.tasks if task.paused} if self.status else ()
        unqueued = (order for i, order in enumerate(self.open) if not i or order.mode != "queue")
        return [order for order in unqueued if order.task not in paused]

    def start(self, order: Order) -> None:
        goal = RunTask.Goal(task=order.task, weight=float(order.weight), mode=order.mode)
        self.open[order] = _Errand(self._action.send_goal_async(goal))

    def stop(self, order: Order) -> None:
        if (errand := self.open.get(order)) and errand.sent:
            errand.sent.result().cancel_goal_async()
        elif errand:
            self.call(names.STOP, task=order.task)

    def call(self, service: names.Service, **request: Any) -> None:
        """Ask after the earlier requests, and again and again until the reply comes."""
        self._calls.append((service, request))

    def mourn(self) -> None:
        """Hear that the executive has been killed."""
        self._dead, self.status = self.status.instance, None

    def step(self) -> None:
        for order, errand in list(self.open.items()):
            if errand.sent and errand.sent.done() and not errand.result:
                errand.result = errand.sent.result().get_result_async()
            if errand.result and errand.result.done():
                self._end(order, errand.result.result().result)
        if self._reply and self._reply.done():
            if self._calls.popleft()[0] is names.STATUS:
                self._hear(self._reply.result())
            self._reply = None
        overdue = time.monotonic() - self._asked_at > REPEAT * (5 if self._reply else 1)
        if overdue and not self._calls:
            self.call(names.STATUS)
        if self._calls and (overdue or not self._reply):
            service, request = self._calls[0]
            if service.name not in self._clients:
                self._clients[service.name] = self._node.create_client(service.type, service.name)
            if (client := self._clients[service.name]).service_is_ready():
                self._reply = client.call_async(service.type.Request(**request))
                self._asked_at = time.monotonic()

    def _hear(self, status: Any) -> None:
        if status.instance == self._dead:
            return
        tasks = {task.id: task for task in status.tasks if not task.standing}
        if not self.status or self.status.instance != status.instance:
            unclaimed = sorted(tasks)
            for order in self.open:
                found = next((i for i in unclaimed if tasks[i].task == order.task), None)
                unclaimed = [i for i in unclaimed if i != found]
                self.open[order] = _Errand(None, restored_as=found)
        self.status = status
        for order, errand in list(self.open.items()):
            if not errand.sent and errand.restored_as not in tasks:
                del self.open[order]
                self._findings.lose(f"{order.task} is unknown to the restarted executive")
            elif not errand.sent and tasks[errand.restored_as].status != "running":
                self._end(order, tasks[errand.restored_as])

    def _end(self, order: Order, ending: Any) -> None:
        del self.open[order]
        self._findings.end(order.task, ending.status, ending.reason)

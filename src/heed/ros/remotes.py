"""Calls the ROS actions and services that task files name."""

import time
from collections.abc import Callable
from typing import Any

from rclpy._rclpy_pybind11 import RCLError
from rclpy.action import ActionClient

from heed.errors import InputError
from heed.executive.effects import Outcome, Request
from heed.executive.library import Library
from heed.executive.schemas import Action
from heed.pilot import Pilot
from heed.ros.calls import Call, Goal, ServiceCall
from heed.ros.host import Host
from heed.ros.messages.filling import Filler
from heed.ros.messages.paths import interface
from heed.ros.names import resolved
from heed.ros.stopwatch import Stopwatch

KINDS = {"action": "action", "service": "srv"}
"""The kinds of request that are called here, each with the folder of its types."""
PARTING = 0.1
"""s between the cancels that a node sends as it ends."""
PARTINGS, PARTINGS_UNACCEPTED = 2, 10
"""How often they are sent. A server ignores a cancel until it has accepted the goal."""


class Remotes:
    """Goals never overlap: one waits for any earlier goal of its server, or of the base, to end."""

    def __init__(self, node: Host[Any], pilot: Pilot, finish: Callable[[Outcome], None]) -> None:
        self._node = node
        self._pilot = pilot
        self._finish = finish
        self._clients: dict[tuple[str, Any], Any] = {}
        self._calls: dict[int, Call] = {}

    @property
    def hands_off(self) -> bool:
        return any(goal.drives and goal.outcome is None for goal in self._running())

    def check(self, library: Library) -> None:
        """Refuse a name, type, field or value that cannot be sent, and look for the servers."""
        for kind, remote, origin in library.remotes:
            values = remote.goal if isinstance(remote, Action) else remote.request
            try:
                found = interface(remote.type, KINDS[kind])
                self._fill(kind, found, values, draft=True)
                if "$" not in remote.name:
                    self._client(kind, remote.name, found)
            except InputError as error:
                raise InputError(error.cause, origin) from None

    def begin(self, request: Request) -> None:
        kind, arguments = request.kind, request.arguments
        try:
            found = interface(str(arguments["interface"]), KINDS[kind])
            message = self._fill(kind, found, arguments["message"], draft=False)
            client = self._client(kind, str(arguments["server"]), found)
        except InputError as error:
            self._finish(Outcome(request.id, False, error.cause))
            return
        make = Goal if kind == "action" else ServiceCall
        timeout = self._node.options.server_timeout
        self._calls[request.id] = make(request, client, message, Stopwatch(self._node), timeout)

    def cancel(self, request: int) -> None:
        if call := self._calls.get(request):
            call.cancel()

    def advance(self) -> None:
        for request, call in list(self._calls.items()):
            call.advance(after=None if call.sent else self._in_the_way(call))
            if call.outcome:
                self._finish(call.outcome)
            if call.is_over:
                del self._calls[request]

    def close(self) -> None:
        """Cancel every goal. The node no longer spins, so no answer can be waited for."""
        if goals := self._running():
            for _ in range(PARTINGS if all(g.accepted for g in goals) else PARTINGS_UNACCEPTED):
                for goal in goals:
                    goal.ask_to_cancel()
                time.sleep(PARTING)
        self._calls.clear()

    def _running(self) -> list[Goal]:
        return [call for call in self._calls.values() if isinstance(call, Goal) and call.running]

    def _in_the_way(self, call: Call) -> Goal | None:
        for goal in self._running() if isinstance(call, Goal) else ():
            if goal.client is call.client or (goal.drives and goal.cancelled):
                return goal
        return None

    def _fill(self, kind: str, found: Any, values: dict[str, Any], *, draft: bool) -> Any:
        world = self._pilot.world
        filler = Filler(world.briefing.places, self._node.options.map_frame, world.pose, draft)
        return filler.message(found.Goal if kind == "action" else found.Request, values)

    def _client(self, kind: str, name: str, found: Any) -> Any:
        node = self._node
        key = resolved(node, name), found
        if key not in self._clients:
            try:
                self._clients[key] = (
                    ActionClient(node, found, name)
                    if kind == "action"
                    else node.create_client(found, name)
                )
            except (RCLError, ValueError):  # DDS allows a process one type for a name
                cause = f"'{name}' is already known by another type than {found.__name__}"
                raise InputError(f"{cause}. To change its type, restart the executive.") from None
        return self._clients[key]

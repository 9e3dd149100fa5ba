"""The services that pause, resume, stop and reweight tasks, and reload the files."""

from collections.abc import Callable
from functools import partial
from typing import Any

from heed.orders import Orders, stop_for_team
from heed.pilot import Pilot
from heed.ros.control import names
from heed.ros.control.serving import serve
from heed.ros.host import Host


class Steering:
    def __init__(
        self,
        node: Host[Any],
        pilot: Pilot,
        reload: Callable[[], None],
        on_change: Callable[[], None],
    ) -> None:
        orders = Orders(pilot.executive, pilot.call_off)
        self._reload_executive = reload
        self._on_change = on_change
        others = (names.RELOAD_PERCEPTION, names.RELOAD_MOTIVATION)
        self._others = [node.create_client(other.type, other.name) for other in others]
        acts: tuple[tuple[names.Service, Callable[[Any], str]], ...] = (
            (names.PAUSE, lambda asked: orders.pause(asked.task)),
            (names.RESUME, lambda asked: orders.resume(asked.task)),
            (names.STOP, lambda asked: orders.stop(asked.task)),
            (names.STOP_TEAM, lambda asked: stop_for_team(pilot, asked.task)),
            (names.REWEIGHT, lambda asked: orders.reweight(asked.task, asked.weight)),
            (names.RELOAD, self._reload),
        )
        for service, act in acts:
            serve(node, service, partial(self._obey, act))

    def _obey(self, act: Callable[[Any], str], request: Any) -> str:
        done = act(request)
        self._on_change()
        return done

    def _reload(self, _: object) -> str:
        self._reload_executive()
        # A node that is not there reads the files anyway when it starts.
        for other in self._others:
            if other.service_is_ready():
                other.call_async(other.srv_type.Request())
        return "reloaded the scenario and its schemas"

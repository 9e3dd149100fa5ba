"""Serves a service whose reply says what was done, or why nothing was."""

from collections.abc import Callable
from typing import Any

from heed.errors import InputError
from heed.ros.control.names import Service
from heed.ros.host import Host


def serve(node: Host[Any], service: Service, act: Callable[[Any], str | None]) -> None:
    """`act` takes the request. A refusal is logged too, since nobody may wait for the reply."""

    def answer(request: Any, reply: Any) -> Any:
        try:
            reply.message, reply.success = act(request) or "", True
        except InputError as error:
            reply.message = str(error)
            node.get_logger().warning(f"refused {service.name}: {error}")
        return reply

    node.create_service(service.type, service.name, answer)

"""Services whose replies may take seconds, on a node that must never wait."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.task import Future

from heed.ros.control.names import Service
from heed.ros.host import Host

POLL = 0.1
"""s between looks for a request, or for a reply that has become ready."""


class PatientServices:
    """The nodes' own executor cannot await, so a hidden node on an ordinary one serves them."""

    def __init__(
        self, host: Host[Any], services: Mapping[Service, Callable[[Any, Any], Awaitable[Any]]]
    ) -> None:
        self._node = rclpy.create_node(
            f"_{host.get_name()}",
            namespace=host.get_namespace(),
            use_global_arguments=False,
            enable_rosout=False,
            start_parameter_services=False,
        )
        for service, serve in services.items():
            self._node.create_service(service.type, host.resolve_service_name(service.name), serve)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        host.every(POLL, lambda: self._executor.spin_once(0))

    def future(self) -> Future:
        """Return something for a service to await."""
        return Future(executor=self._executor)

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()

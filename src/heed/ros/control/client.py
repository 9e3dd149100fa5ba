"""The command line's connection to a running Heed."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from heed.errors import InputError
from heed.messages.sensors import read_image
from heed.readings import Image
from heed.ros import topics
from heed.ros.control.names import Service

POLL = 0.05
"""s between looks at a condition that no message announces."""
REPEAT = 1.0
"""s after which a request is sent again. DDS drops a reply to a client that it has yet to find."""


class Client:
    """Raises TimeoutError, with what to check, if something does not answer in `timeout` s."""

    def __init__(self, node: Node, timeout: float) -> None:
        self.node = node
        self.timeout = timeout
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        self._clients: dict[str, Any] = {}

    def wait(self, condition: Callable[[], object], seconds: float) -> bool:
        """Pass messages until a condition holds, and return whether it came to hold in time."""
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(POLL)
        return True

    def ask(self, service: Service, **request: Any) -> Any:
        """Return the future of a reply."""
        return self._client(service).call_async(service.type.Request(**request))

    def call(self, service: Service, **request: Any) -> Any:
        """Return a service's reply."""
        asked: list[Any] = []
        deadline = time.monotonic() + self.timeout
        self.wait(self._client(service).service_is_ready, self.timeout)
        while time.monotonic() < deadline:
            if service.repeatable or not asked:
                asked.append(self.ask(service, **request))
            if self.wait(lambda: any(reply.done() for reply in asked), REPEAT):
                return next(reply.result() for reply in asked if reply.done())
        raise self.silence(service.server, service.name)

    def image(self, topic: str) -> Image:
        """Return the camera's next image, raw or compressed."""
        images: list[Any] = []
        raw, compressed, _ = topics.camera(topic)
        for each in (raw, compressed):
            self.node.create_subscription(each.type, each.name, images.append, each.requested)
        if not self.wait(lambda: images, self.timeout):
            raise TimeoutError(
                f"no image came on {topic} in {self.timeout:g} s. Try `heed doctor`."
            )
        return read_image(images[0])

    def silence(self, server: str, name: str) -> TimeoutError:
        """Return the error for a node that does not answer."""
        here = self.node.get_namespace()
        nodes = self.node.get_node_names_and_namespaces()
        elsewhere = sorted({space for node, space in nodes if node == server and space != here})
        domain = os.environ.get("ROS_DOMAIN_ID") or 0
        hint = (
            f"There is one at --namespace {' and '.join(elsewhere)}"
            if elsewhere
            else f"Is Heed launched, in this namespace and with ROS_DOMAIN_ID={domain}?"
        )
        where = f"{here.rstrip('/')}/{name}"
        return TimeoutError(f"no {server} answered on {where} in {self.timeout:g} s. {hint}")

    def _client(self, service: Service) -> Any:
        if service.name not in self._clients:
            self._clients[service.name] = self.node.create_client(service.type, service.name)
        return self._clients[service.name]


@contextmanager
def connect(namespace: str, timeout: float) -> Iterator[Client]:
    # rclpy's own handlers shut the context down first, after which no cancel can be sent.
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = rclpy.create_node(
            f"_heed_{os.getpid()}",
            namespace=f"/{namespace.strip('/')}",
            enable_rosout=False,
            start_parameter_services=False,
        )
    except InvalidNamespaceException:
        rule = "letters, digits and underscores between slashes, such as /robot_1"
        raise InputError(f"'{namespace}' is not a namespace: that is {rule}") from None
    try:
        yield Client(node, timeout)
    finally:
        node.destroy_node()
        rclpy.shutdown()

"""Looks at a running system. It publishes nothing, and leaves the judging to `diagnosis`."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from rcl_interfaces.srv import GetParameters
from rclpy.node import Node, NodeNameNonExistentError
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription

from heed.curiosity.portrait import Portrait
from heed.messages.fields import read_stamp
from heed.perception.frames import Frames
from heed.ros import topics
from heed.ros.control.names import STATUS
from heed.ros.symptoms import NODES, ODOMETRY, SCAN, TF, Endpoint, Graph, Heard, Symptoms, full_name
from heed.settings.guard import GuardSettings

STAMPED = {
    "scan": topics.SCAN,
    "odom": topics.ODOM,
    "battery_state": topics.BATTERY,
    "camera_info": topics.CAMERA_INFO,  # it comes with each image, and is far smaller
    "heed/percepts": topics.PERCEPTS,
    "heed/cmd_vel": topics.COMMAND,
    "heed/guard_state": topics.GUARD_STATE,
}
WATCHED = STAMPED | {"tf": topics.TF, "tf_static": topics.TF_STATIC}
KEPT = 20
"""Messages kept of a topic: a second's worth, so a slow clock is not taken for a stopped one."""
KEPT_TRANSFORMS = 500
FRESH = 3.0
"""s for which a transform counts. AMCL repeats its own with every scan."""
RESURVEY = 10.0
"""s for which the endpoints, which are dear to list, are trusted while their numbers hold."""


class Arrival(NamedTuple):
    steady: float
    wall: float
    serialised: bytes


class _Question:
    """Asked again and again, since a node may be restarted, and never waited for."""

    def __init__(self, client: Any, request: Any) -> None:
        self._client, self._request = client, request
        self._pending: Any = None
        self.answer: Any = None

    def ask(self) -> Any:
        """Return the latest answer; None before the first."""
        if pending := self._pending:
            if pending.done():
                self.answer = pending.result()
            self._client.remove_pending_request(pending)
        self._pending = self._client.call_async(self._request)
        return self.answer


class Observer:
    """Keeps messages as bytes, and reads only a few of them on each `look`."""

    def __init__(self, node: Node, namespace: str) -> None:
        self._node, self._namespace = node, namespace
        self._began = time.monotonic()
        self._subscriptions: dict[str, tuple[str, Subscription]] = {}
        self._arrivals: dict[str, deque[Arrival]] = {}
        self._map_frame = "map"
        self._census: object = None
        self._ends: list[Endpoint] = []
        self._surveyed = -math.inf
        self._parameters = _Question(
            node.create_client(GetParameters, full_name("perception/get_parameters", namespace)),
            GetParameters.Request(names=["map_frame"]),
        )
        self._braking = _Question(
            node.create_client(GetParameters, full_name("guard/get_parameters", namespace)),
            GetParameters.Request(names=["guard.latency", "guard.standoff"]),
        )
        self._portrait: Portrait | None = None
        portraits = topics.PORTRAIT
        node.create_subscription(
            portraits.type,
            full_name(portraits.name, namespace),
            self._on_portrait,
            portraits.requested,
        )
        self._status = _Question(
            node.create_client(STATUS.type, full_name(STATUS.name, namespace)),
            STATUS.type.Request(),
        )

    def look(self) -> Symptoms:
        """Return how things stand, and from now on listen to the topics that the nodes use."""
        graph = self._graph()
        for part, topic in graph.wiring().items():
            if part in WATCHED:
                self._listen(part, topic)
        if (parameters := self._parameters.ask()) and parameters.values:
            self._map_frame = parameters.values[0].string_value.lstrip("/")
        status = self._status.ask()
        heard = {part: self._heard(part) for part in STAMPED if self._arrivals.get(part)}
        guard = self._read("heed/guard_state", -1) if "heed/guard_state" in heard else None
        return Symptoms(
            graph,
            heard,
            time.monotonic() - self._began,
            guard.reason if guard else "",
            bool(guard and guard.stopped),
            self._map_frame,
            self._joined(heard),
            bool(guard and guard.overridden),
            frozenset(status.silent if status else ()),
            self._portrait,
            self._guard_settings(),
            {mate.name: mate.heard for mate in status.teammates} if status else {},
            tuple(status.complaints if status else ()),
        )

    def awaits(self, graph: Graph) -> bool:
        """Return whether a node that runs has yet to tell what only it knows."""
        told = {"curiosity": self._portrait, "executive": self._status.answer}
        return any(graph.full(name) in graph.nodes and not told[name] for name in told)

    def _guard_settings(self) -> GuardSettings | None:
        if not ((answer := self._braking.ask()) and answer.values):
            return None
        latency, standoff = (value.double_value or value.integer_value for value in answer.values)
        return GuardSettings(latency=latency, standoff=standoff)

    def _on_portrait(self, message: Any) -> None:
        with suppress(ValueError):  # such as that of another version of Heed
            self._portrait = Portrait.model_validate_json(message.data)

    def _graph(self) -> Graph:
        node = self._node
        nodes = node.get_node_names_and_namespaces()
        wanted = {
            topics.CLOCK.name,
            full_name("map", self._namespace),
            full_name("cmd_vel", self._namespace),
        }
        offered = node.get_topic_names_and_types()
        wanted |= {topic for topic, types in offered if {SCAN, ODOMETRY, TF} & set(types)}
        for name in NODES:
            with suppress(NodeNameNonExistentError):
                wanted |= dict(
                    node.get_publisher_names_and_types_by_node(name, self._namespace)
                ).keys()
                wanted |= dict(
                    node.get_subscriber_names_and_types_by_node(name, self._namespace)
                ).keys()
        wanted -= {"/rosout", "/parameter_events"}
        counts = {
            each: (node.count_publishers(each), node.count_subscribers(each)) for each in wanted
        }
        census, now = (nodes, offered, counts), time.monotonic()
        if census != self._census or now - self._surveyed > RESURVEY:
            self._census, self._surveyed = census, now
            self._ends = [end for topic in sorted(wanted) for end in self._endpoints(topic)]
        return Graph(self._namespace, [full_name(*names) for names in nodes], self._ends)

    def _endpoints(self, topic: str) -> Iterator[Endpoint]:
        node = self._node
        for publishes, infos in (
            (True, node.get_publishers_info_by_topic(topic)),
            (False, node.get_subscriptions_info_by_topic(topic)),
        ):
            for info in infos:
                yield Endpoint(
                    topic,
                    full_name(info.node_name, info.node_namespace),
                    info.topic_type,
                    publishes,
                    info.qos_profile.reliability == ReliabilityPolicy.RELIABLE,
                    info.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL,
                )

    def _listen(self, part: str, name: str) -> None:
        if part in self._subscriptions:
            former, subscription = self._subscriptions[part]
            if former == name:
                return
            self._node.destroy_subscription(subscription)
        topic = WATCHED[part]
        arrivals = self._arrivals[part] = deque(maxlen=KEPT if part in STAMPED else KEPT_TRANSFORMS)
        keep = partial(_keep, arrivals)
        subscription = self._node.create_subscription(
            topic.type, name, keep, topic.requested, raw=True
        )
        self._subscriptions[part] = name, subscription

    def _read(self, part: str, index: int) -> Any:
        return deserialize_message(self._arrivals[part][index].serialised, WATCHED[part].type)

    def _heard(self, part: str) -> Heard:
        arrivals = self._arrivals[part]
        first, last = (getattr(m, "header", m) for m in (self._read(part, 0), self._read(part, -1)))
        # A delay only ever makes a stamp seem older, so the greater lead is the truer.
        ahead = max(
            read_stamp(first.stamp) - arrivals[0].wall, read_stamp(last.stamp) - arrivals[-1].wall
        )
        frozen = len(arrivals) == KEPT and first.stamp == last.stamp
        frame = getattr(last, "frame_id", "").lstrip("/")
        return Heard(time.monotonic() - arrivals[-1].steady, ahead, frozen, frame)

    def _joined(self, heard: dict[str, Heard]) -> frozenset[str]:
        if "odom" not in heard:
            return frozenset()
        wanted = {self._map_frame, *([heard["scan"].frame] if "scan" in heard else [])}
        frames = Frames()
        joined: set[str] = set()
        for message in self._transforms():
            for edge in message.transforms:  # only the shape of the tree matters
                frames.set(edge.header.frame_id, edge.child_frame_id, (0, 0, 0), (0, 0, 0, 1))
            joined |= {f for f in wanted - joined if frames.lookup(f, heard["odom"].frame)}
            if joined == wanted:
                break
        return frozenset(joined | (wanted & {heard["odom"].frame}))

    def _transforms(self) -> Iterator[Any]:
        """Yield the static transforms, and then the fresh ones from the newest back."""
        for part, since in (("tf_static", -math.inf), ("tf", time.monotonic() - FRESH)):
            for arrival in reversed(self._arrivals[part]):
                if arrival.steady >= since:
                    yield deserialize_message(arrival.serialised, topics.TF.type)


def _keep(arrivals: deque[Arrival], serialised: bytes) -> None:
    arrivals.append(Arrival(time.monotonic(), time.time(), serialised))

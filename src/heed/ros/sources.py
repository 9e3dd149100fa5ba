"""Feeds the executive the topics that its task files name: signals, and velocities that contend."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy._rclpy_pybind11 import RCLError
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from heed.errors import InputError, Origin
from heed.executive.library import Library
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.inbox import Inbox
from heed.ros.messages.paths import interface, number_reader, parse_path
from heed.ros.names import resolved

LOOK_AROUND = 0.2
"""s between looks at the graph for new publishers."""
LAST_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Hears the state that a publisher has kept, without its history."""


@dataclass
class _Feed:
    """One topic: what is wanted of it, and how it is being heard."""

    name: str = ""
    """As it was written."""
    origins: dict[str, Origin] = field(default_factory=dict)
    """Of each signal that it feeds."""
    fields: dict[str, str] = field(default_factory=dict)
    velocities: list[str] = field(default_factory=list)
    type: str = ""
    readers: dict[str, Callable[[Any], float]] = field(default_factory=dict)
    subscriptions: dict[bool, Any] = field(default_factory=dict)
    """By whether they are latched."""
    message: Any = None
    """The type's class, if it can be used."""
    heard: bool = False


class Sources:
    """Subscribes to each topic once a publisher shows its type and whether it is latched."""

    def __init__(self, node: Host[Any], on_news: Callable[[], None]) -> None:
        """`on_news` asks for a cycle at once: a velocity has come, or a signal has flipped."""
        self._node = node
        self._on_news = on_news
        self._feeds: dict[str, _Feed] = {}
        self._inbox = Inbox()
        node.every(LOOK_AROUND, self._look_around)

    def bind(self, library: Library) -> None:
        """Listen for a library from now on. On InputError, nothing has changed."""
        feeds = _wanted(self._node, library)
        for topic, old in self._feeds.items():
            new = feeds.get(topic)
            if new and (new.fields, new.velocities) == (old.fields, old.velocities):
                feeds[topic], old.origins = old, new.origins
            else:
                self._unsubscribe(old)
        self._feeds = feeds
        self._inbox.keep_only(library.signals)
        self._look_around()

    def collect(self) -> dict[str, float]:
        """Return the signals that have been heard since the last call."""
        return self._inbox.take()

    def silent(self) -> list[str]:
        """Return the topics of signals that have never been read. A velocity may be silent."""
        return [
            feed.name
            for feed in self._feeds.values()
            if feed.fields and not (feed.heard and len(feed.readers) == len(feed.fields))
        ]

    def _look_around(self) -> None:
        for topic, feed in self._feeds.items():
            publishers = self._node.get_publishers_info_by_topic(topic)
            types = sorted({publisher.topic_type for publisher in publishers})
            if types and feed.type not in types:
                self._take_type(feed, types[0])
            if len(types) > 1:
                mixed = f"{topic} is published as {' and '.join(types)}; only {feed.type} is heard"
                self._node.get_logger().warning(mixed, throttle_duration_sec=10)
            for publisher in publishers:
                # A velocity that was latched is an old order, and must not move the robot now.
                latched = _latches(publisher.qos_profile) and not feed.velocities
                if feed.message and latched not in feed.subscriptions:
                    self._subscribe(feed, latched=latched)

    def _take_type(self, feed: _Feed, name: str) -> None:
        self._unsubscribe(feed)
        feed.type, feed.message, feed.readers = name, None, {}
        try:
            feed.message = interface(name, "msg")
        except InputError as error:
            self._complain(feed, error.cause)
            return
        for signal, path in feed.fields.items():
            try:
                feed.readers[signal] = number_reader(feed.message, path)
            except InputError as error:
                cause = f"the signal '{signal}' cannot be read: {error.cause}"
                self._node.get_logger().error(f"{feed.origins[signal]}: {cause}")
        if feed.velocities and feed.message not in (Twist, TwistStamped):
            self._complain(feed, f"a velocity is a Twist or a TwistStamped, not a {name}")
        else:
            self._node.get_logger().info(f"listening to {feed.name} as {name}")

    def _subscribe(self, feed: _Feed, *, latched: bool) -> None:
        qos = LAST_LATCHED if latched else topics.QUEUED if feed.fields else topics.NEWEST
        try:
            feed.subscriptions[latched] = self._node.create_subscription(
                feed.message, feed.name, lambda message: self._hear(feed, message), qos
            )
        except RCLError:
            # DDS allows a process one type for a topic, and frees the old one a moment late.
            waiting = f"{feed.name} is still known by another type than {feed.type}"
            self._node.get_logger().warning(waiting, throttle_duration_sec=10, skip_first=True)

    def _unsubscribe(self, feed: _Feed) -> None:
        while feed.subscriptions:
            self._node.destroy_subscription(feed.subscriptions.popitem()[1])

    def _hear(self, feed: _Feed, message: Any) -> None:
        if not feed.subscriptions:  # it was on its way when the feed was dropped
            return
        feed.heard, news = True, False
        for signal, read in feed.readers.items():
            news |= self._inbox.put(signal, read(message))
        if feed.velocities and isinstance(message, Twist | TwistStamped):
            twist = getattr(message, "twist", message)
            forward, turn = twist.linear.x, twist.angular.z
            if not math.isfinite(forward + turn):
                forward = turn = 0.0
            for topic in feed.velocities:
                self._inbox.replace(
                    {f"{topic}.forward": forward, f"{topic}.turn": turn, f"{topic}.live": 1.0}
                )
            news = True
        if news:
            self._on_news()

    def _complain(self, feed: _Feed, cause: str) -> None:
        origin = next(iter(feed.origins.values()))
        self._node.get_logger().error(f"{origin}: cannot use the topic {feed.name}: {cause}")


def _wanted(node: Host[Any], library: Library) -> dict[str, _Feed]:
    """Return a feed for each topic, by its full name."""
    feeds: dict[str, _Feed] = defaultdict(_Feed)
    for signal, declared in library.signals.items():
        if (topic := declared.signal.topic) is None:
            continue
        if declared.head.arguments:
            cause = f"'{declared.head}' has parameters, so no one topic can feed it"
            raise InputError(f"{cause}. Declare a signal for each topic.", declared.origin)
        try:
            parse_path(declared.signal.field)
        except InputError as error:
            raise InputError(error.cause, declared.origin) from None
        feed = feeds[resolved(node, topic, declared.origin)]
        feed.name, feed.fields[signal] = topic, declared.signal.field
        feed.origins[signal] = declared.origin
    outputs = {resolved(node, topic.name) for topic in (topics.WHEELS, topics.COMMAND)}
    for topic in library.velocity_topics:
        origin = library.signals[f"{topic}.live"].origin
        if (full := resolved(node, topic, origin)) in outputs:
            cause = f"'{topic}' is Heed's own output, so it cannot contend"
            raise InputError(f"{cause}. Remap its other publisher to a topic of its own.", origin)
        feeds[full].name, feeds[full].origins[f"{topic}.live"] = topic, origin
        feeds[full].velocities.append(topic)
    return dict(feeds)


def _latches(qos: QoSProfile) -> bool:
    reliable = qos.reliability == ReliabilityPolicy.RELIABLE
    return bool(reliable and qos.durability == DurabilityPolicy.TRANSIENT_LOCAL)

"""What can be seen of a running system from outside, and what is made of it. No ROS is needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from heed.settings.guard import GuardSettings

if TYPE_CHECKING:  # the guard imports this module
    from heed.curiosity.portrait import Portrait

NODES = ("perception", "executive", "guard")
STANDBY = "guard_standby"
"""The node of the guard's second process, which sends nothing but zeros."""
INNER = {
    "motivation": "its needs are dropped, and the robot will not recharge",
    "emotion": "its emotions are dropped, and the robot goes on without them",
    "curiosity": "nothing is learned, and a slip of the wheels goes unnoticed",
}
"""The nodes that a robot can do without, and what comes of it when one falls silent."""
TF = "tf2_msgs/msg/TFMessage"
SCAN = "sensor_msgs/msg/LaserScan"
ODOMETRY = "nav_msgs/msg/Odometry"
TWISTS = ("geometry_msgs/msg/TwistStamped", "geometry_msgs/msg/Twist")


class Finding(NamedTuple):
    subject: str
    level: Literal["ok", "warning", "error"]
    message: str
    remedy: str = ""


def silence(name: str) -> Finding:
    remedy = "Read in the launch's output why it ended or hangs."
    return Finding(name, "warning", f"the {name} node is silent: {INNER[name]}", remedy)


def full_name(name: str, namespace: str) -> str:
    return f"{namespace.rstrip('/')}/{name}"


def namespace_option(namespace: str) -> str:
    """Return what ends a `heed` command that is meant for the robot in a namespace."""
    return f" --namespace {namespace}" if namespace != "/" else ""


class Endpoint(NamedTuple):
    """A publisher or a subscription. Names are full ones, as in /tb1/scan."""

    topic: str
    node: str
    type: str
    publishes: bool
    reliable: bool = False
    latched: bool = False


class Heard(NamedTuple):
    """The latest messages on a topic."""

    age: float
    """s since the last one came."""
    ahead: float = 0.0
    """s by which their stamps lead the observer's wall clock."""
    frozen: bool = False
    """Whether they all bear one stamp."""
    frame: str = ""


@dataclass(frozen=True)
class Graph:
    """Who is there, as seen for the robot in one namespace, such as / or /tb1."""

    namespace: str
    nodes: Sequence[str]
    endpoints: Sequence[Endpoint]

    def full(self, name: str) -> str:
        return full_name(name, self.namespace)

    def publishers(self, topic: str) -> list[Endpoint]:
        return [end for end in self.endpoints if end.topic == topic and end.publishes]

    def subscribers(self, topic: str) -> list[Endpoint]:
        return [end for end in self.endpoints if end.topic == topic and not end.publishes]

    def wiring(self) -> dict[str, str]:
        """Return the topic that plays each part, by its usual name.

        They are read off the nodes' own endpoints, so remaps and profiles need not be known.
        """
        nodes = self.full("guard"), self.full("perception")
        own = [end for end in self.endpoints if end.node in nodes]

        def used(*types: str, publishes: bool = False, static: bool = False) -> str | None:
            kind = (publishes, static)
            ends = [end for end in own if (end.publishes, end.latched) == kind]
            return min((end.topic for end in ends if end.type in types), default=None)

        usual = {
            "scan": used(SCAN),
            "odom": used(ODOMETRY),
            "tf": used(TF),
            "tf_static": used(TF, static=True),
            "cmd_vel": used(*TWISTS, publishes=True),
            **dict.fromkeys(("heed/percepts", "heed/cmd_vel", "heed/guard_state")),
        }
        optional = {
            "battery_state": used("sensor_msgs/msg/BatteryState"),
            "camera_info": used("sensor_msgs/msg/CameraInfo"),
            "image": used("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"),
        }
        wired = {part: topic or self.full(part) for part, topic in usual.items()}
        return wired | {part: topic for part, topic in optional.items() if topic}


@dataclass(frozen=True)
class Symptoms:
    graph: Graph
    heard: Mapping[str, Heard] = field(default_factory=dict)
    """By the names that `Graph.wiring` uses. What was never heard is absent."""
    watched: float = 0.0
    """s for which the system has been watched."""
    reason: str = ""
    """Why the guard holds the robot back."""
    stopped: bool = False
    """Whether the emergency stop is engaged."""
    map_frame: str = "map"
    joined: frozenset[str] = frozenset()
    """Of the map's frame and the lidar's, those that tf now joins to the odometry's."""
    overridden: bool = False
    """Whether a joypad has the wheels."""
    silent: frozenset[str] = frozenset()
    """The INNER nodes that the executive has heard, and hears no longer."""
    portrait: "Portrait | None" = None
    guard: GuardSettings | None = None
    """Only its latency and standoff are asked for."""
    teammates: Mapping[str, bool] = field(default_factory=dict)
    """Whether the executive hears each."""
    complaints: Sequence[str] = ()
    """Why it has ignored bulletins."""

"""The name, type and quality of service of every topic. Names are relative, so namespaces work."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from heed_ros import msg
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState, CameraInfo, CompressedImage, Image, Joy, LaserScan
from std_msgs.msg import Bool, Empty, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from heed.messages.drivers import camera_topics
from heed.ros.parameters import Switch

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Matches any publisher, and never works through a backlog."""
QUEUED = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Where the newest message does not replace the others, yet a lost one must not hold them up."""
BATCHED = QoSProfile(depth=50, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For a node that takes all that has come, a few times a second."""
RELIABLE = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Also reaches a node that joins late."""
LAST_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Hears the state that a publisher has kept, without its history."""


class Topic(NamedTuple):
    name: str
    type: Any
    offered: QoSProfile = RELIABLE
    requested: QoSProfile = NEWEST

    @property
    def type_name(self) -> str:
        """Such as sensor_msgs/msg/LaserScan."""
        return f"{self.type.__module__.partition('.')[0]}/msg/{self.type.__name__}"

    def of(self, member: str) -> "Topic":
        """Return a robot's topic as named from its team's namespace. A lone robot has no name."""
        return self._replace(name=str(PurePosixPath(member, self.name)))


class CameraTopics(NamedTuple):
    raw: Topic
    compressed: Topic
    info: Topic

    def images(self, node: Node, compressed: Switch = "auto") -> Topic:
        """Return the topic to read: for "auto", the compressed one while that is on offer."""
        if compressed == "auto":
            compressed = node.count_publishers(self.compressed.name) > 0
        return self.compressed if compressed else self.raw

    def whole_images(self, node: Node, compressed: Switch) -> Topic:
        """Like `images`, but have a raw one's lost fragments sent again if the camera can.

        It is larger than Fast DDS's buffers, so by best effort most are lost, even on one machine.
        """
        if (topic := self.images(node, compressed)) is self.raw:
            offers = node.get_publishers_info_by_topic(topic.name)
            if {each.qos_profile.reliability for each in offers} == {ReliabilityPolicy.RELIABLE}:
                return topic._replace(requested=topic.offered)
        return topic


def camera(name: str) -> CameraTopics:
    raw, compressed, info = camera_topics(name)
    return CameraTopics(
        Topic(raw, Image, QoSProfile(depth=1)),
        Topic(compressed, CompressedImage),
        Topic(info, CameraInfo),
    )


# The robot, with what a TurtleBot3's drivers offer.
SCAN = Topic("scan", LaserScan, NEWEST)
ODOM = Topic("odom", Odometry)
BATTERY = Topic("battery_state", BatteryState)
IMAGE, COMPRESSED_IMAGE, CAMERA_INFO = camera("camera/image_raw")
TF = Topic("tf", TFMessage, RELIABLE, QUEUED)
TF_STATIC = Topic("tf_static", TFMessage, LATCHED, LATCHED)
WHEELS = Topic("cmd_vel", TwistStamped)
UNSTAMPED_WHEELS = WHEELS._replace(type=Twist)
CLOCK = Topic("/clock", Clock)

# Between the nodes.
PERCEPTS = Topic("heed/percepts", msg.Percepts, RELIABLE, QUEUED)
SIGNALS = Topic("heed/signals", msg.Signals, RELIABLE, RELIABLE)
DECISION = Topic("heed/decision", msg.Decision)
COMMAND = Topic("heed/cmd_vel", TwistStamped)
GUARD_STATE = Topic("heed/guard_state", msg.GuardState)
HANDS_OFF = Topic("heed/hands_off", Empty)
EMERGENCY_STOP = Topic("heed/emergency_stop", Bool, RELIABLE, RELIABLE)
HAZARDS = Topic("heed/hazards", msg.Hazards, RELIABLE, QUEUED)
REQUESTS = Topic("heed/requests", msg.Requests, RELIABLE, RELIABLE)
OUTCOMES = Topic("heed/outcomes", msg.Outcome, LATCHED, LATCHED)
TRUTH = Topic("heed/sim/truth", msg.Truth)

# Between the executives of a team, in the namespace above theirs.
TEAM = Topic("heed/team", msg.Bulletin, QUEUED, BATCHED)

# Between the executive and a person who lends a hand.
SPEECH = Topic("heed/speech", String)
JOY = Topic("joy", Joy, RELIABLE, QUEUED)
CONFIRM = "heed/confirm"

# Driving and teaching with a joypad.
OVERRIDE = Topic("heed/override", msg.Override, LAST_LATCHED, LAST_LATCHED)
REMOTE = Topic("heed/remote", msg.Remote, QoSProfile(depth=1), RELIABLE)
PROGRESS = Topic("heed/progress", msg.Progress, LAST_LATCHED, LAST_LATCHED)
KEYFRAME = Topic("heed/keyframe", msg.Keyframe, LAST_LATCHED, LAST_LATCHED)
WEIGHTS = Topic("heed/weights", msg.Weights, LAST_LATCHED, LAST_LATCHED)
LESSON = Topic("heed/lesson", msg.Lesson, QoSProfile(depth=200), QoSProfile(depth=200))

# For bags. Each node tells the executive its own settings, as a JSON object.
ABOUT = Topic("heed/about", msg.About, LAST_LATCHED, LAST_LATCHED)
SETTINGS = Topic("heed/settings", String, LAST_LATCHED, LATCHED)

# What the robot has found out about its own build, as a JSON object.
PORTRAIT = Topic("heed/portrait", String, LAST_LATCHED, LAST_LATCHED)

# For people to look at. Only the newest counts, and a slow viewer must not hold the executive up.
MARKERS = Topic("heed/markers", MarkerArray, QoSProfile(depth=1))
FEELINGS = Topic("heed/feelings", MarkerArray, QoSProfile(depth=1))
MOOD = Topic("heed/mood", msg.Mood, QoSProfile(depth=1))
STANDPOINT = Topic("heed/standpoint", msg.Standpoint, QoSProfile(depth=1))
FEARED = Topic("heed/feared", msg.Feared, LAST_LATCHED, LAST_LATCHED)
PATH = Topic("heed/path", Path, QoSProfile(depth=1))
MAP = Topic("map", OccupancyGrid, LAST_LATCHED, LAST_LATCHED)
GRID = Topic("heed/grid", OccupancyGrid, QoSProfile(depth=1))
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray)

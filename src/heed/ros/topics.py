"""The name, type and quality of service of every topic. Names are relative, so namespaces work."""

from typing import Any, NamedTuple

from geometry_msgs.msg import Twist, TwistStamped
from heed_ros import msg
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState, CameraInfo, CompressedImage, Image, LaserScan
from tf2_msgs.msg import TFMessage

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Matches any publisher, and never works through a backlog."""
QUEUED = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Where the newest message does not replace the others, yet a lost one must not hold them up."""
RELIABLE = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Also reaches a node that joins late."""


class Topic(NamedTuple):
    name: str
    type: Any
    offered: QoSProfile = RELIABLE
    requested: QoSProfile = NEWEST


# The robot, with what a TurtleBot3's drivers offer.
SCAN = Topic("scan", LaserScan, NEWEST)
ODOM = Topic("odom", Odometry)
BATTERY = Topic("battery_state", BatteryState)
IMAGE = Topic("camera/image_raw", Image, QoSProfile(depth=1))
COMPRESSED_IMAGE = Topic("camera/image_raw/compressed", CompressedImage)
CAMERA_INFO = Topic("camera/camera_info", CameraInfo)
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
REQUESTS = Topic("heed/requests", msg.Requests, RELIABLE, RELIABLE)
OUTCOMES = Topic("heed/outcomes", msg.Outcome, LATCHED, LATCHED)
TRUTH = Topic("heed/sim/truth", msg.Truth)

"""The standard messages of a mobile base, read as the robot's nodes do."""

import math

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs import msg as nav
from sensor_msgs import msg as sensor

from heed.geometry import Pose, Velocity
from heed.readings import Image, Intrinsics, Odometry, Scan
from heed.ros.messages.fields import read_float32, read_stamp


def read_scan(message: sensor.LaserScan) -> Scan:
    return Scan(
        read_stamp(message.header.stamp),
        message.angle_min,
        message.angle_increment,
        message.range_min,
        message.range_max,
        read_float32(message.ranges),
    )


def read_twist(message: Twist) -> Velocity:
    return Velocity(message.linear.x, message.angular.z)


def read_odometry(message: nav.Odometry) -> Odometry:
    at, q = message.pose.pose.position, message.pose.pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return Odometry(
        read_stamp(message.header.stamp), Pose(at.x, at.y, yaw), read_twist(message.twist.twist)
    )


def read_image(message: sensor.Image | sensor.CompressedImage) -> Image:
    stamp, data = read_stamp(message.header.stamp), np.frombuffer(message.data, np.uint8)
    if isinstance(message, sensor.CompressedImage):
        return Image(stamp, "compressed", data)
    return Image(stamp, message.encoding, data, message.width, message.height, message.step)


def read_intrinsics(message: sensor.CameraInfo) -> Intrinsics | None:
    """Return None for a camera that is not calibrated, which publishes zeros."""
    fx, _, cx, _, fy, cy, *_ = message.k.tolist()
    if not (fx > 0 and fy > 0):
        return None
    return Intrinsics(message.width, message.height, fx, fy, cx, cy, tuple(message.d))

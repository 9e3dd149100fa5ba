"""The standard messages of a mobile base, written as its drivers would. The simulator uses them."""

import math
from array import array

from geometry_msgs.msg import Quaternion, TransformStamped
from nav_msgs import msg as nav
from sensor_msgs import msg as sensor
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose
from heed.readings import Image, Intrinsics, Odometry, Scan
from heed.robot import Robot
from heed.ros.messages.fields import float32_field, stamp_message

MAP = "map"
ODOM = "odom"
BODY = "base_footprint"
LIDAR = "base_scan"
CAMERA = "camera_optical_frame"


def scan_message(scan: Scan) -> sensor.LaserScan:
    return sensor.LaserScan(
        header=_header(scan.stamp, LIDAR),
        angle_min=float(scan.angle_min),
        angle_max=float(scan.angle_min + scan.angle_increment * (len(scan.ranges) - 1)),
        angle_increment=float(scan.angle_increment),
        range_min=float(scan.range_min),
        range_max=float(scan.range_max),
        ranges=float32_field(scan.ranges),
    )


def odometry_message(odometry: Odometry) -> nav.Odometry:
    message = nav.Odometry(header=_header(odometry.stamp, ODOM), child_frame_id=BODY)
    pose, twist = message.pose.pose, message.twist.twist
    pose.position.x, pose.position.y = map(float, odometry.pose.position)
    pose.orientation = _turned(odometry.pose.yaw)
    twist.linear.x, twist.angular.z = map(float, odometry.velocity)
    return message


def transform_message(stamp: float, parent: str, child: str, pose: Pose) -> TransformStamped:
    message = TransformStamped(header=_header(stamp, parent), child_frame_id=child)
    shift = message.transform.translation
    shift.x, shift.y = map(float, pose.position)
    message.transform.rotation = _turned(pose.yaw)
    return message


def mounts_message(robot: Robot) -> TFMessage:
    """Return where the sensors are on the body."""
    edges = [transform_message(0.0, BODY, LIDAR, robot.lidar.mount)]
    if robot.camera:
        lens = transform_message(0.0, BODY, CAMERA, Pose(robot.camera.x, robot.camera.y))
        lens.transform.translation.z = float(robot.camera.z)
        # An optical frame has z ahead, x to the right and y down.
        lens.transform.rotation = Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)
        edges.append(lens)
    return TFMessage(transforms=edges)


def image_message(image: Image) -> sensor.Image:
    message = sensor.Image(
        header=_header(image.stamp, CAMERA),
        width=image.width,
        height=image.height,
        encoding=image.encoding,
        step=image.step,
    )
    message.data.frombytes(image.data.tobytes())
    return message


def intrinsics_message(stamp: float, lens: Intrinsics) -> sensor.CameraInfo:
    fx, fy, cx, cy = map(float, (lens.fx, lens.fy, lens.cx, lens.cy))
    return sensor.CameraInfo(
        header=_header(stamp, CAMERA),
        width=lens.width,
        height=lens.height,
        distortion_model="plumb_bob",
        d=array("d", lens.distortion),
        k=[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p=[fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
    )


def battery_message(stamp: float, percentage: float) -> sensor.BatteryState:
    return sensor.BatteryState(
        header=_header(stamp, BODY), percentage=float(percentage), present=True
    )


def _header(stamp: float, frame: str) -> Header:
    return Header(stamp=stamp_message(stamp), frame_id=frame)


def _turned(yaw: float) -> Quaternion:
    return Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))

"""The standard messages of a mobile base, written as its drivers would. The simulator uses them."""

from array import array
from collections.abc import Iterator

from heed.geometry import Pose
from heed.messages.fields import float32_field, stamp_message, yaw_message
from heed.messages.types import Message, Types
from heed.readings import Image, Intrinsics, Odometry, Readings, Scan
from heed.robot import CameraProfile, Robot

MAP = "map"
ODOM = "odom"
BODY = "base_footprint"
LIDAR = "base_scan"
CAMERA = "camera_optical_frame"


def camera_topics(name: str) -> tuple[str, str, str]:
    """Return a camera's raw, compressed and info topics, as image_transport names them."""
    folder, slash, _ = name.rpartition("/")
    return name, f"{name}/compressed", f"{folder}{slash}camera_info"


def reports(
    msg: Types, now: float, readings: Readings, camera: CameraProfile | None
) -> Iterator[tuple[str, Message]]:
    """Yield the topic and the message of each reading. With no camera, an image is left out."""
    yield "heed/hazards", msg.Hazards(names=sorted(readings.hazards or ()))
    if readings.odometry and readings.correction:
        edges = [
            transform_message(msg, now, MAP, ODOM, readings.correction),
            transform_message(msg, now, ODOM, BODY, readings.odometry.pose),
        ]
        yield "tf", msg.TFMessage(transforms=edges)
        yield "odom", odometry_message(msg, readings.odometry)
    if readings.scan:
        yield "scan", scan_message(msg, readings.scan)
    if camera and readings.image and readings.intrinsics:
        images, _, lenses = camera_topics(camera.topic)
        yield lenses, intrinsics_message(msg, now, readings.intrinsics)
        yield images, image_message(msg, readings.image)
    if readings.battery is not None:
        yield "battery_state", battery_message(msg, now, readings.battery)


def scan_message(msg: Types, scan: Scan) -> Message:
    return msg.LaserScan(
        header=_header(msg, scan.stamp, LIDAR),
        angle_min=float(scan.angle_min),
        angle_max=float(scan.angle_min + scan.angle_increment * (len(scan.ranges) - 1)),
        angle_increment=float(scan.angle_increment),
        range_min=float(scan.range_min),
        range_max=float(scan.range_max),
        ranges=float32_field(scan.ranges),
    )


def odometry_message(msg: Types, odometry: Odometry) -> Message:
    message = msg.Odometry(header=_header(msg, odometry.stamp, ODOM), child_frame_id=BODY)
    pose, twist = message.pose.pose, message.twist.twist
    pose.position.x, pose.position.y = map(float, odometry.pose.position)
    pose.orientation = yaw_message(msg, odometry.pose.yaw)
    twist.linear.x, twist.angular.z = map(float, odometry.velocity)
    return message


def transform_message(msg: Types, stamp: float, parent: str, child: str, pose: Pose) -> Message:
    message = msg.TransformStamped(header=_header(msg, stamp, parent), child_frame_id=child)
    shift = message.transform.translation
    shift.x, shift.y = map(float, pose.position)
    message.transform.rotation = yaw_message(msg, pose.yaw)
    return message


def mounts_message(msg: Types, robot: Robot) -> Message:
    """Return where the sensors are on the body."""
    edges = [transform_message(msg, 0.0, BODY, LIDAR, robot.lidar.mount)]
    if robot.camera:
        lens = transform_message(msg, 0.0, BODY, CAMERA, Pose(robot.camera.x, robot.camera.y))
        lens.transform.translation.z = float(robot.camera.z)
        # An optical frame has z ahead, x to the right and y down.
        lens.transform.rotation = msg.Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)
        edges.append(lens)
    return msg.TFMessage(transforms=edges)


def image_message(msg: Types, image: Image) -> Message:
    return msg.Image(
        header=_header(msg, image.stamp, CAMERA),
        width=image.width,
        height=image.height,
        encoding=image.encoding,
        step=image.step,
        data=array("B", image.data.tobytes()),
    )


def intrinsics_message(msg: Types, stamp: float, lens: Intrinsics) -> Message:
    fx, fy, cx, cy = map(float, (lens.fx, lens.fy, lens.cx, lens.cy))
    return msg.CameraInfo(
        header=_header(msg, stamp, CAMERA),
        width=lens.width,
        height=lens.height,
        distortion_model="plumb_bob",
        d=array("d", lens.distortion),
        k=[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p=[fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
    )


def battery_message(msg: Types, stamp: float, percentage: float) -> Message:
    return msg.BatteryState(
        header=_header(msg, stamp, BODY), percentage=float(percentage), present=True
    )


def _header(msg: Types, stamp: float, frame: str) -> Message:
    return msg.Header(stamp=stamp_message(msg, stamp), frame_id=frame)

"""The fields that many messages share.

A float field must be given a Python float: Humble refuses an int, and Jazzy does not check.
Arrays go in and out as buffers, since rclpy would otherwise visit every element in Python.
"""

import math
from array import array
from collections.abc import Mapping

import numpy as np

from heed.arrays import FloatArray
from heed.errors import InputError
from heed.executive.decision import Table
from heed.geometry import Pose
from heed.messages.types import Message, Types

NANOSECONDS = 1_000_000_000


def stamp_message(msg: Types, seconds: float) -> Message:
    whole, part = divmod(round(seconds * NANOSECONDS), NANOSECONDS)
    return msg.Time(sec=whole, nanosec=part)


def read_stamp(stamp: Message) -> float:
    return float(stamp.sec + stamp.nanosec / NANOSECONDS)


def pose_message(msg: Types, pose: Pose) -> Message:
    return msg.Pose(x=float(pose.x), y=float(pose.y), yaw=float(pose.yaw))


def read_pose(message: Message) -> Pose:
    return Pose(message.x, message.y, message.yaw)


def yaw_message(msg: Types, yaw: float) -> Message:
    """Return the quaternion of a turn about z."""
    return msg.Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def values_message(msg: Types, values: Mapping[str, float]) -> Message:
    if isinstance(values, Table):
        numbers = array("d", values.array[list(values.index.values())].astype(float).tobytes())
    else:
        numbers = array("d", values.values())
    return msg.Values(names=list(values), values=numbers)


def signals_message(msg: Types, now: float, values: Mapping[str, float]) -> Message:
    stamp = stamp_message(msg, now)
    return msg.Signals(stamp=stamp, names=list(values), values=array("d", values.values()))


def read_values(message: Message) -> dict[str, float]:
    names, values = message.names, message.values.tolist()
    if len(names) != len(values):
        raise InputError(f"expected a value for each of {len(names)} names, got {len(values)}")
    return dict(zip(names, values, strict=True))


def float32_field(numbers: FloatArray) -> "array[float]":
    return array("f", numbers.astype(np.float32, copy=False).tobytes())


def read_float32(field: "array[float]") -> FloatArray:
    return np.frombuffer(field, np.float32).astype(np.float64)

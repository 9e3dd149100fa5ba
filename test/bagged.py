"""Small bags of every kind, written by libraries other than the reader under test."""

import math

import numpy as np
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

STORE = get_typestore(Stores.ROS2_HUMBLE)
EPOCH = 1_700_000_000 * 10**9
STRING = "std_msgs/msg/String"


def make(name, *fields):
    return STORE.types[name.replace("/", "/msg/")](*fields)


def header(seconds):
    stamp = make("builtin_interfaces/Time", int(seconds), round(seconds % 1 * 1e9))
    return make("std_msgs/Header", stamp, "")


def text(words):
    return make("std_msgs/String", words)


def scan(ranges, low=0.1, high=10.0):
    ranges = np.array(ranges, np.float32)
    return make("sensor_msgs/LaserScan", header(0), 0, 1, 0.1, 0, 0, low, high, ranges, ranges[:0])


def odometry(seconds, x, y=0.0, yaw=0.0, turn=0.0):
    facing = make("geometry_msgs/Quaternion", 0, 0, math.sin(yaw / 2), math.cos(yaw / 2))
    pose = make("geometry_msgs/Pose", make("geometry_msgs/Point", x, y, 0), facing)
    twist = make(
        "geometry_msgs/Twist", *(make("geometry_msgs/Vector3", 0, 0, z) for z in (0, turn))
    )
    return make(
        "nav_msgs/Odometry",
        header(seconds),
        "",
        make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36)),
        make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36)),
    )


def write_bag(path, messages, storage="MCAP", compression="NONE", store=STORE):
    """Write (topic, seconds, message) with rosbags. A message may be (type, bytes)."""
    writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage])
    if compression != "NONE":
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for topic, seconds, message in messages:
            if not isinstance(message, tuple):
                message = message.__msgtype__, store.serialize_cdr(message, message.__msgtype__)
            kind, data = message
            if (topic, kind) not in connections:
                connections[topic, kind] = writer.add_connection(topic, kind, typestore=store)
            writer.write(connections[topic, kind], EPOCH + round(seconds * 1e9), data)
    return path


def write_mcap(path, messages, definition=("ros2msg", "string data"), **options):
    """Write (topic, seconds, words) to one bare file, with the mcap package."""
    with path.open("wb") as file:
        writer = McapWriter(file, **{"chunk_size": 300, **options})
        writer.start("ros2")
        schema = writer.register_schema(STRING, definition[0], definition[1].encode())
        channels = {}
        for topic, seconds, words in messages:
            if topic not in channels:
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            time, data = EPOCH + round(seconds * 1e9), STORE.serialize_cdr(text(words), STRING)
            writer.add_message(channels[topic], time, bytes(data), time)
        writer.finish()
    return path


def said(bag, *span):
    return [(it.topic, it.time, it.decode().data) for it in bag.read(bag.topics, *span)]

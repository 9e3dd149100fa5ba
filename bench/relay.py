"""The baseline of bench.latency: `relay.py default|heed FROM TO` answers each message with one."""

import sys
from contextlib import suppress

import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.executors import ExternalShutdownException
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

spin, source, sink = sys.argv[1:4]
heard, said = (LaserScan if name.endswith("scan") else TwistStamped for name in (source, sink))
rclpy.init()
node = rclpy.create_node(f"to_{sink.replace('/', '_')}")
publisher = node.create_publisher(said, sink, 10)
relay = publisher.publish if heard is said else lambda _: publisher.publish(said())
node.create_subscription(heard, source, relay, qos_profile_sensor_data)
with suppress(ExternalShutdownException):
    if spin == "default":
        rclpy.spin(node)
    else:
        from heed.ros.host import Executor

        executor = Executor()
        executor.add_node(node)
        while rclpy.ok():
            executor.spin_once(0.1)

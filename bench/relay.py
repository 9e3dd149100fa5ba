"""The baseline of bench.latency: `relay.py default|heed FROM TO` answers each message with one."""

import sys

import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Joy, LaserScan

spin, source, sink = sys.argv[1:4]
types = {"scan": LaserScan, "joy": Joy}
heard, said = (types.get(name.rpartition("/")[2], TwistStamped) for name in (source, sink))
rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
node = rclpy.create_node(f"to_{sink.replace('/', '_')}")
publisher = node.create_publisher(said, sink, 10)
relay = publisher.publish if heard is said else lambda _: publisher.publish(said())
node.create_subscription(heard, source, relay, qos_profile_sensor_data)
if spin == "default":
    rclpy.spin(node)
else:
    from heed.ros.host import Executor

    executor = Executor()
    executor.add_node(node)
    while True:
        executor.spin_once(0.1)

"""Converts between ROS messages and the records that the stages take and give, without ROS.

A `read_*` function takes rclpy's messages and rosbags' alike. A `*_message` function is given the
types to build from: `heed.ros.messages.types.ROS` or `heed.messages.types.STORED`.
"""

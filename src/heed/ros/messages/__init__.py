"""Converts between ROS messages and the records that the stages take and give."""

"""Writes rosbag2 bags, for the simulator and for the recorder node."""

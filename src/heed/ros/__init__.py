"""The ROS 2 host: one node for each stage. It converts and schedules, and decides nothing."""

"""The host that records and replays bags. It needs no ROS."""

"""The conversions that only a live ROS node needs. The others are in `heed.messages`."""

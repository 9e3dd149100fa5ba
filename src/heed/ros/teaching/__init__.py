"""Teaching over ROS: between the joypad node, its tutor's process and the executive."""

"""What a run in Gazebo needs beside Gazebo itself: the world file, and a gripper."""

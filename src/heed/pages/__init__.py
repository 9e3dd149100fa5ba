"""What is shown in a browser. It knows scenes, and neither bags nor ROS."""

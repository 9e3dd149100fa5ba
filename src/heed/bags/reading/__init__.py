"""Opens a bag of any kind, and finds the robot in it."""

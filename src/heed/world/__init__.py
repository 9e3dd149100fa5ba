"""What the robot believes: grid, objects, places, load, and the signals drawn from them."""

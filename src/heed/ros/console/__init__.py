"""The live robot, as the console sees and steers it."""

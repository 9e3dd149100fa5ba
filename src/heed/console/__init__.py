"""The console: one page for the simulator, a bag and a live robot."""

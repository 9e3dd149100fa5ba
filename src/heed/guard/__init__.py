"""The last word on the wheels. Needs NumPy alone, so that it can run on the robot."""

from heed.guard.guard import Guard, GuardState

__all__ = ["Guard", "GuardState"]

"""The nodes' own parameters. The stages' settings are parameters too, under their dotted names."""

import os

from pydantic import Field

from heed.files.model import Model


class Parameters(Model):
    robot: str = Field("", description="a shipped profile or a file; replaces the scenario's")
    scenario: str = Field("", description="a scenario file, or a shipped scenario's name")


class WheelParameters(Parameters):
    stamped: bool = Field(
        os.environ.get("ROS_DISTRO") != "humble",
        description="whether cmd_vel is TwistStamped, as on Jazzy, or Twist, as on Humble",
    )


class PerceptionParameters(Parameters):
    map_frame: str = Field("map", description="the tf frame in which the scenario is written")
    compressed: bool = Field(False, description="whether to read camera/image_raw/compressed")


class SimParameters(WheelParameters):
    seed: int = Field(0, ge=0, description="fixes the noise of the simulated sensors")
    speed: float = Field(1.0, ge=0.2, le=100, description="simulated seconds a second, at most")

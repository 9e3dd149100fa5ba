"""Settings of the guard."""

from pydantic import Field

from heed.files.model import Model


class GuardSettings(Model):
    margin: float = Field(0.02, ge=0, le=1, description="m kept clear all around the body")
    standoff: float = Field(
        0.04, ge=0, le=2, description="m along its path by which the robot stops short of that"
    )
    latency: float = Field(
        0.1, ge=0, le=2, description="s from sending a command until the wheels obey it"
    )
    timeout: float = Field(
        0.42, gt=0, le=2, description="s without a command, scan or odometry that stop the robot"
    )

"""Settings of the simulator. A real robot ignores them."""

from pydantic import Field

from heed.files.model import Model


class SimSettings(Model):
    pose_error: float = Field(
        0.02, ge=0, le=1, description="m; the RMS error of the stand-in for AMCL, at most doubled"
    )
    odometry_drift: float = Field(
        0.01, ge=0, le=0.2, description="the deviation of odometry's error, as a share of motion"
    )
    image_width: int = Field(
        640, ge=16, le=4096, description="pixels; a wider camera is rendered at this width"
    )
    gripper_time: float = Field(1.0, ge=0, le=600, description="s that a pick or a drop takes")

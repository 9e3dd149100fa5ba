"""Settings of perception."""

from pydantic import Field

from heed.files.model import Model, Positive


class PerceptionSettings(Model):
    max_rate: Positive = Field(5.0, description="Hz; the most images that are searched a second")
    reach: Positive = Field(
        4.0, description="m within which a search trusts the camera, if it has the pixels for that"
    )
    tilt: float = Field(
        0.04, ge=0, le=0.5, description="rad by which the camera may be looking up or down"
    )

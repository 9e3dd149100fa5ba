"""Settings of the joypad."""

from pydantic import Field

from heed.files.model import Model, Positive


class PadSettings(Model):
    dead_zone: float = Field(
        0.15, ge=0, le=0.9, description="the share of a stick's travel that counts as centred"
    )
    timeout: float = Field(
        0.4, gt=0, le=2, description="s without a message after which a held pad counts as lost"
    )
    frozen: Positive = Field(
        10.0, description="s of identical input, with the stick pushed, that stop the robot"
    )

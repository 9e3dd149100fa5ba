"""Settings of the needs."""

from pydantic import Field

from heed.files.model import Model, Positive


class NeedsSettings(Model):
    enabled: bool = Field(True, description="whether needs are published at all")
    reserve: float = Field(
        0.04, ge=0, le=0.9, description="the share of the battery to have left on reaching the dock"
    )
    lag: Positive = Field(1.0, description="s in which a need closes two thirds of its gap")

"""Settings of the navigation."""

from pydantic import Field

from heed.files.model import Model, Positive


class NavigationSettings(Model):
    berth: float = Field(
        0.12, ge=0.05, le=1, description="m kept between the body and things, where there is room"
    )
    patience: Positive = Field(
        30.0, description="s of driving or waiting without progress before a trip fails"
    )
    memory: Positive = Field(
        60.0, description="s after which a new trip forgets an unseen obstacle that the map lacks"
    )

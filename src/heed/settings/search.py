"""Settings of the camera's search."""

from pydantic import Field

from heed.files.model import Model, Positive


class SearchSettings(Model):
    min_area: Positive = Field(
        0.01, description="m²; less unseen floor than this is not worth going to look at"
    )
    camera_timeout: Positive = Field(
        30.0, description="s that a search waits for an image before it fails"
    )

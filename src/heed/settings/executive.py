"""Settings of the executive."""

from pydantic import Field

from heed.files.model import Model, NonNegative, Positive

AROUSAL, PERSISTENCE = DEFAULT_MODULATORS = "emotion.surprise", "emotion.tenacity"
"""They read 0 in an executive that does not declare them, as one with no robot does not."""


class ExecutiveSettings(Model):
    rate: float = Field(
        20.0, ge=1, le=200, description="Hz; cycles a second, and the fastest clock"
    )
    floor_rate: Positive = Field(1.0, description="Hz; the slowest clock of a released node")
    rate_gain: Positive = Field(
        2.0, description="Hz that a clock gains for each unit of activation"
    )
    arousal: str | None = Field(
        AROUSAL, description="a signal s that speeds every clock up by the factor 1 + 3s"
    )
    margin: NonNegative = Field(
        0.1, description="the share by which a rival must pass a holder to take its claims"
    )
    persistence: str | None = Field(
        PERSISTENCE, description="a signal s up to 4 that widens the margin by the factor 1 + s"
    )
    cancel_timeout: NonNegative = Field(
        2.0, description="s that claims stay withheld while a cancel is not confirmed"
    )
    patience: Positive = Field(
        60.0, description="s that a node with an unmet goal waits for any of its steps to open"
    )
    settling: Positive = Field(
        2.0, description="s that a goal is given to hold once all work on it has finished"
    )

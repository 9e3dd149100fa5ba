"""Settings of teaching."""

from pydantic import Field

from heed.files.model import Model, NonNegative, Positive


class TeachingSettings(Model):
    lag: float = Field(
        0.3, ge=0, le=1, description="s by which a person's stick trails what they see"
    )
    tolerance: Positive = Field(
        0.15,
        description="σ: the share of its range by which a person's command strays",
    )
    freedom: Positive = Field(
        0.6,
        description="ρ: the expected size of a factor's logarithm; less keeps weights as written",
    )
    approval: NonNegative = Field(
        0.1, description="what a second of watching counts for, against a second of steering"
    )
    add_signals: bool = Field(
        True, description="whether a signal that explains the corrections may become a new input"
    )

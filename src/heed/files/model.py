"""The base of every validated record: file formats and settings alike."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from heed.errors import suggest
from heed.files.parser import plain_value

T = TypeVar("T")

Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, le=1)]

# A word from a fixed list, in any letter case.
Keyword = Annotated[T, BeforeValidator(lambda v: v.lower() if isinstance(v, str) else v)]
# For a strict number, which may still be written in quotes.
UNQUOTED = BeforeValidator(lambda v: plain_value(v) if isinstance(v, str) else v)
Version = Annotated[Literal[1], UNQUOTED]
# A list of any length. Only its first error is told, and each further one would take 2 kB.
Many = Annotated[tuple[T, ...], Field(fail_fast=True)]
# A list, whose brackets may be left out around a single item.
Several = Annotated[Many[T], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class BadKey(ValueError):  # noqa: N818
    """Raised by a validator to blame one key of its record, so that the key's line is shown."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


class Model(BaseModel):
    """A frozen record. Keys may be in any letter case; an empty section counts as absent."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    def shorthand(cls, value: Any) -> Any:
        """Return the mapping that a value stands for, where a record has a short form."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        data = cls.shorthand(data)
        if not isinstance(data, dict):
            return data
        known = {field.alias or name: field for name, field in cls.model_fields.items()}
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            if key.lower() not in known and cls.model_config.get("extra") != "ignore":
                raise BadKey(key, f"unknown key '{key}'. {suggest(key, known)}")
            if key.lower() in tidy:
                raise BadKey(key, f"duplicate key '{key}'. Remove one.")
            tidy[key.lower()] = value
        sections = [key for key in known if isinstance(known[key].default, tuple | dict | Model)]
        return {key: v for key, v in tidy.items() if v is not None or key not in sections}

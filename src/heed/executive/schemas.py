"""The task file: signals, schemas and standing tasks, as they are written."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from heed.executive.syntax import parse_call, parse_condition
from heed.executive.terms import Call, Condition
from heed.files.model import BadKey, Keyword, Many, Model, NonNegative, Positive, Several, Version

T = TypeVar("T")

MIN_WEIGHT, MAX_WEIGHT = 1e-6, 1e6


def _parsed(parse: Callable[[str], T], example: str) -> PlainValidator:
    def validate(value: Any) -> T:
        if value is None or isinstance(value, dict | list):
            got = "nothing" if value is None else reprlib.repr(value)
            raise ValueError(f"expected text such as '{example}', got {got}")
        return parse(str(value))

    return PlainValidator(validate)


WrittenCall = Annotated[Call, _parsed(parse_call, "goto(home)")]
_CONDITION = _parsed(parse_condition, "holding(red) and not full")
WrittenCondition = Annotated[Condition, _CONDITION]
# It may be left out, but not left empty: that would read as "always".
OptionalCondition = Annotated[Condition | None, _CONDITION]
Weight = Annotated[float, Field(ge=MIN_WEIGHT, le=MAX_WEIGHT)]


class Signal(Model):
    """A signal that is fed from outside: by Python, by a scenario's events or from a topic."""

    topic: str | None = None
    field: str = "data"
    default: float = 0.0
    hold: NonNegative = Field(0.0, description="s for which a true value lasts at least")
    timeout: Positive | None = Field(None, description="s of silence until it reads its default")


class Step(Model):
    task: WrittenCall
    when: OptionalCondition = None
    until: OptionalCondition = None
    weight: Weight = 1.0
    timeout: Positive | None = None
    duration: Positive | None = Field(None, alias="for")
    retries: int = Field(0, ge=0)
    fallback: WrittenCall | None = Field(None, alias="else")

    @classmethod
    def shorthand(cls, value: Any) -> Any:
        return {"task": value} if isinstance(value, str) else value

    @property
    def skips(self) -> bool:
        return str(self.fallback).lower() == "skip"


class Standing(Model):
    task: WrittenCall
    when: WrittenCondition
    until: OptionalCondition = None
    weight: Weight = 1.0
    cooldown: NonNegative = 0.0


class Need(Model):
    """A feature of a level of need, whose chance of being met follows a signal linearly."""

    signal: WrittenCall
    met: float = 1.0
    unmet: float = 0.0
    utility: Positive = 1.0
    gated: bool = Field(True, description="whether it waits for the lower levels")
    during: WrittenCall | None = Field(None, description="a signal without which it counts as met")

    @model_validator(mode="after")
    def _has_a_range(self) -> Need:
        if self.met == self.unmet:
            raise BadKey("met", "'met' and 'unmet' must differ; they are 1 and 0 by default")
        return self


Level: TypeAlias = Literal["safety", "basic", "capability", "teaming", "learning"]
LEVELS: tuple[Level, ...] = get_args(Level)
Needs: TypeAlias = Mapping[Level, Mapping[str, Need]]


class Action(Model):
    name: str
    type: str
    goal: dict[str, Any] = {}


class Service(Model):
    name: str
    type: str
    request: dict[str, Any] = {}


class VelocityTopic(Model):
    topic: str
    timeout: Positive | None = 0.5

    @classmethod
    def shorthand(cls, value: Any) -> Any:
        return {"topic": value} if isinstance(value, str) else value


class Schema(Model):
    description: str = ""
    goal: OptionalCondition = None
    when: OptionalCondition = None
    timeout: Positive | None = None
    fails_when: OptionalCondition = None
    reason: str | None = None
    stimuli: dict[WrittenCall, Weight] = {}
    inhibitors: dict[WrittenCall, Weight] = {}
    parents: Keyword[Literal["sum", "max"]] = "sum"
    background: bool = Field(False, description="it accompanies other steps, and is not waited for")

    steps: Several[Step] = ()
    sequence: Several[Step] = ()
    repeat: bool = False

    behaviour: str | None = None
    params: dict[str, Any] = {}
    action: Action | None = None
    service: Service | None = None
    velocity: VelocityTopic | None = None
    like: WrittenCall | None = None
    claims: Annotated[Several[str], AfterValidator(lambda names: tuple(dict.fromkeys(names)))] = ()
    priority: int = 0

    @property
    def children(self) -> tuple[Step, ...]:
        return self.steps or self.sequence

    @property
    def escorts(self) -> bool:
        """Whether it drives for whatever it displaces: it is in the background, yet outranks it."""
        return self.background and self.priority > 0

    @property
    def children_key(self) -> str:
        return "steps" if self.steps else "sequence"

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Schema:
        kinds = [
            k for k in ("steps", "sequence", "behaviour", "action", "service") if getattr(self, k)
        ]
        if self.velocity and not self.action:
            kinds.append("velocity")
        if not kinds:
            raise ValueError(
                "a schema needs steps, sequence, behaviour, action, service or velocity"
            )
        if len(kinds) > 1:
            raise BadKey(kinds[1], f"a schema has '{kinds[0]}' or '{kinds[1]}', not both")
        leaf = not self.children
        for key, fits, owner in (
            ("claims", leaf, "a leaf, which has no steps"),
            ("priority", leaf, "a leaf, which has no steps"),
            ("like", leaf, "a leaf, which has no steps"),
            ("params", self.behaviour, "'behaviour'"),
            ("repeat", self.sequence, "'sequence'"),
            ("reason", self.fails_when, "'fails_when'"),
        ):
            if getattr(self, key) and not fits:
                raise BadKey(key, f"'{key}' only goes with {owner}")
        if self.velocity and not {"forward", "turn"} & set(self.claims):
            raise BadKey("velocity", "a velocity needs the wheels: add 'claims: [forward, turn]'")
        return self


def _by_name(signals: Any) -> Any:
    if isinstance(signals, list):
        signals = dict.fromkeys(map(str, signals))
    if isinstance(signals, dict):
        return {name: {} if signal is None else signal for name, signal in signals.items()}
    return signals


class TaskFile(Model):
    version: Version = 1
    resources: Several[str] = ()
    signals: Annotated[dict[str, Signal], BeforeValidator(_by_name)] = {}
    schemas: dict[str, Schema] = {}
    needs: dict[Keyword[Level], dict[Annotated[str, Field(pattern=r"^\w+$")], Need]] = {}
    standing: Many[Standing] = ()

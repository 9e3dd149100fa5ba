"""What the page may ask on the socket, and how the answers are written."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from heed.errors import InputError

Seconds: TypeAlias = Annotated[float, Field(ge=-1e9, le=1e9)]
Stick: TypeAlias = Annotated[float, Field(ge=-1, le=1)]
Name: TypeAlias = Annotated[str, Field(max_length=500)]


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)


class Bare(_Request):
    ask: Literal["hello", "backdrop"]


class Release(_Request):
    ask: Literal["release"]
    lost: bool = False
    """Whether the page lost the controls, as with its focus, and nobody chose to let go."""


class History(_Request):
    ask: Literal["history"]
    since: Seconds = 0.0


class Frame(_Request):
    ask: Literal["frame"]
    at: Seconds | None = None
    shape: int | None = None
    image: int | None = None


class Explain(_Request):
    ask: Literal["explain"]
    at: Seconds | None = None
    node: Name | None = None


class Order(_Request):
    ask: Literal["order"]
    name: Name
    arguments: dict[str, Name | bool | int | float | None] = {}

    @property
    def halts(self) -> bool:
        """Whether it is the emergency stop, which is never refused for being late or hasty."""
        return self.name == "estop" and self.arguments.get("engaged") is True


class Drive(_Request):
    ask: Literal["drive"]
    forward: Stick
    turn: Stick
    teach: bool = False


Request: TypeAlias = Bare | History | Frame | Explain | Order | Drive | Release
_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="ask")])

Coordinate: TypeAlias = Annotated[float, Field(ge=-1e6, le=1e6)]
_KINDS: dict[str, Any] = {
    "task": Name,
    "node": Name,
    "name": Name,
    "mode": Literal["alongside", "queue", "replace"],
    "weight": Annotated[float, Field(gt=0)],
    "factor": Annotated[float, Field(ge=0)],
    "index": Annotated[int, Field(ge=0)],
    "engaged": bool,
    "x": Coordinate,
    "y": Coordinate,
}
_ARGUMENTS = {name: TypeAdapter(k, config=_Request.model_config) for name, k in _KINDS.items()}


def opened(text: str | bytes) -> tuple[int | str | None, object]:
    """Return a message's id, if it has one, and the message, if it is JSON."""
    try:
        data = from_json(text)
    except ValueError:
        return None, None
    number = data.get("id") if isinstance(data, dict) else None
    return number if isinstance(number, int | str) else None, data


def request(data: object) -> Request:
    try:
        return _REQUEST.validate_python(data)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"][:3])) or "request"
        raise InputError(f"{where}: {fault['msg']}") from None


def arguments(order: Order) -> dict[str, Any]:
    """Return those that were given, each of the type and within the range that its name implies."""
    given = {name: value for name, value in order.arguments.items() if value is not None}
    for name in given.keys() & _ARGUMENTS.keys():
        try:
            given[name] = _ARGUMENTS[name].validate_python(given[name])
        except ValidationError as error:
            raise InputError(f"{order.name}: {name}: {error.errors()[0]['msg']}") from None
    return given


def members(fields: Mapping[str, object]) -> str:
    """Return a JSON object without its braces, so that parts written once can be joined.

    A number that is not finite becomes null, and whatever is NumPy's a plain number or list.
    """
    return to_json(fields, inf_nan_mode="null", fallback=lambda v: v.tolist())[1:-1].decode()


def joined(*parts: str) -> str:
    return ",".join(filter(None, parts))

"""Makes any message from the values of a task file, by the types of its fields."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Pose, PoseStamped
from rosidl_parser.definition import (
    AbstractGenericString,
    AbstractNestedType,
    Array,
    NamespacedType,
)

from heed import geometry
from heed.errors import InputError, unknown
from heed.messages.fields import NANOSECONDS, yaw_message
from heed.ros.messages.paths import class_of, field_type
from heed.ros.messages.types import ROS
from heed.site import Place

_LARGEST = {"float": 3.402823466e38, "double": math.inf}


@dataclass(frozen=True)
class Filler:
    """rclpy checks no field on Jazzy, and a wrong one aborts the process, so all are checked."""

    places: Mapping[str, Place]
    frame: str
    """The tf frame of the places."""
    robot: geometry.Pose
    """A place with no yaw is given its bearing from here, which spares the robot a last turn."""
    draft: bool = False
    """Whether values may still name a `$parameter`. Those are passed over, so send no draft."""

    def message(self, kind: Any, values: Mapping[str, Any], within: str = "") -> Any:
        """Return a message of a class. Fields that are left out have their defaults."""
        message = kind()
        for name, value in values.items():
            filled = self._value(field_type(kind, str(name)), value, f"{within}{name}")
            if filled is not None:
                setattr(message, name, filled)
        return message

    def _value(self, field: Any, value: Any, path: str) -> Any:
        if self.draft and isinstance(value, str) and "$" in value:
            return None
        if isinstance(field, NamespacedType):
            return self._nested(class_of(field), value, path)
        if isinstance(field, AbstractNestedType):
            return self._list(field, value, path)
        if isinstance(field, AbstractGenericString):
            return _text(field, value, path)
        return _number(field.typename, value, path)

    def _nested(self, kind: Any, value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return self.message(kind, value, f"{path}.")
        if kind in (Pose, PoseStamped) and isinstance(value, str | int):
            # With no stamp, a server takes the newest transform, whatever its clock says.
            stamped = PoseStamped(pose=self._pose(str(value)))
            stamped.header.frame_id = self.frame
            return stamped if kind is PoseStamped else stamped.pose
        if kind is Duration and _is_number(value) and abs(value) < 2**31:
            whole, part = divmod(round(value * NANOSECONDS), NANOSECONDS)
            return Duration(sec=whole, nanosec=part)
        raise _refusal(path, f"the fields of a {kind.__name__}", value)

    def _pose(self, name: str) -> Pose:
        if name not in self.places:
            raise unknown("place", name, self.places)
        x, y, yaw = self.places[name]
        if yaw is None:
            yaw = math.atan2(y - self.robot.y, x - self.robot.x)
        pose = Pose(orientation=yaw_message(ROS, yaw))
        pose.position.x, pose.position.y = float(x), float(y)
        return pose

    def _list(self, field: Any, value: Any, path: str) -> list[Any] | None:
        if not isinstance(value, list):
            raise _refusal(path, "a list", value)
        if isinstance(field, Array) and len(value) != field.size:
            raise _refusal(path, f"a list of {field.size}", value)
        if len(value) > getattr(field, "maximum_size", math.inf):
            raise _refusal(path, f"a list of at most {field.maximum_size}", value)
        items = [self._value(field.value_type, v, f"{path}[{i}]") for i, v in enumerate(value)]
        return None if any(item is None for item in items) else items


def _text(field: Any, value: Any, path: str) -> str:
    if not (isinstance(value, str) or _is_number(value)):
        raise _refusal(path, "text", value)
    if len(str(value)) > getattr(field, "maximum_size", math.inf):
        raise _refusal(path, f"at most {field.maximum_size} characters", value)
    return str(value)


def _number(kind: str, value: Any, path: str) -> bool | int | float | bytes:
    if kind == "boolean":
        if value not in (0, 1):
            raise _refusal(path, "true or false", value)
        return bool(value)
    if kind in _LARGEST:
        if not (_is_number(value) and abs(value) <= _LARGEST[kind]):
            raise _refusal(path, "a number", value)
        return float(value)
    bits = int(re.sub(r"\D", "", kind) or 8)
    least = -(2 ** (bits - 1)) if kind.startswith("int") else 0
    if not (_is_number(value) and least <= value < least + 2**bits and value == int(value)):
        raise _refusal(path, f"a whole number from {least} to {least + 2**bits - 1}", value)
    return bytes([int(value)]) if kind == "octet" else int(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _refusal(path: str, expected: str, value: Any) -> InputError:
    return InputError(f"the field '{path}' takes {expected}, got {value!r}")

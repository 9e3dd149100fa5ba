"""Makes rclpy's messages of those in a bag, by the fields' names, so that ROS 1's will do too."""

from array import array
from typing import Any

import numpy as np
from rosidl_parser.definition import NamespacedType

from heed.messages.types import Message
from heed.ros.messages.paths import class_of, field_type


def live_message(kind: Any, stored: Message) -> Message:
    """Return a message of a class. A field that the stored message lacks has its default."""
    message = kind()
    for name in kind.get_fields_and_field_types():
        # ROS 1 spells CameraInfo's matrices in capitals.
        value = getattr(stored, name, getattr(stored, name.upper(), None))
        if value is not None:
            setattr(message, name, _value(field_type(kind, name), getattr(message, name), value))
    return message


def _value(field: Any, blank: Any, value: Any) -> Any:
    if isinstance(field, NamespacedType):
        return live_message(type(blank), value)
    if isinstance(blank, array):
        return array(blank.typecode, np.asarray(value, blank.typecode).tobytes())
    if isinstance(blank, np.ndarray):
        return np.asarray(value, blank.dtype)
    if isinstance(blank, list) and isinstance(field.value_type, NamespacedType):
        return [live_message(class_of(field.value_type), each) for each in value]
    return type(blank)(value)

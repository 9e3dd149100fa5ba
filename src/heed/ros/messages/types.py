"""rclpy's message classes, for the conversions in `heed.messages`."""

from importlib import import_module
from typing import Any

from heed.messages.types import Types


def _class_in(package: str, name: str) -> Any:
    return getattr(import_module(f"{package}.msg"), name, None)


ROS = Types(_class_in)

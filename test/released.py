"""Serialises messages by the definitions that Heed had before it could replay."""

from functools import cache
from pathlib import Path

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from heed.messages.types import typestore


@cache
def released_store():
    types = {name: kind for name, kind in typestore().fielddefs.items() if "heed_ros" in name}
    for path in (Path(__file__).parent / "messages" / "first_edition").glob("*.msg"):
        types |= get_types_from_msg(path.read_text(), f"heed_ros/msg/{path.stem}")
    store = get_typestore(Stores.ROS2_JAZZY)
    store.register(types)
    return store


def as_released(message):
    """Return the type and the bytes. The serialiser takes only the fields that it knows."""
    sent = message.decode()
    return sent.__msgtype__, bytes(released_store().serialize_cdr(sent, sent.__msgtype__))

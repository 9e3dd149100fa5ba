"""The types of messages, Heed's own among them, for a machine that has no ROS."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from heed.shipped import CONFIG

if TYPE_CHECKING:
    from rosbags.typesys.store import Typestore

Message: TypeAlias = Any
"""One of rclpy's messages or one of rosbags'. Their fields have the same names."""

PACKAGES = (
    *("heed_ros", "builtin_interfaces", "std_msgs", "geometry_msgs"),
    *("nav_msgs", "sensor_msgs", "tf2_msgs", "rosgraph_msgs"),
)
_ZEROS = {"string": "", "bool": False, "float32": 0.0, "float64": 0.0}
_DTYPES = {"byte": "uint8", "char": "uint8"}


class Types:
    """Makes messages by their short names, as in `types.Time(sec=1)`. Other fields are zero.

    A name is that of the first of `PACKAGES` to have it, so `Pose` is Heed's.
    """

    def __init__(self, find: Callable[[str, str], Callable[..., Message] | None]) -> None:
        self._find = find

    def __getattr__(self, name: str) -> Callable[..., Message]:
        for package in PACKAGES if name[0].isupper() else ():
            if maker := self._find(package, name):
                setattr(self, name, maker)
                return maker
        raise AttributeError(name)


@cache
def typestore() -> Typestore:
    """Return Jazzy's types and heed_ros's. The store is shared, so register nothing in it."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store, own = get_typestore(Stores.ROS2_JAZZY), {}
    for path in sorted(CONFIG.with_name("msg").glob("*.msg")):
        own.update(get_types_from_msg(path.read_text("utf-8"), f"heed_ros/msg/{path.stem}"))
    store.register(own)
    return store


def serialise(message: Message) -> bytes:
    """Return one of rosbags' messages as CDR, which is how DDS sends it and a bag holds it."""
    return bytes(typestore().serialize_cdr(message, message.__msgtype__))


@cache
def _maker(name: str) -> Callable[..., Message]:
    """Return a constructor like rclpy's: rosbags' own needs every field, and NumPy's arrays."""
    from rosbags.interfaces import Nodetype

    store = typestore()
    kind = store.types[name]
    blanks: dict[str, Callable[[], Any]] = {}
    dtypes: dict[str, str] = {}
    detail: Any
    for field, (shape, detail) in store.fielddefs[name][1]:
        if shape == Nodetype.BASE:
            blanks[field] = type(_ZEROS.get(detail[0], 0))
        elif shape == Nodetype.NAME:
            blanks[field] = _maker(detail)
        elif detail[0][0] == Nodetype.BASE and (base := detail[0][1][0]) != "string":
            dtypes[field] = _DTYPES.get(base, base)
            size = detail[1] if shape == Nodetype.ARRAY else 0
            blanks[field] = partial(np.zeros, size, dtypes[field])
        else:
            blanks[field] = list

    def make(**fields: Any) -> Message:
        for field, dtype in dtypes.items():
            if field in fields:
                fields[field] = np.asarray(fields[field], dtype)
        if len(fields) < len(blanks):
            for field in blanks.keys() - fields.keys():
                fields[field] = blanks[field]()
        return kind(**fields)

    return make


def _stored(package: str, name: str) -> Callable[..., Message] | None:
    full = f"{package}/msg/{name}"
    return _maker(full) if full in typestore().types else None


STORED = Types(_stored)
"""rosbags' messages."""

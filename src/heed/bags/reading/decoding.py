"""From a message's bytes to its fields.

A definition inside the bag is used if there is one. Up to Humble, sqlite3 bags have none: then
Heed's own types are today's, and all others are Humble's. Only what is asked for is built.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rosbags.interfaces import Nodetype
from rosbags.interfaces.typing import Typesdict
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from heed.bags.reading.storage import Channel
from heed.bags.reading.topics import ROLES, TRANSFORMS

LONGEST_DEFINITION = 2**18
"""Characters. The longest standard one has about 10,000."""
MOST_FIELDS = 10_000
"""Of a type, with its nested types and fixed arrays written out, as rosbags does in its code."""
PLACEHOLDER = "structure_needs_at_least_one_member"
"""The field that rosbags gives to a type that has none."""
ADDED_LATER = ("temperature", "cell_temperature")
"""The fields that a BatteryState lacks in older releases."""
IDL_HEADING = re.compile(r"^={80}\nIDL: .*\n", re.MULTILINE)
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
"""rosbags does not parse these. What they name follows under a heading of its own."""
IDL_PROSE = re.compile(r'"(?:\\.|[^"\\\n])*"?|//.*')
"""Strings and comments."""
ANNOTATION = re.compile(r"@\w+\s*\(")
NESTED = re.compile(r"\([^()]*\(")
"""Each level of brackets in a constant takes rosbags thirty times as long. rosidl writes none."""
MSG_DECLARATION = re.compile(r"^[ \t]*\w", re.MULTILINE)


def decoder(channel: Channel, name: str) -> Callable[[bytes], Any]:
    """Return the function that decodes a channel's messages, whose type has this ROS 2 name."""
    if channel.serialisation not in ("cdr", "ros1"):
        raise ValueError(f"they are serialised as '{channel.serialisation}', not as CDR")
    store = _defined(channel, name) if channel.definition.strip() else _known(name)
    if name not in store.types:
        raise ValueError(f"the bag does not define {name}")
    store.get_msgdef(name)
    decode = store.deserialize_cdr if channel.serialisation == "cdr" else store.deserialize_ros1
    return partial(decode, typename=name)


def _known(name: str) -> Typestore:
    if name.startswith("heed_ros/"):
        from heed.messages.types import typestore

        return typestore()
    return get_typestore(Stores.ROS2_HUMBLE)


def _defined(channel: Channel, name: str) -> Typestore:
    if len(channel.definition) > LONGEST_DEFINITION:
        raise ValueError(f"the definition of {name} has over {LONGEST_DEFINITION} characters")
    types = _parsed(channel.definition, name)
    if channel.serialisation == "ros1":
        # ROS 2 has the same fields in lower case: CameraInfo's K became k.
        types = {
            each: (constants, [(field.lower(), kind) for field, kind in fields])
            for each, (constants, fields) in types.items()
        }
    store = get_typestore(Stores.EMPTY)
    store.register({each: types[each] for each in types.keys() - store.types.keys()})
    if name in store.types:
        _check_fields(store.fielddefs, name, channel.serialisation)
    if any(name in role.types for role in ROLES.values()):
        _check_standard(store.fielddefs)
    return store


def _parsed(definition: str, name: str) -> Typesdict:
    """Return the types in .msg or IDL text. What rosbags would parse for long is refused first."""
    if not (modules := IDL_HEADING.split(definition)[1:]):
        _check_count(len(MSG_DECLARATION.findall(definition)), name)
        return get_types_from_msg(definition, name)
    code = IDL_PROSE.sub("", definition)
    _check_count(code.count(";"), name)
    if NESTED.search(ANNOTATION.sub("", code)):
        raise ValueError(f"the definition of {name} has brackets within brackets")
    types: Typesdict = {}
    for module in modules:
        types |= get_types_from_idl(INCLUDE.sub("", module))
    return types


def _check_count(fields: int, name: str) -> None:
    if fields > MOST_FIELDS:
        raise ValueError(f"the definition of {name} has over {MOST_FIELDS:,} fields")


def _check_standard(types: Typesdict) -> None:
    """Refuse a type that has a standard name without the standard fields, which Heed reads."""
    standard = _standard()
    for name in sorted(types.keys() & standard.keys()):
        for field in standard[name][1]:
            if field not in types[name][1] and field[0] not in ADDED_LATER:
                raise ValueError(f"the bag's {name} lacks the standard field '{field[0]}'")


@cache
def _standard() -> Typesdict:
    types, (new, old) = get_typestore(Stores.ROS2_HUMBLE).fielddefs, TRANSFORMS
    return types | {old: types[new]}


def _check_fields(types: Typesdict, name: str, serialisation: str) -> None:
    """Refuse a short definition that would take for ever to build, or to decode a few bytes by."""

    @cache
    def size(kind: Any) -> tuple[int, bool]:
        """Return how many fields a kind comes to, and whether it takes any bytes in ROS 1."""
        if kind[0] == Nodetype.BASE:
            return 1, True
        if kind[0] == Nodetype.NAME:
            parts = [size(it) for field, it in types[kind[1]][1] if field != PLACEHOLDER]
            return 1 + sum(count for count, _ in parts), any(solid for _, solid in parts)
        item, length = kind[1]
        count, solid = size(item)
        if kind[0] == Nodetype.ARRAY:
            numbers = item[0] == Nodetype.BASE and item[1][0] != "string"
            return 1 if numbers else count * max(length, 1), solid and length > 0
        if not solid and serialisation == "ros1":
            raise ValueError(f"{name} has a list of messages that hold nothing")
        return count, True

    _check_count(size((Nodetype.NAME, name))[0], name)

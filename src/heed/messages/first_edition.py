"""Decisions and keyframes as Heed stored them before it could replay, with fewer fields."""

from functools import cache

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from heed.messages.types import STORED, Message, serialise, typestore

DECISION, KEYFRAME = "heed_ros/msg/Decision", "heed_ros/msg/Keyframe"
ADDED = {
    DECISION: ("remaining", "cycle", "grounds"),
    KEYFRAME: ("whens", "leaves", "taught"),
    "heed_ros/msg/Part": ("goal", "when", "background"),
}


def upgraded(decision: bytes, keyframe: bytes) -> tuple[bytes, bytes]:
    """Return a serialised pair in today's layout. One that is not in the first is left as it is.

    What the first lacks is blank, so the result can be learned from, but not decided again.
    """
    try:
        decided: Message = _store().deserialize_cdr(decision, DECISION)
        framed: Message = _store().deserialize_cdr(keyframe, KEYFRAME)
    except SerdeError:
        return decision, keyframe
    grounds = STORED.Grounds(gates=[0] * len(decided.edges))
    framed.parts = [STORED.Part(**_fields(part)) for part in framed.parts]
    return (
        serialise(STORED.Decision(**_fields(decided), grounds=grounds)),
        serialise(STORED.Keyframe(**_fields(framed), whens=[""] * len(framed.edges))),
    )


def _fields(message: Message) -> dict[str, Message]:
    return {name: getattr(message, name) for name, _ in _store().fielddefs[message.__msgtype__][1]}


@cache
def _store() -> Typestore:
    store = get_typestore(Stores.EMPTY)
    store.register(
        {
            name: (constants, [field for field in fields if field[0] not in ADDED.get(name, ())])
            for name, (constants, fields) in typestore().fielddefs.items()
            if name.startswith("heed_ros/")
        }
    )
    return store

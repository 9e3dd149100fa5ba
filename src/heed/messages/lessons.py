"""What the tutor was told, as heed_ros/Lesson."""

from typing import get_args

from pydantic import ValidationError

from heed.errors import InputError, unknown
from heed.files.document import describe
from heed.geometry import Velocity
from heed.messages.fields import read_stamp, stamp_message
from heed.messages.types import Message, Types
from heed.settings.teaching import TeachingSettings
from heed.teaching.cues import Cue, Kind


def lesson_message(msg: Types, cue: Cue, settings: TeachingSettings) -> Message:
    return msg.Lesson(
        stamp=stamp_message(msg, cue.time),
        kind=cue.kind,
        forward=float(cue.command.forward),
        turn=float(cue.command.turn),
        teaches=cue.teaches,
        node=cue.node,
        settings=settings.model_dump_json(),
    )


def read_cue(message: Message) -> Cue:
    if message.kind not in get_args(Kind):
        raise unknown("kind of cue", message.kind, get_args(Kind))
    command = Velocity(message.forward, message.turn)
    return Cue(read_stamp(message.stamp), message.kind, command, message.teaches, message.node)


def read_teaching_settings(message: Message) -> TeachingSettings:
    try:
        return TeachingSettings.model_validate_json(message.settings)
    except ValidationError as error:
        raise InputError(f"the lesson's settings: {describe(error.errors()[0])[1]}") from None

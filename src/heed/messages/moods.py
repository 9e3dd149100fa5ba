"""A mood, to and from heed_ros/Mood."""

from heed.emotion.mood import Mood
from heed.messages.fields import stamp_message
from heed.messages.types import Message, Types


def mood_message(msg: Types, now: float, mood: Mood) -> Message:
    return msg.Mood(
        stamp=stamp_message(msg, now),
        name=mood.name,
        cause=mood.cause,
        valence=float(mood.valence),
        arousal=float(mood.arousal),
        control=float(mood.control),
    )


def read_mood(message: Message) -> Mood:
    return Mood(message.name, message.cause, message.valence, message.arousal, message.control)

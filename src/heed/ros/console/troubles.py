"""What a person at the console should know to be wrong with a live robot."""

from collections.abc import Collection

from heed.bags.playback import STALE
from heed.guard.guard import NO_COMMAND
from heed.ros import topics
from heed.ros.console.history import History

ECHO = 10.0
"""s for which what the robot has said is shown."""


def troubles(history: History, time: float, namespace: str, remarks: Collection[str]) -> list[str]:
    """Return those of a time. The tutor's `remarks` are shown elsewhere."""
    found = []
    for node, topic in (
        ("executive", topics.DECISION),
        ("perception node", topics.PERCEPTS),
        ("guard", topics.GUARD_STATE),
    ):
        if (heard := history.tape.last(topic, time)) is None:
            found.append(f"no {node} has been heard in {namespace}. Try `heed doctor`.")
        elif time - heard.time > STALE:
            found.append(f"the {node} has been silent for {time - heard.time:.0f} s")
    if (guard := history.guard_state(time)) and guard.overridden and guard.reason == NO_COMMAND:
        found.append("the tasks wait for a driver who is gone. Hand the wheels back to go on.")
    said = history.last(topics.SPEECH, time, lambda speech: str(speech.data), within=ECHO)
    return [*found, said] if said and said not in remarks else found

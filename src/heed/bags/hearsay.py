"""What a recorded robot had told its team, and heard from it, by some time."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from heed.bags.reading.bag import Bag, Message
from heed.bags.reading.reel import Reel
from heed.bags.reading.topics import RobotTopics, member_in
from heed.errors import InputError
from heed.geometry import Pose
from heed.messages.about import About
from heed.messages.bulletins import read_bulletin
from heed.messages.percepts import read_percepts
from heed.team.muster import Muster, Roll, Word

MEMORY = 30.0
"""s beyond the setting `team.silence` for which a silent robot's last bulletin is shown."""
SAME_BODY = 0.15
"""m; less than two robots can be apart, and more than one drives between two bulletins."""
STRETCH = 8.0
"""s of bulletins that are read at once."""


def roll_of(about: About | None, namespace: str) -> Roll:
    """Return the roll of a run's team, which is empty for a lone robot."""
    if about:
        # Recorded decisions stand without their files, which a later Heed may refuse.
        with tempfile.TemporaryDirectory(prefix="heed-roll-") as folder, suppress(InputError):
            site = about.site(Path(folder))
            if site.team:
                return Roll.of(site, about.settings, member_in(namespace))
    return Roll()


def muster_of(roll: Roll, newest_first: Iterable[Message], now: float, pose: Pose | None) -> Muster:
    """Return each robot's last word. One from another scenario is left out, as robots do.

    A robot whose namespace is not its name is known by its `pose`, since it hears itself too.
    """
    words: dict[str, Word] = {}
    for message in newest_first:
        with suppress(InputError):
            sent = message.decode()
            if sent.robot in roll.team and sent.robot not in words:
                words[sent.robot] = Word(read_bulletin(sent), now - message.time)
                if len(words) == len(roll.team):
                    break
    if pose and words and roll.name not in roll.team:
        apart = {
            name: pose.distance_to(word.bulletin.pose.position) for name, word in words.items()
        }
        nearest = min(apart, key=apart.__getitem__)
        roll = roll._replace(name=nearest) if apart[nearest] < SAME_BODY else roll
    if own := words.get(roll.name):
        words = {n: word for n, word in words.items() if word.bulletin.site == own.bulletin.site}
    return Muster(roll, words)


class Hearsay:
    def __init__(self, bag: Bag, topics: RobotTopics, about: About | None) -> None:
        self.roll = roll_of(about, topics.namespace)
        self._bag, self._topic = bag, topics.bulletins
        self._reel = Reel(bag, [self._topic], length=STRETCH, lead=self.roll.silence + MEMORY)
        if self.roll.team and self.roll.name not in self.roll.team:
            with suppress(ValueError):  # the percepts are damaged
                self._identify(bag.last_before(topics.heed("percepts"), bag.duration))

    def at(self, time: float) -> Muster | None:
        """Return None for a lone robot."""
        if not self.roll.team:
            return None
        return muster_of(self.roll, self._reel.recent(self._topic, time), time, None)

    def claims(self) -> Iterator[tuple[float, set[str]]]:
        """Yield the time of each of the robot's own bulletins, and the tasks that it then held."""
        for message in self._bag.decoded([self._topic]):
            if message.decode().robot == self.roll.name:
                with suppress(InputError):
                    own = read_bulletin(message.decode())
                    firm = (key for key, claim in own.tasks.claims.items() if claim.firm)
                    yield message.time, {self.roll.task(key, [own]) for key in firm}

    def _identify(self, percepts: Message | None) -> None:
        if percepts:
            time, pose = percepts.time, read_percepts(percepts.decode()).pose
            self.roll = muster_of(self.roll, self._reel.recent(self._topic, time), time, pose).roll

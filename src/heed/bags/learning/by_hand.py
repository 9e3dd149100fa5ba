"""Pairs what a shadow would have done with what the person who drove the robot did."""

import math
from collections.abc import Iterable, Iterator

from heed.bags.reading.bag import Bag, Topic
from heed.geometry import Velocity
from heed.messages.sensors import read_twist
from heed.robot import Robot
from heed.scene import Scene
from heed.teaching.moments import Moment
from heed.teaching.pad import Pad

FRESH = 1.0
"""s for which a command stands. A keyboard's may come seldom, and a pad's comes all the time."""
WILD = 2.0
"""How many times the robot's limits a command may be. Beyond that it is a fault, and no wish."""

Commands = Iterator[tuple[float, Velocity | None]]
"""Each from its time on; None where the person says nothing."""


def wheel_commands(bag: Bag, topic: Topic, robot: Robot) -> Commands:
    """Yield the recorded velocity commands, within the robot's limits."""
    for message in bag.decoded([topic]):
        sent = message.decode()
        forward, turn = read_twist(sent.twist if topic.type.endswith("Stamped") else sent)
        if abs(forward) <= WILD * robot.max_forward and abs(turn) <= WILD * robot.max_turn:
            forward = min(max(forward, -robot.max_reverse), robot.max_forward)
            yield message.time, Velocity(forward, min(max(turn, -robot.max_turn), robot.max_turn))
        else:
            yield message.time, None


def pad_commands(bag: Bag, topic: Topic, pad: Pad) -> Commands:
    """Yield what the stick asked for while the teach button was held."""
    for message in bag.decoded([topic]):
        joy = message.decode()
        grip = pad.step(message.time, joy.axes.tolist(), joy.buttons.tolist())
        yield message.time, grip.command if grip.teaching else None


def driven(scenes: Iterable[Scene], commands: Commands) -> Iterator[tuple[Moment, Velocity | None]]:
    """Yield each cycle with the command in force. To stand still says nothing."""
    never = math.inf, None
    since, command, coming = -math.inf, None, next(commands, never)
    for scene in scenes:
        while coming[0] <= scene.time:
            (since, command), coming = coming, next(commands, never)
        if scene.record:
            telling = command and any(command) and scene.time - since <= FRESH
            yield Moment.of(scene.record), command if telling else None

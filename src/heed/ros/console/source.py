"""A live robot as the console's source."""

import asyncio
import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import rclpy
from heed_ros.msg import Remote
from rclpy.node import Node

from heed.bags.hearsay import MEMORY, muster_of
from heed.bags.reading.topics import member_in
from heed.console.cast import cast_of
from heed.console.source import Cast, Lesson, Snapshot, Source
from heed.console.switchboard import Switchboard
from heed.errors import InputError
from heed.geometry import Velocity
from heed.maps import Map
from heed.messages.about import read_about
from heed.messages.bulletins import team_topic
from heed.messages.discovery import DISCOVERY
from heed.messages.maps import read_map
from heed.pages.backdrop import map_backdrop
from heed.pilot import library_of
from heed.robot import load_robot
from heed.ros import topics
from heed.ros.console.ears import Ears
from heed.ros.console.film import Film
from heed.ros.console.history import KEPT, History
from heed.ros.console.orders import Orders
from heed.ros.console.tape import Heard
from heed.ros.console.troubles import troubles
from heed.ros.control.client import connect
from heed.ros.teaching.progress import read_progress
from heed.scene import Scene
from heed.team.muster import Muster, Roll

WATCHED, UNWATCHED = 0.05, 0.25
"""s between two takings of the messages, while somebody looks and while nobody does."""
LINGER = 3.0
"""s after the last snapshot at which nobody is taken to be looking."""
REDRAW = 5.0
"""s between two backdrops from the executive's grid, at least."""

_ALWAYS = (
    *(topics.ABOUT, topics.PROGRESS, topics.SPEECH._replace(requested=topics.QUEUED)),
    *(topics.KEYFRAME._replace(requested=topics.LATCHED), topics.FEARED),
    *(t._replace(requested=topics.BATCHED) for t in KEPT if t.requested != topics.LAST_LATCHED),
)


class LiveSource(Source):
    """Starts no thread and is never woken: it takes what DDS has kept for it, on a timer."""

    kind = "robot"

    def __init__(self, listener: Node, caller: Node) -> None:
        """Neither node may be on an executor."""
        self.title = self._namespace = listener.get_namespace()
        self.robot, self.cast = load_robot("burger"), Cast()
        """Until the executive says otherwise; nothing can be driven before then."""
        self.lesson = Lesson()
        began = time.monotonic()
        self._ears, self._film = Ears(listener, began), Film(listener, began)
        self._listener, self._history = listener, History()
        self._orders = Orders(caller, lambda: self._map)
        self.timeline, self.orders = self._history.timeline, self._orders.by_name
        remote = topics.REMOTE
        self._remote = listener.create_publisher(remote.type, remote.name, remote.offered)
        self._sender, self._driving = uuid4().hex, False
        self._calling_off: asyncio.Task[None] | None = None
        """Of clicks, once in each takeover that teaches."""
        self._looked = self._drawn = -math.inf
        self._files: object = None
        self._map: Map | None = None
        self._backdrop: tuple[int, Callable[[], dict[str, Any] | None]] = 0, lambda: None
        self._fault = ""
        self._roll, self._team = Roll(), topics.TEAM._replace(name=team_topic(self._namespace))
        self._ears.listen(_ALWAYS)

    def greet(self, seconds: float) -> None:
        """Wait for the executive to say which robot this is, but no longer than so long."""
        while self._files is None and self._ears.now() < seconds:
            time.sleep(WATCHED)
            self._take()

    async def run(self, moved_on: Callable[[], None]) -> None:
        while True:
            watched = self._ears.now() - self._looked < LINGER
            unmapped = watched and self._map is None
            self._ears.listen(
                (*_ALWAYS, *[topics.GRID] * unmapped, *[self._team] * bool(self._roll.team))
            )
            self._film.shoot(self.robot.camera if watched and self._files else None)
            self._take()
            if watched:
                self._history.catch_up(self._ears.taken)
            moved_on()
            await asyncio.sleep(WATCHED if watched else UNWATCHED)

    async def snapshot(self, at: float | None) -> Snapshot:
        self._looked, now = self._ears.now(), self._ears.taken
        at = now if at is None else min(at, now)
        sight = self._history.sight(at)
        if at < self._history.tape.start:
            found = ["this is too long ago for the console; record a bag to keep all of a run"]
        else:
            remarks = self.lesson.remarks if self.lesson else ()
            found = troubles(self._history, at, self._namespace, remarks)
        return replace(
            self._history.snapshot(sight),
            exposure=self._film.exposure(sight),
            troubles=[*filter(None, [self._fault]), *found],
            muster=self._muster(sight.scene) if self._roll.team else None,
        )

    def backdrop(self) -> tuple[int, Callable[[], dict[str, Any] | None]]:
        return self._backdrop

    def drive(self, command: Velocity | None, *, teach: bool) -> None:
        if command is None:
            self._give_up("let_go")
            return
        if (joypads := self._listener.count_publishers(topics.OVERRIDE.name)) != 1:
            raise InputError(
                f"driving needs one joypad node, and {joypads or 'none'} can be heard. "
                "console:=true and joypad:=true each start one."
            )
        if self._files is None:
            raise InputError("no executive has said which robot this is. Try `heed doctor`.")
        self._driving = True
        if teach and command != Velocity() and not self._calling_off:
            # Outbidding a click would teach the robot to scorn every `goto`.
            self._calling_off = asyncio.create_task(self._orders.call_off_clicks())
        self._send("teach" if teach else "drive", command)

    def lose_driver(self) -> None:
        self._give_up("lost")

    def close(self) -> None:
        self.lose_driver()
        self._orders.close()

    def _muster(self, scene: Scene) -> Muster:
        """The bulletins are those that the console hears, which the robot itself may not."""
        since = scene.time - self._roll.silence - MEMORY
        heard = self._history.tape.between([self._team], since, scene.time)
        return muster_of(self._roll, reversed(heard), scene.time, scene.pose)

    def _give_up(self, hand: str) -> None:
        if self._driving:
            self._driving, self._calling_off = False, None
            self._send(hand, Velocity())

    def _send(self, hand: str, command: Velocity) -> None:
        forward, turn = map(float, command)
        self._remote.publish(Remote(sender=self._sender, hand=hand, forward=forward, turn=turn))

    def _take(self) -> None:
        for heard in self._ears.take():
            try:
                self._hear(heard)
            except InputError as error:
                self._fault = str(error)

    def _hear(self, heard: Heard) -> None:
        match heard.topic:
            case topics.ABOUT.name:
                self._learn(heard)
            case topics.PROGRESS.name:
                self.lesson = read_progress(heard.decode())
            case topics.GRID.name:
                if heard.time - self._drawn >= REDRAW:
                    self._drawn = heard.time
                    self._lay(read_map(heard.decode()))
            case _:
                self._history.tape.add(heard)

    def _lay(self, floor: Map) -> None:
        self._backdrop = self._backdrop[0] + 1, cache(partial(map_backdrop, floor))

    def _learn(self, heard: Heard) -> None:
        about, self._fault = read_about(heard.decode()), ""
        self.robot, self._map = about.robot, about.map
        if about.map:
            self._lay(about.map)
        if about.files == self._files:  # it is sent again as each node starts
            return
        self._files, scenario = about.files, about.files[0][0]
        named = Path(scenario).stem if scenario != Path(os.devnull).name else "no scenario"
        self.title = named if self._namespace == "/" else f"{self._namespace}: {named}"
        with tempfile.TemporaryDirectory() as folder:
            name = member_in(self._namespace)
            site = about.site(Path(folder), name)
            self._roll = Roll.of(site, about.settings, name)
            self.name, self.members = site.name, site.team if site.name else ()
            shares = len(site.team) > 1 and about.settings.team.enabled
            self.orders = self._orders.by_name | (self._orders.for_a_team if shares else {})
            self.cast = cast_of(site, library_of(site))
        self.run_number += 1  # so that an open page asks who is there


@contextmanager
def _robot_in(namespace: str, *, remapped: bool) -> Iterator[LiveSource]:
    """The process's remappings would put a teammate's nodes into the first robot's namespace."""
    with ExitStack() as cleanup:
        nodes = []
        for role in ("listener", "caller"):
            nodes.append(
                rclpy.create_node(
                    f"_console_{role}_{os.getpid()}",
                    namespace=namespace,
                    use_global_arguments=remapped,
                    enable_rosout=False,
                    start_parameter_services=False,
                )
            )
            cleanup.callback(nodes[-1].destroy_node)
        source = LiveSource(*nodes)
        cleanup.callback(source.close)
        yield source


@contextmanager
def source_in(namespace: str, timeout: float = 0.0) -> Iterator[Source]:
    """Yield the robot in a namespace, for a process that has initialised ROS.

    It can be switched to its teammates, in the namespaces beside its own.
    """
    with _robot_in(namespace, remapped=True) as first, ExitStack() as opened:
        first.greet(timeout)

        def open_member(name: str) -> Source:
            beside = f"{namespace.rpartition('/')[0]}/{name}"
            member = opened.enter_context(_robot_in(beside, remapped=False))
            member.name = name  # before its executive is heard, if it ever is
            return member

        yield Switchboard(first, lambda: first.members, open_member)


@contextmanager
def open_source(namespace: str = "", timeout: float = DISCOVERY) -> Iterator[Source]:
    """Yield the robot in a namespace, whether or not it is heard within `timeout` s."""
    with (
        connect(namespace, timeout) as client,
        source_in(client.node.get_namespace(), timeout) as source,
    ):
        yield source

"""Writes each frame once, however many people watch, and none while nobody does."""

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from heed.console import frames
from heed.console.pictures import picture
from heed.console.source import Exposure, Source
from heed.console.wire import joined, members
from heed.executive.blueprint import Blueprint
from heed.executive.record import Record
from heed.robot import CameraProfile

PATIENCE = 0.5
"""s after which a frame is written although nothing has moved, to show what troubles the source."""


@dataclass(frozen=True)
class _Shape:
    blueprint: Blueprint | None
    id: int
    written: str


@dataclass(frozen=True)
class _Shot:
    id: int
    exposure: Exposure
    profile: CameraProfile | None

    @cached_property
    def written(self) -> asyncio.Task[str]:
        return asyncio.create_task(
            asyncio.to_thread(lambda: members({"picture": picture(self.exposure, self.profile)}))
        )


@dataclass(frozen=True)
class Packed:
    body: str
    shape: _Shape
    shot: _Shot | None

    async def written(self, shape: int | None, image: int | None) -> str:
        """Return its members for a page that already has a graph and a picture, by their ids."""
        graph = self.shape.written if self.shape.id != shape else ""
        if self.shot and self.shot.id != image:
            return joined(self.body, graph, await asyncio.shield(self.shot.written))
        return joined(self.body, graph)


class Feed:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.edition = 0
        """Rises whenever there is something newer to show."""
        self._news = asyncio.Event()
        self._latest: tuple[int, asyncio.Task[Packed]] | None = None
        self._shape: _Shape | None = None
        self._shot: _Shot | None = None
        self._backdrop: tuple[int, str] | None = None

    def move_on(self) -> None:
        self.edition += 1
        self._news.set()
        self._news.clear()

    async def after(self, edition: int) -> tuple[int, Packed]:
        """Wait for a newer edition, and return the newest."""
        if self.edition == edition:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._news.wait(), PATIENCE)
        if self.edition == edition:
            self.move_on()
        if self._latest is None or self._latest[0] != self.edition:
            self._latest = self.edition, asyncio.create_task(self.at(None))
        edition, packing = self._latest
        return edition, await asyncio.shield(packing)

    async def at(self, time: float | None) -> Packed:
        snapshot = await self._source.snapshot(time)
        shape = self._shape_of(snapshot.scene.record)
        shot = self._shot_of(snapshot.exposure) if snapshot.exposure else None
        own = {
            "live": time is None and self._source.kind != "bag",
            "shape": shape.id,
            "image": shot.id if shot else None,
        }
        return Packed(members(frames.frame(self._source, snapshot) | own), shape, shot)

    def backdrop(self) -> str:
        number, draw = self._source.backdrop()
        if self._backdrop is None or self._backdrop[0] != number:
            self._backdrop = number, members({"backdrop": draw()})
        return self._backdrop[1]

    def _shape_of(self, record: Record | None) -> _Shape:
        blueprint = record.grounds.blueprint if record else None
        if self._shape is None or self._shape.blueprint is not blueprint:
            written = members({"graph": frames.graph(record)})
            self._shape = _Shape(blueprint, _digest(written), written)
        return self._shape

    def _shot_of(self, exposure: Exposure) -> _Shot:
        sightings = exposure.view.sightings if exposure.view else ()
        # A camera may leave its stamps at zero, so some of the pixels count too.
        data = exposure.image.data.reshape(-1)
        sample = data[:: len(data) // 256 + 1].tobytes()
        number = _digest(repr((exposure.image.stamp, sightings, sample)))
        if self._shot is None or self._shot.id != number:
            self._shot = _Shot(number, exposure, self._source.robot.camera)
        return self._shot


def _digest(text: str) -> int:
    """Return a number that stands for the text, and that JavaScript holds exactly."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest(), "big")

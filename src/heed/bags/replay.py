"""Replays a bag in one pass: exactly where it can, and else in shadow."""

import tempfile
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from heed.bags.findings import Findings
from heed.bags.passes import Exact, Following, Pass, Watching
from heed.bags.reading.bag import Bag, Message
from heed.bags.reading.figures import Tally
from heed.bags.reading.topics import find, member_in
from heed.bags.records import has_records
from heed.bags.shadow.senses import fitted
from heed.bags.shadow.shadow import Shadow
from heed.bags.shadow.trust import unvouched
from heed.bags.shadow.what_if import WhatIf, blaming, without_tasks
from heed.bags.summary import Summary
from heed.bags.table import arrays
from heed.errors import InputError, Origin
from heed.executive.weights import Weights
from heed.maps import Map
from heed.messages.about import About, read_about
from heed.messages.maps import read_map
from heed.robot import load_robot
from heed.scene import Scene
from heed.settings import Settings
from heed.site import Site
from heed.teaching.stale import stale_weights
from heed.teaching.weights_file import read_weights

SETTLING = 10.0
"""s within which a further heed/about comes from a node that starts, and not from a reload."""
NO_CONTROL = "With no unchanged shadow to compare, some partings may be the shadow's own errors."


class Replay:
    """Iterating gives a scene for each cycle, lazily. With a what-if, they show its decisions."""

    def __init__(
        self,
        path: str | Path | Bag,
        robot: str | None = None,
        weights: str | Path | Weights | None = None,
        scenario: str | Path | None = None,
        *,
        tasks: Sequence[str] = (),
        schemas: Sequence[str | Path] = (),
        settings: Mapping[str, Any] | None = None,
        namespace: str | None = None,
        topics: Mapping[str, str] | None = None,
    ) -> None:
        """Open a bag. Any of `scenario`, `tasks`, `schemas` and `settings` calls for a shadow.

        Args:
            path: or a bag that is open, and that the caller closes.
            robot: the shadow's profile, by its name or as a file.
            weights: a file or a snapshot, in place of all that had been taught.
            tasks: in place of the recorded ones, or the scenario's.
            schemas: further task files. One replaces the recorded file of its name.
            settings: by dotted names.
            namespace: the robot's, if the bag holds several.
            topics: the topic for a role, such as {"scan": "/scan_front"}.
        """
        self.bag = path if isinstance(path, Bag) else Bag(path)
        if self.bag is not path:
            weakref.finalize(self, self.bag.close)
        self.topics = find(self.bag, namespace, topics)
        self._member = member_in(self.topics.namespace)
        self._weights = read_weights(weights) if isinstance(weights, str | Path) else weights
        self._what_if = WhatIf(robot, scenario, tasks, schemas, settings or {})
        self._notes: dict[str, None] = {}
        self._summary: Summary | None = None
        self.about = self._read_about()
        self.duration = self.bag.duration
        self.floor: Map | None = self.about.map if self.about else None
        """The map that the poses lie on, if any. One from a topic is known once it has passed."""

    def __iter__(self) -> Iterator[Scene]:
        tally, findings = Tally(self.bag, self.topics), Findings()
        with tempfile.TemporaryDirectory(prefix="heed-replay-") as folder:
            way = self._choose(Path(folder), 0.0)
            messages = self.bag.read([*way.topics, self.topics.scan, self.topics.odom])
            for scene in way.scenes(_counted(messages, tally)):
                findings.add(scene)
                yield scene
        self._summary = self._sum_up(way, tally, findings)

    def since(self, start: float) -> Iterator[Scene]:
        """Yield the scenes from a time on, as if the recording had begun then. Sum nothing up."""
        bag, topics = self.bag, self.topics
        lasting = (topics.map, topics.camera_info, topics.command)
        earlier = chain(
            bag.read([topics.tf_static], stop=start),
            filter(None, (bag.last_before(topic, start) for topic in lasting)),
        )
        with tempfile.TemporaryDirectory(prefix="heed-replay-") as folder:
            way = self._choose(Path(folder), start)
            yield from way.scenes(chain(earlier, bag.read(way.topics, start)))

    @property
    def decided(self) -> bool:
        """Whether the bag holds decisions that can be worked out again."""
        return has_records(self.bag, self.topics)

    def last_map(self) -> Map | None:
        """Return the last map on the map's topic, without going through the bag."""
        message = self.bag.last_before(self.topics.map, self.duration)
        try:
            return read_map(message.decode()) if message else None
        except InputError as error:
            self._note(f"The map was left out: {error.cause}.")
            return None

    @property
    def warnings(self) -> list[str]:
        """What has been noticed so far. The summary has these, and those that need all the bag."""
        return [*self.bag.warnings, *self._notes]

    @property
    def summary(self) -> Summary:
        """Goes through the bag, unless that has been done."""
        if self._summary is None:
            deque(self, maxlen=0)
        assert self._summary is not None
        return self._summary

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return an array of shape (cycles,) for each column of the CSV export."""
        return arrays(self)

    def _read_about(self) -> About | None:
        """Return what the run began with, once each node had told its settings."""
        message = None
        for later in self.bag.decoded([self.topics.heed("about")]):
            if message and later.time > message.time + SETTLING:
                if self._what_if and later.data != message.data:
                    self._note(f"A reload at {later.time:.1f} s is not followed by the shadow.")
                    break
            else:
                message = later
        try:
            return read_about(message.decode()) if message else None
        except InputError as error:
            raise InputError(error.cause, Origin(self.bag.path)) from None

    def _choose(self, folder: Path, start: float) -> Pass:
        bag, topics, what_if, about = self.bag, self.topics, self._what_if, self.about
        decided = self.decided
        if topics.heed("decision") and not decided:
            self._note("An earlier Heed recorded too little to decide again, so this is a shadow.")
        if decided and not what_if:
            if what_if.robot and load_robot(what_if.robot) != (about and about.robot):
                self._note("Exact replay does not depend on the robot's profile.")
            return Exact(bag, topics, self._weights)
        with blaming(bag.path, folder):
            site, settings = what_if.applied(about, folder, self._member)
            if site.team:
                self._note("A shadow hears no teammates, and decides as if it were alone.")
            if not (about or what_if.robot or "robot" in site.scenario.model_fields_set):
                site = replace(site, robot=fitted(site.robot, bag, topics))
                self._note(
                    f"The bag does not name its robot, so {site.scenario.robot} is assumed. What "
                    "the guard does depends on it: name yours with --robot."
                )
            if decided:
                return self._following(site, settings, folder)
            shadow = Shadow(site, settings, tasks=what_if.tasks, weights=self._weights)
        self._check(shadow)
        if not (what_if.tasks or site.scenario.tasks):
            self._note("Heed was given no task. To see what it would drive, try --task explore.")
        return Watching(topics, shadow, start)

    def _following(self, site: Site, settings: Settings, folder: Path) -> Following:
        about, tasks = self.about, self._what_if.tasks
        recorded = about.site(folder, self._member) if about else None
        ordered = not tasks and site.scenario.tasks in ((), recorded and recorded.scenario.tasks)
        # Only a simulated run has a seed. On a robot, ROS actions held the wheels themselves.
        made = partial(Shadow, follows=True, stand_ins=bool(about and about.seed is not None))
        # This one first: the control can then use the behaviours that lie beside the user's files.
        site = without_tasks(site) if ordered else site
        shadow = made(site, settings, tasks=tasks, weights=self._weights)
        self._check(shadow)
        control = None
        if not (about and recorded):
            self._note(f"The bag lacks heed/about. {NO_CONTROL}")
        elif entry := unvouched(recorded, folder, site):
            self._note(
                f"The bag's '{entry.key}' is not run, since no file of yours names "
                f"'{entry.schema.behaviour}' with the same params. {NO_CONTROL}"
            )
        else:
            control = made(without_tasks(recorded), about.settings)
        return Following(self.bag, self.topics, shadow, control, ordered=ordered)

    def _check(self, shadow: Shadow) -> None:
        topics = self.topics
        self.floor = shadow.site.map or self.floor
        for stale in stale_weights(shadow.executive.weights, shadow.executive):
            self._note(f"In the weights, {stale}")
        if not topics.odom and not topics.heed("percepts"):
            self._note("The bag has no odometry, so the robot is taken to stand still.")
        if not topics.scan and not topics.heed("percepts"):
            self._note("The bag has no scans, without which the guard lets nothing through.")
        if not topics.command and not topics.heed("decision"):
            self._note("The bag has no velocity commands for the guard to judge.")
        if topics.image and not shadow.site.robot.camera:
            self._note("The robot's profile has no camera, so the images are not looked at.")
        elif topics.image and all(it.marker is None for it in shadow.site.objects.values()):
            self._note("Markers are looked for only if a --scenario names them as objects.")

    def _sum_up(self, way: Pass, tally: Tally, findings: Findings) -> Summary:
        figures, partings, playback = tally.figures(), way.partings, way.playback
        if way.senses and not way.senses.localised and not playback:
            if self.floor:
                self._note("No tf joins map and odometry, so their frames are taken to be one.")
            elif self.topics.map:
                self._note("No tf joins map and odometry, so the bag's map is not used.")
        self.floor = self.floor or (way.senses.floor if way.senses else self.last_map())
        dropped = playback.dropped if playback else 0
        unreplayable = way.failed + (playback.unreadable if playback else 0)
        counts = [
            f"{count} decisions {what}, and count neither way."
            for count, what in (
                (dropped, "were dropped from the recording"),
                (unreplayable, "lack their keyframe or are damaged"),
            )
            if count
        ]
        exact = isinstance(way, Exact)
        share = 1 - partings.decisions / way.compared if way.compared else None
        return Summary(
            bag=str(self.bag.path),
            mode="exact" if exact else "shadow",
            what_if=bool(self._what_if or self._weights),
            duration=figures.duration,
            scans=figures.scans,
            distance=figures.distance,
            min_range=figures.min_range,
            agreement=share if exact else None,
            shadow_agreement=None if exact else share,
            decisions=way.compared,
            dropped=dropped,
            unreplayable=unreplayable,
            noise=way.noisy / way.compared if way.controlled and way.compared else None,
            partings=tuple(partings.listed),
            unlisted=partings.count - len(partings.listed),
            gaps=figures.gaps,
            findings=findings,
            warnings=(*self.bag.warnings, *figures.warnings, *counts, *self._notes, *way.notes),
        )

    def _note(self, note: str) -> None:
        self._notes[note] = None


def _counted(messages: Iterable[Message], tally: Tally) -> Iterator[Message]:
    for message in messages:
        tally.take(message)
        yield message

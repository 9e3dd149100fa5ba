"""Records a simulation on the topics that the nodes would use. The bag's time is simulated."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from heed.agent import Agent
from heed.bags.reading.topics import BULLETIN
from heed.bags.recording.writer import Recording
from heed.emotion.fear_memory import Fears
from heed.emotion.mood import Mood
from heed.executive.effects import Outcome
from heed.executive.weights import Weights
from heed.geometry import Velocity
from heed.messages import drivers, standpoints
from heed.messages.about import About, about_message
from heed.messages.bulletins import bulletin_message
from heed.messages.decisions import decision_message
from heed.messages.effects import outcome_message
from heed.messages.fields import NANOSECONDS, signals_message, stamp_message
from heed.messages.keyframes import Keyframes, weights_message
from heed.messages.lessons import lesson_message
from heed.messages.moods import mood_message
from heed.messages.percepts import percepts_message
from heed.messages.types import STORED, Message, serialise
from heed.sim.frame import Frame
from heed.standpoint import standpoint_of
from heed.teaching.cues import Cue, Kind, Transcript
from heed.team.bulletin import Bulletin

LATCHED = {
    *("tf_static", "heed/about", "heed/keyframe", "heed/feared"),
    *("heed/weights", "heed/override", "heed/outcomes"),
}


class Recorder:
    """One bag, with a track for each robot. After `close`, a further write begins another file."""

    def __init__(self, path: str | Path, *, images: bool, jobs: Sequence[str]) -> None:
        """`jobs` are the scenario's tasks, by which a bulletin's claims are named."""
        self._jobs = jobs
        self._recording = Recording(Path(path).expanduser().absolute(), run=uuid4().hex)
        self.images, self.closed = images, False
        self.tracks: list[Track] = []
        self._packed: dict[str, tuple[Bulletin, bytes]] = {}

    @property
    def fault(self) -> str:
        return self._recording.fault

    def track(self, name: str, about: About, now: float) -> "Track":
        """Begin a robot's topics, in the namespace of its name. A lone robot has no name."""
        self.tracks.append(Track(self, name, about, now))
        return self.tracks[-1]

    def packed(self, bulletin: Bulletin) -> bytes:
        """Return a bulletin as CDR, which is made once for all that hear it together."""
        last = self._packed.get(bulletin.name)
        if last is None or last[0] is not bulletin:
            data = serialise(bulletin_message(STORED, bulletin, self._jobs))
            last = self._packed[bulletin.name] = bulletin, data
        return last[1]

    def write(self, topic: str, kind: str, now: float, data: bytes, *, latched: bool) -> None:
        if self.closed:
            self._recording, self.closed = self._recording.resumed(), False
        self._recording.write(topic, kind, round(now * NANOSECONDS), data, latched=latched)

    def close(self) -> None:
        for track in self.tracks:
            track.let_go()
        self.closed = True
        self._recording.close()


class Track:
    def __init__(self, bag: Recorder, name: str, about: About, now: float) -> None:
        self._bag, self._namespace = bag, name and f"/{name}"
        self._about, self._now = about, now
        self._keyframes = Keyframes(STORED)
        self._transcript = Transcript(self._write_cue)
        self._weights: Weights | None = None
        self._mood: Mood | None = None
        self._fears: Fears = ()
        self._shown = self._feared = -math.inf
        self._held = False
        self._write("heed/about", about_message(STORED, about))
        self._write("tf_static", drivers.mounts_message(STORED, about.robot))

    def add(
        self,
        agent: Agent,
        frame: Frame,
        signals: Mapping[str, float],
        outcomes: Sequence[Outcome],
        joy: Velocity | None,
    ) -> None:
        """Write a cycle, with what was fed into it."""
        if self._bag.fault:
            return
        if joy is None:
            self.let_go()  # before the time moves on: an order follows the last decision
        self._now = now = frame.time
        camera = self._about.robot.camera if self._bag.images else None
        for topic, message in drivers.reports(STORED, now, frame.readings, camera):
            self._write(topic, message)
        if signals:
            self._write("heed/signals", signals_message(STORED, now, signals))
        for outcome in outcomes:
            self._write("heed/outcomes", outcome_message(STORED, outcome))
        self._write_decision(frame)
        self._write_bulletins([*frame.heard, *filter(None, [frame.told])])
        self._write_standpoint(agent, frame, joy)
        self._write_joy(joy)
        self._write_command(frame)

    def let_go(self) -> None:
        if self._transcript.steering:
            self._transcript.order(self._now, "release")

    def order(self, kind: Kind, node: str = "") -> None:
        """Note what the tutor is told between cycles, or after the last."""
        if self._bag.fault:
            return
        closed = self._bag.closed
        self._transcript.order(self._now, kind, node)
        if closed:
            self._bag.close()

    def _write_bulletins(self, bulletins: Sequence[Bulletin]) -> None:
        """Each robot has a topic of its own, since the simulated radio loses others for each."""
        for bulletin in bulletins:
            topic, data = f"{self._namespace}/heed/team", self._bag.packed(bulletin)
            self._bag.write(topic, BULLETIN, self._now, data, latched=False)

    def _write_decision(self, frame: Frame) -> None:
        percepts, decision = frame.cycle.percepts, frame.cycle.decision
        if percepts:
            self._write("heed/percepts", percepts_message(STORED, percepts))
        if (weights := decision.grounds.blueprint.weights) is not self._weights:
            self._weights = weights
            self._write("heed/weights", weights_message(STORED, weights))
        if keyframe := self._keyframes.due(decision):
            self._write("heed/keyframe", keyframe)
        self._write("heed/decision", decision_message(STORED, decision, self._keyframes.id))
        if frame.mood is not self._mood:
            self._mood = frame.mood
            self._write("heed/mood", mood_message(STORED, self._now, frame.mood))

    def _write_standpoint(self, agent: Agent, frame: Frame, joy: Velocity | None) -> None:
        now, fear = self._now, agent.emotion.fear
        if now - self._shown >= standpoints.PERIOD or frame.cycle.decision.ended:
            self._shown = now
            standpoint = standpoint_of(agent.pilot, "joypad" * (joy is not None))
            self._write("heed/standpoint", standpoints.standpoint_message(STORED, standpoint))
        if now - self._feared >= standpoints.FEARED_PERIOD and fear.learned != self._fears:
            self._feared, self._fears = now, fear.learned
            self._write("heed/feared", standpoints.feared_message(STORED, fear.places()))

    def _write_joy(self, joy: Velocity | None) -> None:
        if joy is not None:
            override = STORED.Override(held=True, forward=joy.forward, turn=joy.turn)
            self._write("heed/override", override)
            self._transcript.steer(self._now, joy)
        elif self._held:
            self._write("heed/override", STORED.Override(held=False))
        self._held = joy is not None

    def _write_command(self, frame: Frame) -> None:
        stamp, (forward, turn) = stamp_message(STORED, self._now), frame.command
        state = STORED.GuardState(
            stamp=stamp, forward=forward, turn=turn, reason=frame.guard, overridden=self._held
        )
        self._write("heed/guard_state", state)
        twist = STORED.Twist(linear=STORED.Vector3(x=forward), angular=STORED.Vector3(z=turn))
        self._write("cmd_vel", STORED.TwistStamped(header=STORED.Header(stamp=stamp), twist=twist))

    def _write_cue(self, cue: Cue) -> None:
        self._write("heed/lesson", lesson_message(STORED, cue, self._about.settings.teaching))

    def _write(self, topic: str, message: Message) -> None:
        name, kind = f"{self._namespace}/{topic.lstrip('/')}", message.__msgtype__
        self._bag.write(name, kind, self._now, serialise(message), latched=topic in LATCHED)

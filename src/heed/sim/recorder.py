"""Records a simulation on the topics that the nodes would use. The bag's time is simulated."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from heed.agent import Agent
from heed.bags.recording.writer import Recording
from heed.emotion.fear_memory import Fears
from heed.emotion.mood import Mood
from heed.executive.effects import Outcome
from heed.executive.weights import Weights
from heed.geometry import Velocity
from heed.messages import drivers, standpoints
from heed.messages.about import About, about_message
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

LATCHED = {
    *("tf_static", "heed/about", "heed/keyframe", "heed/feared"),
    *("heed/weights", "heed/override", "heed/outcomes"),
}


class Recorder:
    def __init__(
        self, path: str | Path, about: About, agent: Agent, now: float, *, images: bool
    ) -> None:
        self._recording = Recording(Path(path).expanduser().absolute(), run=uuid4().hex)
        self._about, self._images, self._now = about, images, now
        self._keyframes = Keyframes(STORED)
        self._transcript = Transcript(self._write_cue)
        self._weights: Weights | None = None
        self._mood: Mood | None = None
        self._agent = agent
        self._fears: Fears = ()
        self._shown = self._feared = -math.inf
        self._held = self._closed = False
        self._write("heed/about", about_message(STORED, about))
        self._write("tf_static", drivers.mounts_message(STORED, about.robot))

    @property
    def fault(self) -> str:
        return self._recording.fault

    def add(
        self,
        frame: Frame,
        signals: Mapping[str, float],
        outcomes: Sequence[Outcome],
        joy: Velocity | None,
    ) -> None:
        """Write a cycle, with what was fed into it. After `close`, the bag gains a further file."""
        if self.fault:
            return
        self._reopen()
        if joy is None and self._transcript.steering:  # an order follows the last decision
            self._transcript.order(self._now, "release")
        self._now = now = frame.time
        camera = self._about.robot.camera if self._images else None
        for topic, message in drivers.reports(STORED, now, frame.readings, camera):
            self._write(topic, message)
        if signals:
            self._write("heed/signals", signals_message(STORED, now, signals))
        for outcome in outcomes:
            self._write("heed/outcomes", outcome_message(STORED, outcome))
        self._write_decision(frame)
        self._write_standpoint(frame, joy)
        self._write_joy(joy)
        self._write_command(frame)

    def close(self) -> None:
        if self._transcript.steering:
            self._transcript.order(self._now, "release")
        self._closed = True
        self._recording.close()

    def order(self, kind: Kind, node: str = "") -> None:
        """Note what the tutor is told between cycles, or after the last."""
        if self.fault:
            return
        closed = self._closed
        self._reopen()
        self._transcript.order(self._now, kind, node)
        if closed:
            self.close()

    def _reopen(self) -> None:
        if self._closed:
            self._recording, self._closed = self._recording.resumed(), False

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

    def _write_standpoint(self, frame: Frame, joy: Velocity | None) -> None:
        now, fear = self._now, self._agent.emotion.fear
        if now - self._shown >= standpoints.PERIOD or frame.cycle.decision.ended:
            self._shown = now
            standpoint = standpoint_of(self._agent.pilot, "joypad" * (joy is not None))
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
        self._recording.write(
            f"/{topic.lstrip('/')}",
            message.__msgtype__,
            round(self._now * NANOSECONDS),
            serialise(message),
            latched=topic in LATCHED,
        )

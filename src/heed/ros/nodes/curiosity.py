"""The curiosity node: percepts, commands, decisions and pictures in, the faculties' signals out."""

from heapq import merge
from pathlib import Path

import numpy as np
from heed_ros import msg

from heed.curiosity.curiosity import Curiosity
from heed.curiosity.faculty import Experience
from heed.curiosity.store import Knowledge, write_knowledge
from heed.geometry import Velocity
from heed.guard.guard import HANDS_OFF
from heed.messages.decisions import read_winners
from heed.messages.fields import read_values
from heed.messages.percepts import read_percepts
from heed.pilot import library_of
from heed.ros import topics
from heed.ros.glimpses import Glimpses
from heed.ros.heap import keep_heap_small
from heed.ros.host import run
from heed.ros.inner_node import InnerNode
from heed.ros.keeper import Keeper
from heed.ros.parameters import CuriosityParameters
from heed.ros.polling import arrivals
from heed.ros.portraitist import Portraitist
from heed.worker import OccasionalWorker

PERIOD = 0.2
"""s between batches."""
SAVING = 60.0
"""s between two looks for something new to save."""
UNGUARDED = 1.0
"""s of the guard's silence after which its last command says nothing."""


class CuriosityNode(InnerNode[CuriosityParameters]):
    def __init__(self) -> None:
        super().__init__("curiosity", CuriosityParameters, "curiosity", PERIOD)
        briefing, self._trainer = self.site.briefing(), OccasionalWorker()
        rng, taken = np.random.default_rng(), library_of(self.site).taken
        self._curiosity = Curiosity(briefing, self.settings.curiosity, rng, self._trainer, taken)
        learned = self.options.learned
        self._keeper = self._keep(Path(learned).expanduser()) if learned else None
        Portraitist(self, self._curiosity)
        self._heard = [
            self.poll(topic._replace(requested=topics.BATCHED))
            for topic in (topics.PERCEPTS, topics.GUARD_STATE)
        ]
        self._glimpses = Glimpses(self, briefing.robot.camera, self.options.compressed)
        self._sent: Velocity | None = None
        self._guarded = 0.0

    def step(self, now: float, decision: msg.Decision) -> dict[str, float]:
        signals = read_values(decision.signals)
        activations = {node: a for node, a in read_values(decision.activations).items() if a}
        winners = read_winners(decision)
        picture = self._glimpses.take(now, wanted=self._curiosity.wants_picture(now, activations))
        news: dict[str, float] = {}
        batch = self._batch(now)
        for i, (message, sent) in enumerate(batch, 1):
            percepts, seen = read_percepts(message), picture if i == len(batch) else None
            # What was sent by others than the guard is not known, so the wheels are believed.
            command = percepts.velocity if sent is None else sent
            experience = Experience(percepts, command, signals, activations, winners, seen)
            news |= self._curiosity.step(experience)
        return news

    def close(self) -> None:
        if self._keeper:
            self._keeper.close()
        self._trainer.shutdown()

    def _keep(self, path: Path) -> Keeper[Knowledge]:
        """Go on from a file, if there is one, and save into it."""
        curiosity = self._curiosity
        curiosity.resume(path)

        def write(knowledge: Knowledge, saved: Knowledge) -> None:
            if path.exists():
                if knowledge.is_like(saved):
                    return
                curiosity.fitting(path)  # what cannot be read is not written over
            write_knowledge(path, knowledge)

        failure = "what curiosity has learned is not saved"
        return Keeper(self, SAVING, curiosity.knowledge, write, failure)

    def _batch(self, now: float) -> list[tuple[msg.Percepts, Velocity | None]]:
        """Return the new percepts, each with the command before it.

        They are ordered by arrival, since the guard's stamps may be by another machine's clock.
        """
        if abs(now - self._guarded) > UNGUARDED:
            self._sent = None
        batch = []
        heard = merge(*map(arrivals, self._heard), key=lambda each: each[1]["received_timestamp"])
        for message, _ in heard:
            if isinstance(message, msg.GuardState):
                sent, self._guarded = Velocity(message.forward, message.turn), now
                self._sent = None if message.reason == HANDS_OFF else sent
            else:
                batch.append((message, self._sent))
        return batch


def main() -> None:
    keep_heap_small()  # each study passes through it, in several copies
    run(CuriosityNode)

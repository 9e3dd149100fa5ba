"""The attentional executive: tasks in, signals in, a decision out."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from heed.arrays import FloatArray
from heed.errors import InputError, Origin
from heed.executive.attention import Attention
from heed.executive.audit import audit
from heed.executive.behaviour import Context
from heed.executive.decision import Decision, Links, Proposals, Table
from heed.executive.effects import Outcome
from heed.executive.graph import Node
from heed.executive.grounds import Grounds
from heed.executive.leaves import Leaves
from heed.executive.library import Library
from heed.executive.memory import WorkingMemory
from heed.executive.outlook import Outlook
from heed.executive.progress import Progress, progress_of, take_up
from heed.executive.relays import WHEELS, VelocityRelay
from heed.executive.signals import SignalBoard
from heed.executive.syntax import parse_call, parse_condition
from heed.executive.tasks import Mode, Task, TaskStatus
from heed.executive.vocabulary import Family, Vocabulary
from heed.executive.weights import Weights
from heed.settings import Settings
from heed.settings.executive import DEFAULT_MODULATORS, ExecutiveSettings
from heed.shipped import shipped

AROUSAL_GAIN, MOST_PERSISTENCE = 3.0, 4.0
AT_REST = dict.fromkeys(WHEELS, 0.0)


class Executive:
    """Decides, in each cycle, which behaviours get which resources.

    Where a method takes a task, it takes the handle that `start` returned or the task's name.
    """

    def __init__(
        self,
        library: Library,
        settings: ExecutiveSettings,
        vocabulary: Vocabulary,
        *,
        world: object = None,
        stand_ins: bool = False,
    ) -> None:
        """Check a library against a host's vocabulary.

        Args:
            world: handed to the leaves.
            stand_ins: run each action's or service's `like` in its place, as a simulator must.
        """
        self.settings = settings
        self._stand_ins = stand_ins
        self._context = Context(lambda name: self._board.value(name))
        self._leaves = Leaves(self._context, world, settings.cancel_timeout)
        self.library = library
        self._board, self._memory, self._attention = self._assemble(library, vocabulary)
        self._leaves.renumber(self._attention.network.nodes)
        self._holders: list[Node] = []
        self.outlook = Outlook(self._attention.network, self._attention.activity)
        self._foremost: list[Node] = []
        self._time, self._cycle = math.inf, 0

    @classmethod
    def load(cls, *files: str | Path, **settings: Any) -> "Executive":
        """Return an executive with no robot, for task files and settings such as `margin=0.1`."""
        changes = {f"executive.{name}": value for name, value in settings.items()}
        library = Library(files, shipped=[shipped("tasks")["basics"]])
        return cls(library, Settings().changed(changes).executive, Vocabulary())

    @property
    def tasks(self) -> list[Task]:
        """The last hundred tasks that ended, then the running ones."""
        return [*self._attention.agenda.history, *self._memory.steps]

    @property
    def paused(self) -> bool:
        return self._memory.root.paused

    @property
    def weights(self) -> Weights:
        """What has been taught. A new snapshot takes effect, whole, with the next cycle."""
        return self._attention.taught

    @weights.setter
    def weights(self, weights: Weights) -> None:
        if weights is not self._attention.taught:
            self._attention.taught, self._memory.reshaped = weights, True

    def check(self, task: str, origin: Origin | None = None) -> None:
        """Raise the InputError that starting a task would."""
        self._memory.expand(parse_call(task, origin), origin)

    def check_signal(self, signal: str) -> None:
        """Raise the InputError that reading a signal would."""
        self._board.parsed(signal)

    def check_fed(self, signal: str, origin: Origin | None = None) -> None:
        """Raise the InputError that feeding a signal would."""
        self._board.fed_slot(signal, origin)

    def start(
        self, task: str, weight: float = 1.0, *, mode: Mode = "alongside", when: str | None = None
    ) -> Task:
        """Start a task beside the others, after them ("queue") or in their place ("replace").

        Like a step, it runs only while the condition `when` holds, and keeps its progress.
        """
        condition = parse_condition(when) if when else None
        for signal in condition.signals() if condition else ():
            self.check_signal(str(signal))
        return self._attention.agenda.start(parse_call(task), weight, mode, condition)

    def end(self, task: Task, status: TaskStatus, reason: str = "") -> None:
        """End a task, unless it has ended, as when it was done by other means."""
        for each in self._attention.agenda.find(task):
            self._attention.agenda.end(each, status, reason)

    def node_of(self, task: Task) -> Node | None:
        """Return a task's node; None once the task has ended."""
        return step.current.child if (step := self._memory.steps.get(task)) else None

    def stop(self, task: Task | str | None = None, *, reason: str = "stopped on request") -> None:
        """Stop a task, or all of them."""
        for each in reversed(self._attention.agenda.find(task)):
            self._attention.agenda.end(each, "stopped", reason)

    def reweight(self, task: Task | str, weight: float) -> None:
        for each in self._attention.agenda.find(task):
            self._attention.agenda.reweight(each, weight)

    def pause(self, task: Task | str | None = None) -> None:
        """Pause a task, or the whole executive. Progress is kept, and timeouts stand still."""
        if task is None:
            self._attention.agenda.hold_all(paused=True)
        for each in self._attention.agenda.find(task) if task else ():
            self._attention.agenda.hold(each, paused=True)

    def resume(self, task: Task | str | None = None) -> None:
        """Resume a task, or the executive and all its tasks."""
        if task is None:
            self._attention.agenda.hold_all(paused=False)
        for each in self._attention.agenda.find(task):
            self._attention.agenda.hold(each, paused=False)

    def step_of(self, task: Task) -> str:
        """Return the node that now works for a task; nothing once the task has ended."""
        step = self._memory.steps.get(task)
        return self._attention.step_of(step.current.child, self._holders).name if step else ""

    def is_relayed(self, resource: str) -> bool:
        """Return whether a velocity topic held a resource in the last cycle."""
        return any(
            isinstance(node.leaf, VelocityRelay) and resource in node.schema.claims
            for node in self._holders
        )

    def progress(self) -> Progress:
        """Return how far each node has come. The time that a step has taken is not part of it."""
        self._attention.endings.save()
        return progress_of(self._memory.nodes.values())

    def take_up(self, progress: Progress) -> None:
        """Let the tasks that have been started since the last cycle go on from `progress`."""
        take_up(progress, {name: n for name, n in self._memory.nodes.items() if n.index < 0})

    def reload(self, library: Library, vocabulary: Vocabulary) -> None:
        """Run the tasks in hand on new schemas. If anything is refused, nothing changes."""
        board, memory, attention = self._assemble(library, vocabulary)
        attention.agenda.inherit(self._attention.agenda)
        attention.taught, memory.reshaped = self.weights, True
        board.inherit(self._board)
        take_up(self.progress(), memory.nodes)
        for task in list(self._memory.steps):
            self._memory.remove(task)
        self.library, self._board, self._memory, self._attention = library, board, memory, attention

    def step(
        self,
        now: float,
        signals: Mapping[str, float] | None = None,
        outcomes: Sequence[Outcome] = (),
        *,
        overruled: bool = False,
    ) -> Decision:
        """Run one cycle.

        Args:
            now: in seconds, on any clock. If it runs backwards, no time passes.
            signals: new values for declared signals. The others keep theirs.
            outcomes: how earlier decisions' requests ended.
            overruled: the wheels obey something else, such as an emergency stop. Timeouts stand
                still, no acting leaf runs on a wheel, and every proposal is kept fresh.
        """
        if not math.isfinite(now):
            raise InputError(f"the time must be a finite number of seconds, got {now}")
        seconds = max(now - self._time, 0.0)
        self._time = self._context.now = now
        settings, attention, leaves = self.settings, self._attention, self._leaves
        self._board.feed(now, signals or {})
        leaves.hear(outcomes, seconds)
        activity = attention.settle(0.0 if overruled else seconds, self.outlook.detained)

        margin = settings.margin * (1 + self._modulation(settings.persistence, MOST_PERSISTENCE))
        network, contest = attention.network, attention.contest
        incumbents = network.places(self._holders)
        places, _ = contest.settle(activity.activation, incumbents, settings.margin, margin)
        holders = [network.nodes[i] for i in places]
        leaves.pass_claims(self._holders, holders)
        self._holders, self.outlook = holders, Outlook(network, activity, holders)
        self._note_foremost(activity.activation, margin)
        self.outlook.foremost = self._foremost
        gain = 1 + AROUSAL_GAIN * self._modulation(settings.arousal)
        rates = attention.clocks.rates(activity, holders, settings, gain)
        if overruled:
            rates = settings.rate * activity.released

        winners: dict[str, str] = {}
        values = AT_REST.copy()
        withheld = leaves.withheld()
        for i in contest.granted(places, withheld):
            node = network.nodes[i]
            proposal = leaves.tick_winner(node, overruled=overruled)
            for claim in node.schema.claims:
                winners[claim], values[claim] = node.name, float(proposal.get(claim, 0.0))
        leaves.tick_losers(attention.clocks.advance(activity, rates, seconds, holders))
        leaves.rehearse(attention.understudied() if overruled else ())

        self._cycle += 1
        state = network.blueprint, network.gates, network.spent
        grounds = Grounds(*state, incumbents, settings.margin, margin, withheld)
        # Taken first, since an ending resets the signals about its node.
        consumed, proposals = self._board.table(), Proposals(network.index, leaves.proposals.copy())
        attention.conclude()
        ended, self._attention.agenda.ended = tuple(self._attention.agenda.ended), []
        return Decision(
            now,
            winners,
            values,
            Table(network.index, activity.activation),
            Table(network.index, rates),
            consumed,
            attention.clocks.detectors(rates),
            proposals,
            leaves.remaining.copy(),
            *self._context.effects.drain(),
            ended,
            self.weights.number,
            self._cycle,
            overruled,
            grounds,
            Links(network.mesh.order, network.mesh.weights, activity.open),
        )

    def _assemble(
        self, library: Library, vocabulary: Vocabulary
    ) -> tuple[SignalBoard, WorkingMemory, Attention]:
        running = Family(
            "running",
            "how many nodes of a schema were released in the last cycle",
            lambda schema: self.outlook.running(schema),
            ("schema",),
        )
        families, names = (*vocabulary.families, running), {"schema": library.entries}
        board = SignalBoard(Vocabulary(families, {**vocabulary.names, **names}), library.signals)
        audit(library, board, (*vocabulary.resources, *library.resources))
        for name in filter(None, (self.settings.arousal, self.settings.persistence)):
            if name not in DEFAULT_MODULATORS:
                board.parsed(name)
        memory = WorkingMemory(library, board, self._leaves, stand_ins=self._stand_ins)
        return board, memory, Attention(library, memory, board, self._leaves, self.settings)

    def _note_foremost(self, activation: FloatArray, margin: float) -> None:
        foremost = self._holders
        if background := [node.index for node in foremost if node.schema.background]:
            activation = activation.copy()
            network, contest = self._attention.network, self._attention.contest
            if any(node.schema.escorts for node in foremost):
                background = [node.index for node in network.nodes if node.schema.background]
            activation[background] = 0.0
            places = contest.decide(activation, network.places(self._foremost), margin)
            foremost = [network.nodes[i] for i in places]
        self._foremost, self._context.foremost = foremost, [node.leaf for node in foremost]

    def _modulation(self, signal: str | None, most: float = 1.0) -> float:
        if not signal or (signal in DEFAULT_MODULATORS and signal not in self.library.signals):
            return 0.0
        return min(max(self._board.value(signal), 0.0), most)

"""The parts of working memory: nodes, the steps of each, and the edges that steps make."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import py_trees

from heed.executive.behaviour import Behaviour
from heed.executive.blueprint import Rule
from heed.executive.outline import Part, Weight
from heed.executive.relays import WHEELS
from heed.executive.schemas import Schema
from heed.executive.tasks import Task
from heed.executive.terms import Call, Condition
from heed.executive.weights import Key


class Input(NamedTuple):
    """A stimulus or an inhibitor."""

    key: Key
    signal: Call
    written: float | None
    """Its weight; None if it was added by teaching."""


class Drawing(NamedTuple):
    """What compiling needs of a node. It is kept, since a new task changes few nodes."""

    part: Part
    rule: Rule
    inputs: list[Weight]
    """The written ones."""
    signals: list[Call]
    """Those that it reads while it is released."""


@dataclass(eq=False, slots=True)
class Node:
    """An instance of a schema. Abstract nodes have steps; concrete ones have a leaf."""

    name: str
    kind: str
    """The schema's name."""
    schema: Schema
    goal: Condition | None = None
    when: Condition | None = None
    fails_when: Condition | None = None
    reason: str = ""
    inputs: list[Input] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    """Those of all its steps."""
    work: list[Step] = field(default_factory=list)
    """The steps that have to be done: all but those in the background, unless all are."""
    leaf: py_trees.behaviour.Behaviour | None = None
    proposer: Behaviour | None = None
    """The leaf again, if it only proposes; asking a py_trees class with `isinstance` is slow."""
    understudy: Behaviour | None = None
    """For an acting leaf, the proposer that its `like` leads to; it speaks for it in a lesson."""
    incoming: dict[Edge, None] = field(default_factory=dict)
    drawing: Drawing | None = None
    """Whoever changes its inputs or its steps clears it."""
    index: int = -1
    """Its place in the arrays, as last compiled."""

    running: bool = False
    """Its leaf has been ticked, and has neither ended nor been stopped since."""
    turn: int = 0
    """In a sequence, the step whose turn it is."""
    idle: float = 0.0
    """For how long it has been wanted while nothing works towards its goal."""
    paused: bool = False
    """Of the root: no task runs."""
    spent: bool = False
    """All its work has finished, but its goal does not hold yet."""
    phase: float = 1.0
    """Of its clock, as last compiled."""

    @property
    def claims_wheel(self) -> bool:
        return not set(self.schema.claims).isdisjoint(WHEELS)

    def drawn(self) -> Drawing:
        if self.drawing is None:
            conditions = [self.goal, self.fails_when, *(step.until for step in self.steps)]
            conditions += [when for edge in self.edges for when in (edge.when, edge.child.when)]
            signals = [each.signal for each in self.inputs]
            signals += [signal for each in conditions if each for signal in each.signals()]
            schema = self.schema
            self.drawing = Drawing(
                Part(self.name, schema.parents == "max", schema.claims, schema.priority),
                Rule(self.goal, self.when, schema.background),
                [Weight(key, written) for key, _, written in self.inputs if written is not None],
                list(dict.fromkeys(signals)),
            )
        return self.drawing


@dataclass(eq=False, slots=True)
class Step:
    """A step of a node, or a task of the root. Its edges lead to its task and to its `else`."""

    parent: Node
    weight: float = 1.0
    until: Condition | None = None
    duration: float | None = None
    retries: int = 0
    skips: bool = False
    task: Task | None = None
    edges: list[Edge] = field(default_factory=list)

    failures: int = 0
    elapsed: float = 0.0
    finished: bool = False
    """It counts as done."""
    closed: bool = False
    """It does not run. A finished step opens again if its `when` falls, and then rises."""

    @property
    def current(self) -> Edge:
        return self.edges[-1 if self.failures > self.retries else 0]


@dataclass(eq=False, slots=True)
class Edge:
    step: Step
    child: Node
    when: Condition | None = None
    timeout: float | None = None
    """The step's or the child's schema's, whichever is shorter."""
    index: int = -1
    entered: bool = False
    """As last compiled."""
    drawing: Weight | None = None

    def drawn(self) -> Weight:
        step = self.step
        if self.drawing is None or self.drawing.written != step.weight:
            self.drawing = Weight(Key(self.child.name, "parents", step.parent.name), step.weight)
        return self.drawing

"""How far the tasks have come, in a form that outlives the executive and its schemas."""

from collections.abc import Iterable, Mapping

from pydantic import Field

from heed.executive.graph import Node
from heed.executive.schemas import Weight
from heed.files.model import Model


class StepProgress(Model):
    task: str
    entered: bool = False
    finished: bool = False
    closed: bool = False
    failures: int = Field(0, ge=0)


class SavedTask(Model):
    task: str
    weight: Weight = 1.0
    paused: bool = False
    queued: bool = False


Progress = Mapping[str, tuple[StepProgress, ...]]
"""The steps of each node that has begun."""


def progress_of(nodes: Iterable[Node]) -> dict[str, tuple[StepProgress, ...]]:
    return {
        node.name: tuple(
            StepProgress.model_construct(
                task=step.edges[0].child.name,
                entered=step.current.entered,
                finished=step.finished,
                closed=step.closed,
                failures=step.failures,
            )
            for step in node.steps
        )
        for node in nodes
        if any(step.finished or step.failures or step.current.entered for step in node.steps)
    }


def take_up(progress: Progress, nodes: Mapping[str, Node]) -> None:
    """Give new nodes their progress. A node keeps it up to the first step that has changed."""
    for name in progress.keys() & nodes.keys():
        node = nodes[name]
        for step, saved in zip(node.steps, progress[name], strict=False):
            if step.edges[0].child.name != saved.task:
                break
            step.finished, step.closed, step.failures = saved.finished, saved.closed, saved.failures
            step.current.entered = saved.entered
        if node.schema.sequence:
            node.turn = sum(step.finished for step in node.steps[:-1])
            node.steps[-1].finished = node.steps[-1].closed = False

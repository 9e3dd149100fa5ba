"""Runs a simulation for the command line, and writes its trace and its animation."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from heed.animation.film import Film
from heed.cli.options import YAML, check_output
from heed.cli.progress import progress
from heed.errors import InputError
from heed.files.outputs import check_writable
from heed.pilot import TaskReport
from heed.sim.frame import Result, TeamReport
from heed.sim.simulation import Simulation

NO_TRACES = (*YAML, ".pgm", ".png", ".py", ".npz", ".gif")
"""The endings of files that a trace must not overwrite."""


def check_outputs(trace: Path | None, animation: Path | None) -> None:
    check_output(animation, "the animation is a GIF", (".gif",))
    if trace:
        if trace.suffix.lower() in NO_TRACES:
            raise InputError(f"the trace is JSON lines, so '{trace}' should end in .jsonl")
        check_writable(trace)


def run(simulation: Simulation, *, trace: Path | None, animation: Path | None) -> Result:
    film = Film(simulation) if animation else None
    with ExitStack() as stack:
        lines = stack.enter_context(_writing(trace)) if trace else None
        limit = simulation.site.scenario.time_limit
        reached = stack.enter_context(progress("Simulating", limit, "s of the time limit"))
        while not simulation.done:
            frame = simulation.step()
            reached(frame.time)
            if lines:
                lines.writelines(
                    f"{each.to_json()}\n".encode() for each in simulation.frames.values()
                )
            if film:
                film.add(frame)
    if film and animation:
        with _writing(animation) as file, progress("Drawing", len(film.shots), "frames") as drawn:
            film.write(file, drawn)
    return simulation.result()


def summary(simulation: Simulation) -> str:
    """Return what the robot said, how each task ended, and the run's figures."""
    result = simulation.result()
    said = [
        (time, name or "the robot", text)
        for name, robot in simulation.robots.items()
        for time, text in robot.physics.said
    ]
    said.sort(key=lambda each: each[0])
    lines = [f'At {time:.1f} s {who} said "{text}"' for time, who, text in said]
    lines += map(_ending, result.tasks)
    lines += [f"{name}: {share}" for name, share in result.robots.items()]
    return "\n".join(
        [*lines, f"{'Success' if result.success else 'No success'}: {result.figures}."]
    )


def _ending(task: TaskReport | TeamReport) -> str:
    by = f" by {task.robot}" if isinstance(task, TeamReport) and task.robot else ""
    return f"{task.task}: {task.status}{by}{task.reason and f' ({task.reason})'}"


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("wb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write '{path}': {error.strerror}") from None

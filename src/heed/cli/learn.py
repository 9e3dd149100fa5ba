"""`heed learn`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from heed.cli.bag_options import Namespace, Robot, Topics
from heed.cli.options import AsJson, Changes, assignments


def learn(
    bags: Annotated[
        list[Path], typer.Argument(metavar="BAG...", help="Each is a lesson, in this order.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="F.yaml", help="The weights to write, with their lessons.")
    ],
    weights: Annotated[
        Path | None,
        typer.Option(metavar="F.yaml", help="Go on from these weights and their lessons."),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(metavar="S", help="Driven by hand: the site and its tasks.")
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="Driven by hand: a task to run. May be repeated."),
    ] = None,
    robot: Robot = None,
    pad: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Driven by hand: read joy with this pad's profile."),
    ] = None,
    namespace: Namespace = None,
    topic: Topics = None,
    changes: Changes = None,
    as_json: AsJson = False,
) -> None:
    """Learn weights from bags of takeovers, or of drives by hand.

    Exits with 1, and writes nothing, if there was nothing to learn.
    """
    from heed.bags.learning.lessons import Reading
    from heed.cli import lessons

    chosen, settings = assignments("--topic", topic), assignments("--set", changes)
    reading = Reading(robot, scenario, task or (), pad, namespace, chosen, settings)
    with redirect_stdout(sys.stderr):  # a user's behaviour may print
        report = lessons.learn(bags, out, weights, reading)
    report.print(as_json=as_json)
    raise typer.Exit(0 if report.data["file"] else 1)

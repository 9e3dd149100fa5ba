"""`heed explain`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from heed.cli.bag_options import Namespace, Topics
from heed.cli.options import assignments
from heed.cli.remote import AsJson

SHADOW = (
    "This is a shadow: what Heed would have decided, had it sensed what the bag holds. "
    "The robot did not obey it."
)
STALE = 1.0
"""s from the time that was asked for, past which a decision's distance is pointed out."""


def explain(
    bag: Annotated[Path, typer.Argument(metavar="BAG", help="A bag's folder or file.")],
    at: Annotated[float, typer.Option(metavar="SECONDS", help="Since the bag's start.")],
    node: Annotated[
        str | None, typer.Option(metavar="NAME", help="Why did this one not win?")
    ] = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="F.yaml", help="Decide with these weights instead.")
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(metavar="S", help="For a shadow: the site and its tasks.")
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="For a shadow: a task to run. May be repeated."),
    ] = None,
    robot: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a shadow: the robot's profile.")
    ] = None,
    namespace: Namespace = None,
    topic: Topics = None,
    as_json: AsJson = False,
) -> None:
    """Say who won at one time in a bag, why another did not, and what would have changed that."""
    from heed.bags.inquiry import Inquiry

    chosen = assignments("--topic", topic)
    inquiry = Inquiry(bag, weights, scenario, task or (), robot, namespace, chosen)
    with redirect_stdout(sys.stderr):  # in a shadow, a user's behaviour may print
        answer = inquiry.answer(at, node)
    for warning in answer.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if as_json:
        head = {"time": answer.time, "mode": "shadow" if answer.shadow else "exact"}
        print(json.dumps(head | answer.explanation.to_json() | {"warnings": answer.warnings}))
        return
    print(f"At {answer.time:.2f} s, cycle {answer.explanation.cycle}.")
    if abs(answer.time - at) > STALE:
        side = "last before" if answer.time < at else "next"
        print(f"The bag has no decision at {at:g} s; this is the {side}.")
    print(*[SHADOW] * answer.shadow, "", *answer.explanation.lines(), sep="\n")

"""`heed explain`."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from heed.cli.bag_options import Namespace, Robot, ShadowScenario, ShadowTasks, Topics
from heed.cli.options import AsJson, assignments

if TYPE_CHECKING:
    from heed.bags.inquiry import Answer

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
    scenario: ShadowScenario = None,
    task: ShadowTasks = None,
    robot: Robot = None,
    namespace: Namespace = None,
    topic: Topics = None,
    as_json: AsJson = False,
) -> None:
    """Say who won at one time in a bag, and what would change that."""
    from heed.bags.inquiry import Inquiry

    chosen = assignments("--topic", topic)
    inquiry = Inquiry(bag, weights, scenario, task or (), robot, namespace, chosen)
    with redirect_stdout(sys.stderr):  # in a shadow, a user's behaviour may print
        answers = inquiry.answers(at, node)
    for warning in dict.fromkeys(w for answer in answers.values() for w in answer.warnings):
        print(f"Warning: {warning}", file=sys.stderr)
    if as_json:
        data = {name: _data(answer) for name, answer in answers.items()}
        print(json.dumps(data.get("") or {"time": at, "robots": data}))
    else:
        print("\n\n".join("\n".join(_lines(name, each, at)) for name, each in answers.items()))


def _data(answer: "Answer") -> dict[str, Any]:
    head = {"time": answer.time, "mode": "shadow" if answer.shadow else "exact"}
    return head | answer.explanation.to_json() | {"warnings": answer.warnings}


def _lines(name: str, answer: "Answer", at: float) -> Iterator[str]:
    moment = f"{answer.time:.2f} s, cycle {answer.explanation.cycle}"
    yield f"== {name}, at {moment} ==" if name else f"At {moment}."
    if abs(answer.time - at) > STALE:
        side = "last before" if answer.time < at else "next"
        yield f"The bag has no decision at {at:g} s; this is the {side}."
    yield from (*[SHADOW] * answer.shadow, "", *answer.explanation.lines())

"""Options of the commands that read bags."""

from typing import Annotated

import typer

Namespace = Annotated[
    str | None, typer.Option("--namespace", metavar="NS", help="The robot, in a bag of several.")
]
Robot = Annotated[
    str | None, typer.Option(metavar="NAME", help="The profile of a bag's robot, such as burger.")
]
ShadowScenario = Annotated[
    str | None, typer.Option(metavar="S", help="For a bag's shadow: the site and its tasks.")
]
ShadowTasks = Annotated[
    list[str] | None,
    typer.Option(metavar="T", help="For a bag's shadow: a task to run. May be repeated."),
]
Topics = Annotated[
    list[str] | None,
    typer.Option(
        "--topic",
        metavar="ROLE=NAME",
        help="Name a topic, as in scan=/front/scan, or image=none. May be repeated.",
    ),
]

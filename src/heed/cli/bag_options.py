"""Options of the commands that read bags."""

from typing import Annotated

import typer

Namespace = Annotated[
    str | None, typer.Option("--namespace", metavar="NS", help="The robot, in a bag of several.")
]
Topics = Annotated[
    list[str] | None,
    typer.Option(
        "--topic",
        metavar="ROLE=NAME",
        help="Name a topic, as in scan=/front/scan, or image=none. May be repeated.",
    ),
]

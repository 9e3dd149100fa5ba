"""Options of the commands that read bags."""

from typing import Annotated

import typer

from heed.errors import InputError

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


def chosen_topics(written: list[str] | None) -> dict[str, str]:
    """Return the topic for each role, as `heed.bags.reading.topics.find` takes them."""
    chosen = {}
    for each in written or ():
        role, _, name = (part.strip() for part in each.partition("="))
        if not (role and name):
            raise InputError(f"--topic takes ROLE=NAME, such as scan=/front/scan; got '{each}'")
        chosen[role] = name
    return chosen

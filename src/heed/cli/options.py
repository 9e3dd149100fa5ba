"""Options that several commands share."""

from typing import Annotated

import typer

from heed.errors import InputError

Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. May be repeated."),
]


def assignments(option: str, written: list[str] | None) -> dict[str, str]:
    """Return the value of each NAME=VALUE by its name."""
    values = {}
    for each in written or ():
        name, equals, value = each.partition("=")
        if not equals:
            raise InputError(
                f"{option} takes NAME=VALUE, such as executive.margin=0.2; got '{each}'"
            )
        values[name.strip()] = value.strip()
    return values

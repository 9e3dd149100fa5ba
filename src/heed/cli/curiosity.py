"""`heed curiosity`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from heed.cli.options import AsJson


def curiosity(
    file: Annotated[Path, typer.Argument(metavar="F.npz", help="What curiosity has saved.")],
    as_json: AsJson = False,
) -> None:
    """Say what a robot has learned of its body, site and audience."""
    from heed.curiosity.store import read_knowledge

    known = read_knowledge(file)
    if as_json:
        typer.echo(json.dumps({"robot": known.robot, "map": known.map, "findings": known.findings}))
        return
    typer.echo(f"Learned by a robot with top speeds of {known.robot}.")
    for faculty, lines in known.findings.items():
        if lines:
            typer.echo("\n  ".join([f"{faculty}:", *lines]))

"""`heed weights`: what has been taught, in words, and the ways to take it back."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from heed.cli.options import AsJson, Seed


class _ShowsByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["show", *args])


weights = typer.Typer(
    cls=_ShowsByDefault,
    help="Say what has been taught, or take it back. `heed weights FILE` is short for `show`.",
    rich_markup_mode=None,
)

File = Annotated[
    Path | None,
    typer.Argument(help="A weights file. By default, the one that a ROS launch teaches into."),
]


@weights.command()
def show(
    file: File = None,
    scenario: Annotated[
        str | None, typer.Option(metavar="S", help="Report what does not apply to this scenario.")
    ] = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="F.png", help="Draw the scenario driven without and with them."),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Say what was learned, and in which lessons."""
    from heed.cli import lessons

    lessons.show(file, scenario, picture, seed).print(as_json=as_json)


@weights.command()
def diff(
    file: File = None,
    other: Annotated[Path | None, typer.Argument(help="The weights to compare it with.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say what changes from FILE to OTHER; given one file, what its last lesson changed."""
    from heed.cli import lessons

    (lessons.diff(file, other) if file and other else lessons.last(file)).print(as_json=as_json)


@weights.command()
def undo(
    file: File = None,
    takeover: Annotated[bool, typer.Option("--takeover", help="Only the last takeover.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take back the last lesson, or a reset. Exits with 1 if there is nothing to take back."""
    from heed.cli import lessons

    report = lessons.undo(file, whole_lesson=not takeover)
    report.print(as_json=as_json)
    raise typer.Exit(0 if report.data["undone"] else 1)


@weights.command()
def reset(file: File = None, as_json: AsJson = False) -> None:
    """Go back to the written weights. Nothing is deleted, and `undo` brings it all back."""
    from heed.cli import lessons

    lessons.reset(file).print(as_json=as_json)

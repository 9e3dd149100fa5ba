"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from heed.errors import InputError, unknown
from heed.files.outputs import check_writable

YAML = (".yaml", ".yml")

Scenario = Annotated[
    str, typer.Argument(help="A scenario file, or a shipped scenario's name, such as lesson.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Of the simulator's noise.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. May be repeated."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Taught = Annotated[Path | None, typer.Option(metavar="F.yaml", help="Drive with taught weights.")]
Without = Annotated[
    str, typer.Option(metavar="PART,...", help="Switch parts off: needs, emotion, curiosity, team.")
]


def check_output(path: Path | None, kind: str, endings: tuple[str, ...]) -> None:
    """Refuse now what would otherwise fail, or destroy another kind of file, after a long run."""
    if path:
        if path.suffix.lower() not in endings:
            raise InputError(f"{kind}, so '{path}' should end in {endings[0]}")
        check_writable(path)


def switched_off(written: str) -> dict[str, str]:
    """Return the settings that `--without` stands for."""
    from heed.settings import Settings

    parts = [
        name.partition(".")[0] for name, _ in Settings.catalogue() if name.endswith(".enabled")
    ]
    names = [name.strip().lower() for name in written.split(",") if name.strip()]
    for name in names:
        if name not in parts:
            raise unknown("part", name, parts)
    return dict.fromkeys(names, "off")


def assignments(option: str, written: list[str] | None) -> dict[str, str]:
    """Return the value of each NAME=VALUE by its name."""
    values = {}
    for each in written or ():
        name, equals, value = each.partition("=")
        if not equals:
            example = "scan=/front/scan" if option == "--topic" else "executive.margin=0.2"
            raise InputError(f"{option} takes NAME=VALUE, such as {example}; got '{each}'")
        values[name.strip()] = value.strip()
    return values

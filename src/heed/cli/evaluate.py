"""`heed eval`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from heed.cli.options import AsJson, Changes, Scheduler, Taught, Without, assignments, switched_off
from heed.errors import InputError
from heed.files.outputs import make_folder

RUNS, SUMMARY, PLOT = "runs.csv", "summary.json", "plot.png"


def evaluate(
    scenarios: Annotated[list[str], typer.Argument(help="Scenario files, or shipped names.")],
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Runs of each variant.")] = 10,
    first_seed: Annotated[int, typer.Option(min=0, metavar="N", help="Where the seeds begin.")] = 0,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="Compare a setting's values, or weights files."),
    ] = None,
    changes: Changes = None,
    without: Without = "",
    weights: Taught = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"Write {RUNS}, {SUMMARY} and {PLOT}.")
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Run scenarios over many seeds, and compare variants."""
    from rich.console import Console

    from heed.cli.progress import progress
    from heed.evaluation import report
    from heed.evaluation.summary import summarise
    from heed.evaluation.trials import WEIGHTS, plan
    from heed.evaluation.workers import run_all

    varied = {
        name: list(dict.fromkeys(value.strip() for value in values.split(",")))
        for name, values in assignments("--vary", vary).items()
    }
    fixed = (
        assignments("--set", changes)
        | switched_off(without)
        | ({WEIGHTS: str(weights)} if weights else {})
    )
    with redirect_stdout(sys.stderr):
        trials = plan(scenarios, range(first_seed, first_seed + seeds), fixed, varied)
    if out:
        _make_room(out)
    runs = []
    with progress("Evaluating", len(trials), "runs") as reached:
        for run in run_all(trials, scheduler):
            if out:
                report.append_run(out / RUNS, run)
            runs.append(run)
            reached(len(runs))
    rows = summarise(runs)
    if as_json:
        typer.echo(report.as_json(rows))
    else:
        Console().print(*report.tables(rows))
    if out:
        (out / SUMMARY).write_text(report.as_json(rows), encoding="utf-8")
        report.plot(out / PLOT, runs, rows)
        typer.echo(f"Wrote {RUNS}, {SUMMARY} and {PLOT} in {out}", err=True)


def _make_room(out: Path) -> None:
    for name in (RUNS, SUMMARY, PLOT):
        if (out / name).exists():
            raise InputError(f"'{out / name}' holds earlier results. Name another folder.")
    make_folder(out)

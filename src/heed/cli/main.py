"""The `heed` command. It exits with 0 on success, 1 if the job ran and failed, 2 for bad input."""

import sys
from typing import Annotated

import typer

from heed import __version__
from heed.cli.check import check
from heed.cli.console import console, teach
from heed.cli.curiosity import curiosity
from heed.cli.demo import demo
from heed.cli.doctor import doctor
from heed.cli.evaluate import evaluate
from heed.cli.explain import explain
from heed.cli.learn import learn
from heed.cli.mark import mark
from heed.cli.replay import replay
from heed.cli.run import run
from heed.cli.sim import sim
from heed.cli.status import status
from heed.cli.steer import confirm, estop, hand_back, pause, prefer, reload, resume, reweight, stop
from heed.cli.tune import tune
from heed.cli.weights import weights
from heed.errors import InputError

app = typer.Typer(
    help="Heed decides what a mobile robot attends to.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (demo, console, teach, sim, check):
    app.command()(command)
app.command("eval")(evaluate)
app.command()(tune)
app.command()(explain)
app.command()(replay)
for on_ros in (run, status, pause, resume, stop, reweight, reload, estop, confirm, doctor):
    app.command()(on_ros)
app.add_typer(weights, name="weights")
app.command()(learn)
app.command()(curiosity)
for with_joypad in (prefer, hand_back):
    app.command()(with_joypad)
app.add_typer(mark, name="mark")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"heed {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declares the options that come before any command."""


def main() -> None:
    try:
        app(prog_name="heed")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)

"""`heed sim`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from heed.cli.options import (
    YAML,
    AsJson,
    Changes,
    Scenario,
    Seed,
    Taught,
    Without,
    assignments,
    check_output,
    switched_off,
)
from heed.errors import InputError


def sim(
    scenario: Scenario,
    seed: Seed = 0,
    weights: Taught = None,
    fears: Annotated[
        Path | None,
        typer.Option(metavar="F.yaml", help="Feared places: loaded if it is there, and saved."),
    ] = None,
    curiosity: Annotated[
        Path | None,
        typer.Option(
            metavar="F.npz", help="What curiosity learns: loaded if it is there, and saved."
        ),
    ] = None,
    changes: Changes = None,
    without: Without = "",
    trace: Annotated[
        Path | None,
        typer.Option(metavar="F.jsonl", help="Write one JSON object for each cycle and robot."),
    ] = None,
    animation: Annotated[
        Path | None,
        typer.Option(metavar="F.gif", help="Draw the map, the camera and working memory."),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="BAG", help="Record a rosbag2 bag in this new folder.")
    ] = None,
    record_images: Annotated[
        bool, typer.Option("--record-images", help="Keep the camera's images in the bag too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run a scenario in the simulator. Exits with 0 if all its tasks are done with no contact."""
    from heed.cli.simulating import check_outputs, run, summary
    from heed.sim.simulation import CURIOSITY, FEARS, Simulation

    check_outputs(trace, animation)
    check_output(fears, "fears are kept as YAML", YAML)
    if record_images and not record:
        raise InputError("--record-images needs a bag to put them in. Add --record BAG.")
    # A user's behaviour may print, and standard output is kept for the result.
    with redirect_stdout(sys.stderr):
        settings = assignments("--set", changes) | switched_off(without)
        known = fears if fears and fears.exists() else None
        simulation = Simulation.load(scenario, seed, weights, settings=settings, fears=known)
        if fears:
            simulation.site.check_alone(FEARS)
        if curiosity:
            simulation.site.check_alone(CURIOSITY)
            simulation.agent.curiosity.resume(curiosity)
        if record:
            simulation.record(record, images=record_images)
        with simulation:
            result = run(simulation, trace=trace, animation=animation)
    if fears:
        simulation.save_fears(fears)
    if curiosity:
        simulation.save_curiosity(curiosity)
    typer.echo(result.to_json() if as_json else summary(simulation))
    raise typer.Exit(0 if result.success and not simulation.recording_fault else 1)

"""`heed demo`."""

from pathlib import Path

import typer

from heed.cli.options import AsJson

ANIMATION = Path("heed-demo.gif")
OPENING = "A simulated TurtleBot searches a flat for a red object, and brings it home."


def demo(as_json: AsJson = False) -> None:
    """Simulate a fetch mission, and draw it into heed-demo.gif."""
    from heed.cli.simulating import check_outputs, run, summary
    from heed.shipped import shipped
    from heed.sim.simulation import Simulation

    check_outputs(None, ANIMATION)
    typer.echo(OPENING, err=as_json)
    simulation = Simulation.load(shipped("scenarios")["demo"])
    result = run(simulation, trace=None, animation=ANIMATION)
    typer.echo(result.to_json() if as_json else summary(simulation))
    typer.echo(f"The animation is in {ANIMATION.resolve()}", err=as_json)
    raise typer.Exit(0 if result.success else 1)

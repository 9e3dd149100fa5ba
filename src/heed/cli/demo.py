"""`heed demo`."""

from pathlib import Path
from typing import Annotated

import typer

ANIMATION = Path("heed-demo.gif")
OPENING = "A simulated TurtleBot searches a flat for a red object, and brings it home."


def demo(
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Run the fetch mission in a simulated flat, and draw it into heed-demo.gif."""
    from heed.cli.simulating import check_outputs, run, summary
    from heed.shipped import shipped
    from heed.sim.simulation import Simulation

    check_outputs(None, ANIMATION)
    typer.echo(OPENING, err=json)
    simulation = Simulation.load(shipped("scenarios")["demo"])
    result = run(simulation, trace=None, animation=ANIMATION)
    typer.echo(result.to_json() if json else summary(simulation))
    typer.echo(f"The animation is in {ANIMATION.resolve()}", err=json)
    raise typer.Exit(0 if result.success else 1)

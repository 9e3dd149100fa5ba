"""`heed console` and `heed teach`."""

import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heed.cli.bag_options import Robot, ShadowScenario, ShadowTasks, Topics
from heed.cli.options import YAML, Changes, Scenario, Taught, assignments, check_output
from heed.cli.remote import needing_ros
from heed.console.address import HOST, PORT
from heed.errors import InputError, Origin, suggest
from heed.shipped import shipped

if TYPE_CHECKING:
    from heed.console.source import Source

TAUGHT = Path("taught.yaml")
"""Not the file that a launch reads: a lesson in the simulator must not change a real robot."""
NO_ROS = (
    "ROS 2 is not sourced, so this is the simulated demo. Name a scenario or a bag for another."
)

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 for any that is free.")]
Host = Annotated[
    str,
    typer.Option(metavar="H", help="Where to listen. 0.0.0.0 lets in a tablet on the network."),
]
Seed = Annotated[int | None, typer.Option(min=0, metavar="N", help="Of the simulator's noise.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def console(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="[SCENARIO or BAG]",
            help="With neither: the running robot, or the demo if ROS 2 is not sourced.",
        ),
    ] = None,
    port: Port = PORT,
    host: Host = HOST,
    weights: Taught = None,
    seed: Seed = None,
    changes: Changes = None,
    namespace: Annotated[
        str | None, typer.Option(metavar="NS", help="Which robot, live or in a bag.")
    ] = None,
    robot: Robot = None,
    topic: Topics = None,
    scenario: ShadowScenario = None,
    task: ShadowTasks = None,
    no_browser: NoBrowser = False,
) -> None:
    """Show the simulator, a running robot or a bag in a browser."""
    simulated: dict[str, object] = {"--weights": weights, "--seed": seed, "--set": changes}
    recorded = {"--robot": robot, "--topic": topic, "--scenario": scenario, "--task": task}
    if what is None and namespace is None and not find_spec("rclpy"):
        typer.echo(NO_ROS, err=True)
        what = "demo"
    if what is None:
        _refuse("a running robot", simulated | recorded)
        with needing_ros():
            from heed.ros.console.source import open_source

        with open_source(namespace or "") as live:
            _show(live, host, port, no_browser)
    elif _is_bag(what):
        _refuse("a bag", simulated)
        from heed.console.playback import BagSource, team_source

        team = None if any(recorded.values()) else team_source(what, namespace)
        source = team or BagSource(
            what,
            robot=robot,
            namespace=namespace,
            topics=assignments("--topic", topic),
            scenario=scenario,
            tasks=task or (),
        )
        _show(source, host, port, no_browser)
    else:
        _refuse("the simulator", recorded | {"--namespace": namespace})
        _show(_simulated(what, seed, weights, changes, teach=False), host, port, no_browser)


def teach(
    scenario: Scenario,
    weights: Annotated[
        Path,
        typer.Option(metavar="F.yaml", help="Where lessons are kept. It goes on from those there."),
    ] = TAUGHT,
    port: Port = PORT,
    host: Host = HOST,
    seed: Seed = None,
    changes: Changes = None,
    no_browser: NoBrowser = False,
) -> None:
    """Teach a simulated robot in a browser, by keyboard or gamepad."""
    check_output(weights, "weights are kept as YAML", YAML)
    source = _simulated(scenario, seed, weights, changes, teach=True)
    opening = "Going on from the lessons in" if weights.exists() else "Lessons will be kept in"
    typer.echo(f"{opening} {weights.resolve()}", err=True)
    _show(source, host, port, no_browser)


def _is_bag(what: str) -> bool:
    path, scenarios = Path(what), shipped("scenarios")
    if path.is_file():
        return path.suffix.lower() not in YAML or path.name == "metadata.yaml"
    if what in scenarios:
        return (path / "metadata.yaml").is_file()
    if not path.exists():
        raise InputError(
            f"there is no such scenario or bag. {suggest(what, scenarios)}", Origin(path)
        )
    return True


def _refuse(subject: str, options: dict[str, object]) -> None:
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{given[0]} does not apply to {subject}. Leave it out.")


def _simulated(
    scenario: str, seed: int | None, weights: Path | None, changes: list[str] | None, *, teach: bool
) -> "Source":
    from heed.console.simulator import SimulatorSource

    settings = assignments("--set", changes)
    with redirect_stdout(sys.stderr):  # A user's behaviour may print as it is imported.
        return SimulatorSource(
            scenario, seed=seed or 0, weights=weights, settings=settings, teach=teach
        )


def _show(source: "Source", host: str, port: int, no_browser: bool) -> None:
    """Serve until Ctrl-C. Standard output has the address and nothing else."""
    import asyncio
    import secrets
    import signal
    import threading
    import webbrowser

    from heed.console.server import serve

    output = sys.stdout
    screen = sys.platform != "linux" or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    # Other users can read a browser's command line. A private file would hide the token too, but
    # a browser in a snap, as on Ubuntu, cannot open one.
    ticket = secrets.token_urlsafe(24) if screen and not no_browser else ""

    def announce(url: str) -> None:
        typer.echo(url, file=output)
        typer.echo("Open that address in a browser. Ctrl-C ends the console.", err=True)
        if ticket:
            address = f"{url.partition('?')[0]}?ticket={ticket}"
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    async def until_told() -> None:
        serving = asyncio.create_task(
            serve(source, host=host, port=port, on_ready=announce, ticket=ticket)
        )
        told = asyncio.Event()
        under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        for ending in (signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])):
            asyncio.get_running_loop().add_signal_handler(ending, told.set)
        serving.add_done_callback(lambda _: told.set())
        await told.wait()
        serving.cancel()  # Once only: a second Ctrl-C must not cut short the saving of a lesson.
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()

    with redirect_stdout(sys.stderr):  # A user's behaviour may print.
        asyncio.run(until_told())

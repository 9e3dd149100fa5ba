"""`heed mark`: writes what the robot senses now into a scenario, or into its profile."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from heed.cli.remote import TIMEOUT, Namespace, Timeout, connected
from heed.errors import InputError, Origin

if TYPE_CHECKING:
    from heed.ros.control.client import Client

mark = typer.Typer(
    help="Write down the robot's pose, a colour in view, or its body.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Name = Annotated[str, typer.Argument(help="One word, by which tasks will name it.")]
Target = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write here, not into the running scenario. May be new."),
]


@mark.command()
def place(
    name: Name, scenario: Target = None, namespace: Namespace = "", timeout: Timeout = TIMEOUT
) -> None:
    """Name the place where the robot stands, and the way it faces."""
    _check_name(name)
    with connected(namespace, timeout) as client:
        status, path = _look(client, scenario)
        if not status.pose:
            raise TimeoutError(
                "the robot's pose is unknown, as no percepts come. Try `heed doctor`."
            )
        pose = status.pose[0]
        write_entry(path, "places", name, f"[{pose.x:.3f}, {pose.y:.3f}, {pose.yaw:.3f}]")
        if not status.localised:
            typer.echo(
                "Warning: nothing localises the robot, so this place is by odometry alone. It "
                "drifts as the robot drives, and is lost when the robot's base is restarted. For "
                "places that last, run AMCL on a map.",
                err=True,
            )
        _take_effect(client, status, path)


@mark.command()
def colour(
    name: Name, scenario: Target = None, namespace: Namespace = "", timeout: Timeout = TIMEOUT
) -> None:
    """Name the colour in the middle of the camera's image."""
    from heed.perception.images import decode
    from heed.perception.swatch import colour_in_middle

    _check_name(name)
    with connected(namespace, timeout) as client:
        status, path = _look(client, scenario)
        if not status.camera:
            raise InputError("this robot's profile has no camera")
        seen = colour_in_middle(decode(client.image(status.camera)))
        hue = f"[{seen.hue[0]:g}, {seen.hue[1]:g}]"
        region = f"{{hue: {hue}, saturation: {seen.saturation:g}, value: {seen.value:g}}}"
        write_entry(path, "colours", name.lower(), region)
        _take_effect(client, status, path)


@mark.command()
def body(
    robot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write here, not into the profile in use. May be new."),
    ] = None,
    curiosity: Annotated[
        Path | None,
        typer.Option(metavar="F.npz", help="Take what a run has saved, and ask no robot."),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(metavar="FILE", help="With --curiosity: that run's scenario.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    namespace: Namespace = "",
    timeout: Timeout = TIMEOUT,
) -> None:
    """Hide a mast or a load that the robot has found to be part of itself."""
    from heed.cli.marking_body import confirm, heard_portrait, saved_portrait

    if curiosity and scenario:
        portrait = saved_portrait(curiosity, scenario)
    elif curiosity or scenario:
        raise InputError("--curiosity and --scenario go together: give both, or neither.")
    else:
        with connected(namespace, timeout) as client:
            portrait = heard_portrait(client)
    confirm(portrait, robot, agreed=yes)


def write_entry(path: Path, section: str, name: str, value: str) -> None:
    """Set an entry of a scenario, which is created if need be. Any other file is refused."""
    from heed.files.atomic import write_atomically
    from heed.files.document import Document
    from heed.files.editing import with_entry
    from heed.files.outputs import writing
    from heed.scenario import Scenario

    text, replaced = "", None
    with writing(path):
        if path.exists():
            replaced = getattr(Document(path).validate(Scenario), section).get(name)
            if not os.access(path, os.W_OK):
                raise InputError("is read-only", Origin(path))
            text = path.read_bytes().decode()
        write_atomically(path, with_entry(text, section, name, value), durable=True)
    typer.echo(f"{path}: {name} is {value}{f' (it was {replaced})' if replaced else ''}")


def _check_name(name: str) -> None:
    from heed.executive.syntax import argument_for

    if argument_for(name) != name:
        raise InputError(f"a task cannot name '{name}'. Use one word, such as living_room.")


def _look(client: "Client", given: Path | None) -> tuple[Any, Path]:
    """Return the executive's status, and the file to write."""
    from heed.ros.control import names
    from heed.shipped import CONFIG

    status = client.call(names.STATUS)
    remedy = "Give --scenario FILE, and then launch with scenario:=FILE."
    if not (given or status.scenario):
        raise InputError(f"Heed was started without a scenario. {remedy}")
    path = (given or Path(status.scenario)).resolve()
    if path.is_relative_to(CONFIG) or "/share/heed_ros/" in str(path):
        raise InputError(f"comes with Heed, so it is not changed. {remedy}", Origin(path))
    if not (given or path.is_file()):
        cause = "the running scenario is not on this machine. Mark on the executive's machine."
        raise InputError(cause, Origin(path))
    return status, path


def _take_effect(client: "Client", status: Any, path: Path) -> None:
    from heed.ros.control import names

    if str(path) != status.scenario:
        typer.echo(f"Heed is not running this file. To use it, launch with scenario:={path}")
    elif not (reply := client.call(names.RELOAD)).success:
        typer.echo(f"It is written, but not yet in use: {reply.message}", err=True)
        raise typer.Exit(1)

"""Writes what a person has confirmed to be the robot's own body into its profile."""

import math
import os
from pathlib import Path

import numpy as np
import yaml

from heed.curiosity.own_returns import SLACK
from heed.curiosity.portrait import OwnBody
from heed.errors import InputError, Origin
from heed.files.atomic import write_atomically
from heed.files.document import Document
from heed.files.editing import with_entry, with_scalar
from heed.files.outputs import writing
from heed.robot import Robot
from heed.shipped import CONFIG


def radius_with(own: OwnBody, robot: Robot) -> float:
    """Return the radius that holds the parts too. The guard must keep what it cannot see clear."""
    radius = robot.radius
    for sector in own.returns:
        angles = sector.angle + sector.width * np.linspace(-0.5, 0.5)
        out = robot.lidar.from_axis(angles, np.full_like(angles, sector.range - SLACK)).max()
        radius = max(radius, math.ceil(100 * out) / 100)
    return radius


def check_profile(path: Path) -> None:
    """Refuse a file that may not be changed."""
    if path.resolve().is_relative_to(CONFIG) or "/share/heed_ros/" in str(path.resolve()):
        cause = "comes with Heed, so it is not changed. Give --robot FILE, which may be new."
        raise InputError(cause, Origin(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("is read-only", Origin(path))


def write_mask(path: str | Path, own: OwnBody, robot: Robot) -> None:
    """Add to a profile's masks, and keep the rest of its text. A new file describes `robot`."""
    check_profile(path := Path(path))
    with writing(path):
        if path.exists():
            robot, text = Document(path).validate(Robot), path.read_bytes().decode()
        else:
            text = yaml.safe_dump(
                robot.model_dump(mode="json", exclude_defaults=True), sort_keys=False
            )
        if own.returns:
            sectors = [sector.model_dump() for sector in (*robot.lidar.mask, *own.returns)]
            text = with_entry(text, "lidar", "mask", _one_line(sectors))
        if own.pixels:
            if not robot.camera:
                raise InputError("has no camera, so it is another robot's profile", Origin(path))
            text = with_entry(text, "camera", "mask", _one_line(robot.camera.mask + own.pixels))
        if (radius := radius_with(own, robot)) > robot.radius:
            text = with_scalar(text, "radius", f"{radius:g}")
        write_atomically(path, text, durable=True)


def _one_line(value: object) -> str:
    return yaml.safe_dump(value, default_flow_style=True, sort_keys=False, width=math.inf).strip()

"""Finds Gazebo: a conda environment that a variable names."""

import os
import uuid
from pathlib import Path

import pytest

JETTY, HARMONIC = "HEED_GAZEBO", "HEED_GAZEBO_HARMONIC"


def gz(variable, *arguments):
    """Return the command that runs `gz` in an environment, or skip the test."""
    prefix = Path(os.environ.get(variable, "/nonexistent"))
    if not (prefix / "bin" / "gz").exists():
        pytest.skip(f"needs Gazebo: run `make test-gazebo` with micromamba, or set {variable}")
    return [
        "env",
        f"PATH={prefix}/bin:{os.environ['PATH']}",
        f"OGRE2_RESOURCE_PATH={prefix}/lib/OGRE-Next",
        "LD_LIBRARY_PATH=",
        "LP_NUM_THREADS=0",  # for images this small, Mesa's threads cost more than they save
        "gz",
        *map(str, arguments),
    ]


def server(variable, folder):
    return gz(variable, "sim", "-s", "-r", "--headless-rendering", folder / "world.sdf")


def isolate(monkeypatch, folder):
    """Keep Gazebo's traffic on this machine and apart from any other Gazebo's."""
    monkeypatch.setenv("GZ_IP", "127.0.0.1")
    monkeypatch.setenv("GZ_PARTITION", uuid.uuid4().hex)
    monkeypatch.delenv("GZ_RELAY", raising=False)
    monkeypatch.setenv("GZ_HOMEDIR", str(folder))

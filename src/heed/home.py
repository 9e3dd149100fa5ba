"""Where Heed keeps what outlasts a launch."""

import os
from pathlib import Path


def state_folder(namespace: str = "") -> Path:
    """Return the folder of one robot in this ROS domain. It may not exist yet."""
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
    return home / "heed" / f"domain-{os.environ.get('ROS_DOMAIN_ID') or 0}" / namespace.lstrip("/")


def default_weights_path(namespace: str = "") -> Path:
    """Return the file that a launch teaches into, and that `heed weights` reads, unless told."""
    return state_folder(namespace) / "taught.yaml"

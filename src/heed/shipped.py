"""Finds the tasks, robots, maps and scenarios that come with Heed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# An installation holds `config/` inside the package; a checkout, beside `src/`.
CONFIG = _PACKAGE / "config" if (_PACKAGE / "config").is_dir() else _PACKAGE.parents[1] / "config"


def shipped(folder: str) -> dict[str, Path]:
    """Return the YAML files in a folder of `config/`, by their names without the ending."""
    return {path.stem: path for path in sorted((CONFIG / folder).glob("*.yaml"))}

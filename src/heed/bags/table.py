"""Scenes as a table with a row for each cycle: a CSV file, or NumPy arrays by name."""

import csv
import math
import tempfile
from array import array
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heed.files.cells import as_text
from heed.scene import Scene


def arrays(scenes: Iterable[Scene]) -> dict[str, NDArray[Any]]:
    """Return an array of shape (cycles,) for each column. What is missing is NaN, or ""."""
    numbers: dict[str, array[float]] = {}
    texts: dict[str, list[str]] = {}
    count = 0
    for scene in scenes:
        for name, cell in _cells(scene).items():
            if isinstance(cell, str):
                words = texts.setdefault(name, [])
                words.extend([*repeat("", count - len(words)), cell])
            else:
                column = numbers.setdefault(name, array("d"))
                column.extend([*repeat(math.nan, count - len(column)), cell])
        count += 1
    table: dict[str, NDArray[Any]] = {}
    for name, column in numbers.items():
        column.extend(repeat(math.nan, count - len(column)))
        table[name] = np.frombuffer(column, float)
    for name, words in texts.items():
        table[name] = np.array([*words, *repeat("", count - len(words))])
    if count:
        table["takeover"] = table["takeover"].astype(bool)
    return table


def write_csv(path: str | Path, scenes: Iterable[Scene]) -> None:
    """Write the columns of `arrays`, one row at a time. What is missing is left empty.

    The heading is known only at the end, so the rows wait in a nameless file beside `path`.
    """
    columns = {"time": None}
    with tempfile.TemporaryFile("w+", newline="", encoding="utf-8", dir=Path(path).parent) as rows:
        writer = csv.writer(rows)
        for scene in scenes:
            cells = _cells(scene)
            if not cells.keys() <= columns.keys():
                columns |= dict.fromkeys(cells)
            writer.writerow([as_text(cells.get(name, "")) for name in columns])
        rows.seek(0)
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(columns)
            writer.writerows(
                [*row, *repeat("", len(columns) - len(row))] for row in csv.reader(rows)
            )


def _cells(scene: Scene) -> dict[str, float | str]:
    cells: dict[str, float | str] = {"time": scene.time}
    if scene.pose:
        cells |= scene.pose._asdict()
    for kind, velocity in (("command", scene.command), ("recorded", scene.recorded)):
        if velocity:
            cells |= {f"{kind}.{name}": value for name, value in velocity._asdict().items()}
    cells |= {"guard": scene.guard, "takeover": int(scene.takeover)}
    if scene.mood:
        mood = scene.mood._asdict()
        cells |= {"mood": mood.pop("name")} | {f"mood.{name}": part for name, part in mood.items()}
    if record := scene.record:
        for kind, named in (
            ("winner", record.winners),
            ("value", record.values),
            ("activation", record.activations),
            ("signal", record.signals),
        ):
            cells.update((f"{kind}.{name}", cell) for name, cell in named.items())
    return cells

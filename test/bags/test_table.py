import csv
import tracemalloc

import numpy as np
import pytest

from heed.bags.table import arrays, write_csv
from heed.emotion.mood import Mood
from heed.scene import Scene
from scenes import scene

LATE = [Scene(0.0), scene(0.05, signals={"door": -1.5}, takeover=True), scene(0.1, "wait")]


def written(path, scenes):
    write_csv(path, scenes)
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_arrays_are_as_long_as_the_run_whenever_their_column_comes_and_goes():
    table = arrays(iter(LATE))
    assert {column.shape for column in table.values()} == {(3,)}
    np.testing.assert_array_equal(table["signal.door"], [np.nan, -1.5, np.nan])
    assert table["winner.forward"].tolist() == ["", "cruise", "wait"]
    assert table["time"][table["takeover"]].tolist() == [0.05]


def test_the_csv_has_the_columns_of_the_arrays(tmp_path):
    rows = written(tmp_path / "run.csv", iter(LATE))
    assert rows[0].keys() == arrays(LATE).keys()
    assert [row["signal.door"] for row in rows] == ["", "-1.5", ""]
    assert [row["activation.wait"] for row in rows] == ["", "", "1.0"]
    assert [path.name for path in tmp_path.iterdir()] == ["run.csv"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", '\r=1,"\n=2'])
def test_a_spreadsheet_runs_no_name(tmp_path, name):
    (row,) = written(tmp_path / "run.csv", [scene(0.0, name, guard=name, mood=Mood(cause=name))])
    assert row["winner.turn"] == row["guard"] == row["mood.cause"] == f"'{name}"


def test_a_replay_that_fails_leaves_the_old_file(tmp_path):
    def failing():
        yield scene(0.0)
        raise KeyboardInterrupt

    (path := tmp_path / "run.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_csv(path, failing())
    assert path.read_text() == "old"


def test_the_csv_is_streamed(tmp_path):
    def peak(count):
        tracemalloc.start()
        write_csv(tmp_path / "run.csv", (scene(i / 20) for i in range(count)))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(3000) < 1.2 * peak(300)

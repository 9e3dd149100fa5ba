"""The journal needs no ROS, so it is tested outside test/ros."""

import pytest

from heed.jobs import InlineJobs
from heed.pilot import Pilot
from heed.ros.control.journal import Journal
from heed.settings import Settings
from heed.site import Site


@pytest.fixture
def path(tmp_path):
    return tmp_path / "heed" / "tasks.json"


def start(path, run_id="", how="auto", scenario="blank"):
    pilot = Pilot(Site.load(scenario), Settings(), InlineJobs())
    journal = Journal(path, pilot, run_id)
    return pilot.executive, journal, " ".join(journal.restore(how))


@pytest.mark.parametrize(
    ("before", "closed", "after", "how", "paused"),
    [
        ("a", False, "a", "auto", [False]),
        ("a", True, "a", "auto", [False]),
        ("a", False, "b", "auto", []),
        ("", False, "", "auto", [True]),
        ("", True, "", "auto", []),
        ("a", True, "b", "paused", [True]),
        ("a", True, "b", "running", [False]),
        ("a", False, "a", "never", []),
    ],
)
def test_only_a_respawn_moves_unasked(path, before, closed, after, how, paused):
    executive, journal, _ = start(path, before)
    executive.start("explore")
    journal.save(closed=closed)
    executive, _, said = start(path, after, how)
    assert [task.paused for task in executive.tasks] == paused
    assert "explore" in said


def test_a_launch_that_runs_no_task_leaves_the_old_ones_to_be_restored(path):
    executive, journal, _ = start(path, "a")
    executive.start("explore")
    journal.save()
    _, journal, _ = start(path, "b")
    journal.save()
    journal.save(closed=True)
    assert "restored explore, paused" in start(path, "c", "paused")[2]


def test_an_unchanged_state_is_not_written_again(path):
    executive, journal, _ = start(path)
    executive.start("explore")
    journal.save()
    path.unlink()
    executive.step(0.0), executive.step(1.0)
    journal.save()
    path.unlink(missing_ok=True)
    executive.step(2.0)
    journal.save()
    assert not path.exists()


def test_a_task_that_no_longer_exists_is_named(path):
    executive, journal, _ = start(path, scenario="demo")
    executive.start("goto(kitchen)")
    journal.save()
    assert "could not restore goto(kitchen)" in start(path)[2]


@pytest.mark.parametrize("content", [b"", b'{"run_id": "a", "clo', b"\xff\x00", b"[1]"])
def test_a_damaged_file_is_reported_and_kept(path, content):
    path.parent.mkdir()
    path.write_bytes(content)
    executive, journal, said = start(path)
    executive.start("explore")
    journal.save()
    (kept,) = path.parent.glob("*.damaged-*")
    assert kept.read_bytes() == content
    assert str(kept) in said
    assert "restored explore" in start(path)[2]


def test_a_folder_that_cannot_be_written_is_a_fault_and_no_crash(path):
    path.parent.touch()
    _, journal, _ = start(path)
    journal.save()
    assert "cannot save the tasks" in journal.fault


def test_lasting_signals_outlive_a_respawn_and_spoil_no_earlier_tasks(path, write):
    write("tasks.yaml", "signals: {lock: {}, door(name): {}, ping: {timeout: 9}, odd: {}}")
    site = Site.load(write("site.yaml", "schemas: tasks.yaml"))

    def begin(run_id, how="auto"):
        pilot = Pilot(site, Settings(), InlineJobs())
        journal = Journal(path, pilot, run_id)
        journal.restore(how)
        return pilot, journal

    pilot, journal = begin("a")
    pilot.executive.start("explore")
    journal.save()
    pilot, journal = begin("b")
    pilot.step(0.0, None, {"lock": 1, "door(lab)": 2, "ping": 1, "odd": float("inf")})
    journal.save()
    for how in ("auto", "never"):
        signals = begin("b", how)[0].step(0.0, None).signals
        assert [signals[name] for name in ("lock", "door(lab)", "ping")] == [1, 2, 0]
    assert begin("c")[0].step(0.0, None).signals["lock"] == 0
    assert [task.name for task in begin("c", "paused")[0].executive.tasks] == ["explore"]

import os
from dataclasses import replace

import pytest

from classroom import LEFT, RIGHT
from heed import InputError
from heed.executive.weights import ANY, Key, Weights
from heed.teaching.course import Course
from heed.teaching.weights_file import read_weights, write_weights

TASKS = {"left": 2, "right": 1}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "taught.yaml"


@pytest.fixture
def sitting(classroom, path):
    """Go on with the course on disk, which is saved at every change."""

    def sitting():
        course = Course.load(path, missing_ok=True)
        return classroom(TASKS, course, lambda: course.save(path))

    return sitting


def test_a_lesson_goes_on_from_disk_as_it_would_have_in_memory(classroom, sitting):
    whole = classroom(TASKS)
    for joy in (RIGHT, RIGHT, LEFT):
        part = sitting()
        part.now = whole.now
        for room in (whole, part):
            room.correct(joy)
    assert sitting().tutor.weights == whole.tutor.weights != Weights()


def test_one_undo_restores_the_file_exactly_and_deletes_nothing(sitting, path):
    sitting().correct(RIGHT)
    before = path.read_bytes()
    room = sitting()
    for joy in (LEFT, RIGHT, LEFT):
        room.correct(joy)
    course = Course.load(path)
    assert len(course.undo(whole_lesson=True)) == 3
    course.save(path)
    assert path.read_bytes() == before
    assert len(Course.load(path).takeovers) == 1
    assert len(list(path.with_suffix(".lessons").rglob("*.json.gz"))) == 4


@pytest.mark.parametrize("writes", [1, 2, 3])
def test_dying_between_any_two_writes_loses_no_takeover_that_had_ended(
    sitting, monkeypatch, writes
):
    room, fsync, done = sitting(), os.fsync, []

    def dying(descriptor):
        if len(done) == writes:
            raise KeyboardInterrupt
        done.append(fsync(descriptor))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(os, "fsync", dying)
        room.correct(RIGHT)
    assert sitting().run(1) == "right"


def test_weights_with_no_lessons_and_edits_by_hand_outlast_further_teaching(sitting, path):
    gone, edited = Key("removed_task", "parents", ANY), Key("left", "parents", "alive")
    write_weights(path, Weights(3, {gone: 2.5}, {Key("left", "stimuli", "removed_signal"): 9.0}))
    assert sitting().correct(RIGHT) == "right"
    taught = read_weights(path)
    write_weights(path, replace(taught, factors={**taught.factors, edited: 0.01}))
    sitting().correct(RIGHT)
    weights = read_weights(path)
    assert (weights.factors[gone], len(weights.added), weights.number) == (2.5, 1, 5)
    assert weights.factors[edited] < 0.02


def test_a_weights_file_cut_short_anywhere_is_refused_and_never_overwritten(sitting, path):
    room = sitting()
    room.correct(RIGHT)
    whole = path.read_bytes()
    for size in range(len(whole) - 2):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"taught\.yaml"):
            Course.load(path)
    for course in (room.tutor.course, Course()):
        with pytest.raises(InputError, match=r"taught\.yaml"):
            course.save(path)
    assert path.read_bytes() == whole[:size]


@pytest.mark.parametrize("damage", ["cut", "remove"])
def test_a_damaged_lesson_is_refused_by_name(sitting, path, damage):
    room = sitting()
    room.correct(RIGHT)
    room.correct(RIGHT)
    first = path.with_suffix(".lessons") / "00001.json.gz"
    first.write_bytes(first.read_bytes()[:-20]) if damage == "cut" else first.unlink()
    with pytest.raises(InputError, match=r"00001\.json\.gz"):
        Course.load(path)

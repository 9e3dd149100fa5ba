import gzip
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from classroom import LEFT, RIGHT
from heed import InputError
from heed.executive.weights import ANY, Key, Weights
from heed.teaching.course import Course
from heed.teaching.course_files import CourseFiles
from heed.teaching.weights_file import read_weights, write_weights

TASKS = {"left": 2, "right": 1}
VERSION_1 = Path(__file__).parent / "version1" / "taught.yaml"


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


def undo(path):
    course = Course.load(path)
    course.undo(whole_lesson=True)
    course.save(path)


def reset(path):
    CourseFiles(path).reset()


@pytest.mark.parametrize("take_back", [undo, reset])
def test_what_is_taken_back_under_a_teacher_stays_gone_and_the_next_takeover_counts(
    classroom, sitting, path, take_back
):
    room, fresh = sitting(), classroom(TASKS | {"wary": 1})
    room.correct(RIGHT)
    take_back(path)
    room.executive.start("wary")
    room.tutor.keep()
    fresh.now = room.now
    for each in (room, fresh):
        each.run(0.1, teaches=False)
        each.tutor.name_winner("wary")
    (takeover,) = Course.load(path).takeovers
    assert takeover.before == Weights()
    assert read_weights(path) == room.tutor.weights == fresh.tutor.weights


def test_a_takeover_that_is_undone_during_its_fit_does_not_come_back(classroom, path):
    def save():
        course.save(path)
        if course.takeovers:
            undo(path)

    course = Course.load(path, missing_ok=True)
    assert classroom(TASKS, course, save).correct(RIGHT) == "left"
    assert (Course.load(path).takeovers, read_weights(path)) == ([], Weights())


def test_two_teachers_on_one_file_lose_nothing_of_each_other(sitting, path):
    one, other = sitting(), sitting()
    for room in (one, other, one):
        room.correct(RIGHT)
    takeovers = Course.load(path).takeovers
    assert [each.after.number for each in takeovers] == [1, 2, 3]
    assert [each.before for each in takeovers[1:]] == [each.after for each in takeovers[:-1]]


def test_forgetting_does_not_take_another_teachers_takeover_with_it(sitting, path):
    one = sitting()
    one.correct(RIGHT)
    sitting().correct(RIGHT)
    with pytest.raises(InputError, match="nothing was undone"):
        one.tutor.forget()
    assert len(Course.load(path).takeovers) == 2


def test_processes_that_save_at_once_take_turns(path):
    script = f"""
from dataclasses import replace
from heed.teaching.course import Course
taught = Course.load({str(VERSION_1)!r}).takeovers[0]
course = Course.load({str(path)!r}, missing_ok=True)
for _ in range(15):
    course.takeovers.append(replace(taught, frames=tuple(list(taught.frames)), after=None))
    course.save({str(path)!r})
"""
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(Course.load(path).takeovers) == 45


def test_a_lesson_fitted_apart_from_a_file_that_has_changed_is_refused_and_not_lost(
    classroom, sitting, path
):
    sitting().correct(RIGHT)
    course = Course.load(path)
    classroom(TASKS, course).correct(LEFT)
    undo(path)
    with pytest.raises(InputError, match="another name"):
        course.save(path)
    course.save(path.with_name("other.yaml"))
    assert len(Course.load(path.with_name("other.yaml")).takeovers) == 2
    assert read_weights(path) == Weights()


def test_saving_a_fresh_course_over_another_keeps_that_one(path):
    Course.load(VERSION_1).save(path)
    Course(read_weights(path)).save(path)
    assert len(Course.load(path).takeovers) == 3
    Course().save(path)
    assert Course.load(path.with_suffix(".reset-1.yaml")).weights == read_weights(VERSION_1)


def test_undo_keeps_an_edit_by_hand(sitting, path):
    sitting().correct(RIGHT)
    taught, edit = read_weights(path), {Key("wary", "stimuli", "near"): 3.0}
    write_weights(path, replace(taught, factors={**taught.factors, **edit}))
    undo(path)
    assert read_weights(path) == Weights(0, edit)


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_dying_in_an_undo_leaves_the_weights_that_go_with_the_lessons(path, monkeypatch, writes):
    Course.load(VERSION_1).save(path)
    fsync, done = os.fsync, []

    def dying(descriptor):
        if len(done) == writes:
            raise KeyboardInterrupt
        done.append(fsync(descriptor))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(os, "fsync", dying)
        undo(path)
    course = Course.load(path)
    assert course.weights == course.takeovers[-1].after


def test_files_of_version_1_open_whole_for_ever(path):
    """Never write the fixture again: it stands for what users have on their disks."""
    course = Course.load(VERSION_1)
    assert [[round(t.seconds, 1) for t in each] for each in course.lessons] == [[3.6], [2.0, 2.0]]
    assert course.weights == course.takeovers[-1].after == read_weights(VERSION_1)
    course.save(path)

    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], old[key]) for key in old if key != "version")
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    assert holds(*(yaml.safe_load(file.read_text()) for file in (path, VERSION_1)))
    for old in VERSION_1.with_suffix(".lessons").iterdir():
        texts = (
            gzip.decompress(f.read_bytes()) for f in (path.with_suffix(".lessons") / old.name, old)
        )
        assert holds(*(json.loads(text, parse_constant=str) for text in texts))

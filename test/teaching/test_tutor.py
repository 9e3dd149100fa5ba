import numpy as np
import pytest

from classroom import LEFT, RIGHT
from heed import InputError
from heed.executive.weights import Key, Weights
from heed.geometry import Velocity


@pytest.mark.parametrize("written", [1.5, 10])
@pytest.mark.parametrize("watched", [0, 300])
def test_a_clear_correction_changes_the_choice_within_two_seconds(classroom, written, watched):
    room = classroom({"left": written, "right": 1})
    assert room.run(watched + 0.1) == "left"
    assert room.run(2, RIGHT) == "right"
    assert room.run(5) == "right"
    assert room.said == ["learned"]


def test_a_correction_reverses_many_earlier_ones_and_that_outlasts_the_next_lesson(classroom):
    room = classroom({"left": 2, "right": 1})
    for _ in range(5):
        room.correct(RIGHT, 6)
        room.run(30)
    assert room.run(2, LEFT) == "left"
    room.executive.stop()
    room.executive.start("spin(1)", 2)
    room.executive.start("spin(-1)")
    assert room.correct(Velocity(0, -1)) == "spin(-1)"
    room.executive.stop()
    room.executive.start("left", 2)
    room.executive.start("right")
    assert room.run(1) == "left"
    assert not room.tutor.weights.added


def test_a_threshold_is_learned_without_spoiling_what_was_approved(classroom):
    room = classroom({"left": 1.6, "wary": 1})
    room.run(30, near=0.1)
    assert room.correct(RIGHT, near=0.9) == "wary"
    assert room.run(1, near=0.0) == "left"


def test_contenders_for_different_wheels_are_taught_together(classroom):
    room = classroom({"left": 3, "push": 1, "spin(1)": 1.2, "spin(-1)": 1})
    room.correct(Velocity(0.25, -1))
    assert room.decision.winners == {"forward": "push", "turn": "spin(-1)"}


def test_an_action_takes_part_through_its_stand_in(classroom):
    room = classroom({"left": 3, "navigate": 1})
    room.run(2, RIGHT)
    assert (room.decision.winners["turn"], room.decision.requests) == ("navigate", ())
    room.run(0.05)
    assert [request.kind for request in room.decision.requests] == ["action"]


def test_the_right_winner_can_be_named(classroom):
    room = classroom({"left": 5, "charge": 1})
    room.run(10)
    with pytest.raises(InputError, match="Did you mean 'charge'"):
        room.tutor.name_winner("charg")
    room.tutor.name_winner("charge")
    assert room.run(0.1) == "dock"


@pytest.mark.parametrize(
    ("tasks", "joy", "teaches", "said"),
    [
        ({"left": 2, "right": 1}, Velocity(-0.26, 0), True, ["unexplained"]),
        ({"left": 2, "right": 1}, Velocity(np.nan, 0), True, []),
        ({"left": 2, "right": 1}, RIGHT, False, []),
        ({"left": 1}, LEFT, True, ["agreed"]),
        ({"lock": 1, "right": 1}, Velocity(0.2, -1.5), True, ["unexplained"]),
        ({}, LEFT, True, ["unexplained"]),
    ],
)
def test_what_teaches_nothing_changes_nothing(classroom, tasks, joy, teaches, said):
    room = classroom(tasks)
    room.run(5)
    room.run(3, joy, teaches=teaches)
    room.run(1)
    assert (room.tutor.weights, room.said) == (Weights(), said)


def test_a_signal_that_the_corrections_follow_is_added_and_said(classroom):
    room, random = classroom({"left": 1.5, "right": 1}), np.random.default_rng(0)
    for loaded in (0, 1) * 3:
        signals = {"loaded": loaded, "noise": random.random()}
        if room.run(1, **signals) != ("left", "right")[loaded]:
            room.correct((LEFT, RIGHT)[loaded], **signals)
        room.run(10)
    assert list(room.tutor.weights.added) == [Key("right", "stimuli", "loaded")]
    assert room.said.count("added") == 1
    assert [room.run(1, loaded=loaded) for loaded in (0, 1)] == ["left", "right"]


@pytest.mark.parametrize(("signal", "offered"), [("emotion.fear", True), ("mood.valence", False)])
def test_a_signal_that_takeovers_themselves_move_is_not_added(classroom, signal, offered):
    room = classroom({"left": 1.5, "right": 1})
    for high in (0, 1) * 3:
        if room.run(1, **{signal: high}) != ("left", "right")[high]:
            room.correct((LEFT, RIGHT)[high])
        room.run(10)
    assert [key.source for key in room.tutor.weights.added] == [signal] * offered


def test_a_change_of_mind_adds_no_signal_that_happened_to_change_too(classroom):
    room = classroom({"left": 1.5, "right": 1})
    room.run(20, phase=0)
    assert room.correct(RIGHT, phase=1) == "right"
    room.run(20)
    assert room.correct(LEFT, phase=0) == "left"
    assert not room.tutor.weights.added


def test_forget_takes_back_one_takeover_but_not_what_was_kept(classroom):
    room = classroom({"left": 2, "right": 1})
    room.correct(RIGHT)
    room.tutor.keep()
    kept = room.tutor.weights
    room.correct(LEFT)
    for _ in range(2):
        room.tutor.forget()
        assert room.tutor.weights == kept


def test_an_abandoned_takeover_leaves_no_trace(classroom):
    room = classroom({"left": 2, "right": 1})
    assert room.run(3, RIGHT) == "right"
    room.tutor.abandon()
    assert room.run(1) == "left"
    assert room.tutor.course.takeovers == []


def test_a_change_of_mind_sets_aside_nothing_of_an_unrelated_lesson(classroom):
    room = classroom({"left": 1.6, "wary": 1})
    room.correct(RIGHT, near=0.9)
    room.correct(LEFT, 1, near=0.8)
    room.executive.stop()
    room.executive.start("spin(1)", 2)
    room.executive.start("spin(-1)")
    for turn in (-1, -1, 1):
        assert room.correct(Velocity(0, turn), 3) == f"spin({turn})"
    assert set(room.tutor.course.takeovers[-1].outvotes) == {2, 3}

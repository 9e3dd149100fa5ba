import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.checking import check_files
from heed.errors import InputError
from heed.geometry import Velocity
from heed.robot import load_robot
from heed.settings.pad import PadSettings
from heed.shipped import shipped
from heed.teaching.pad import Pad
from heed.teaching.pad_profile import load_pad

ROBOT = load_robot("burger")
STILL, FULL = Velocity(), Velocity(ROBOT.max_forward, 0.0)
MINE = "forward: 1\nturn: 0\nteach: 4\ndrive: 5\nstop: 1\nkeep: 3\nforget: 6\n"


class Hand:
    """Sends a pad's state at 20 Hz, with the triggers of a raw Xbox pad resting at 1."""

    def __init__(self, pad="xbox"):
        self.profile = load_pad(str(pad))
        self.pad, self.now = Pad(self.profile, ROBOT, PadSettings()), 0.0
        self.said = []

    def hold(self, seconds, *keys, forward=0.0, turn=0.0, axes=None, size=11):
        buttons = [0] * size
        for key in keys:
            buttons[self.profile.places[key][1]] = 1
        grips = []
        for _ in range(round(seconds / 0.05)):
            self.now += 0.05
            grips.append(self.pad.step(self.now, axes or [turn, forward, 1, 0, 0, 1], buttons))
        self.said += [grip.complaint for grip in grips if grip.complaint]
        return grips

    def wait(self, seconds):
        self.now += seconds
        return self.pad.watch(self.now)


@pytest.fixture
def hand():
    hand = Hand()
    hand.hold(0.1)
    return hand


def commands(grips):
    return {grip.command for grip in grips}


def test_one_dead_man_teaches_the_other_only_drives_and_letting_go_hands_back_once(hand):
    assert commands(hand.hold(0.5, forward=1)) == {None}
    for keys, teaching in ((["teach"], True), (["drive"], False), (["teach", "drive"], False)):
        grip = hand.hold(0.1, *keys, forward=1)[-1]
        assert (grip.command, grip.teaching) == (FULL, teaching)
    assert hand.hold(0.1, "drive", turn=-1)[-1].command == (0, -ROBOT.max_turn)
    assert [grip.hands_back for grip in hand.hold(0.15)] == [True, False, False]


def test_a_frozen_pad_stops_the_robot_until_the_stick_moves_and_teaches_nothing(hand):
    grips = hand.hold(60, "teach", forward=1)
    assert commands(grips[:199]) == {FULL}
    assert {(grip.command, grip.spoilt, grip.teaching) for grip in grips[201:]} == {
        (STILL, True, False)
    }
    assert len(hand.said) == 1
    assert commands(hand.hold(1, "teach", "keep", forward=1)) == {STILL}
    assert hand.hold(0.05, "teach", forward=0.9)[0].command.forward > 0


def test_a_frozen_pad_that_returns_let_go_hands_nothing_back(hand):
    hand.hold(11, "teach", forward=1)
    assert not any(grip.hands_back for grip in hand.hold(1))


def test_a_pad_that_falls_silent_gives_zero_and_hands_back_only_on_a_press_and_a_release(hand):
    hand.hold(1, "teach", forward=1)
    assert hand.wait(0.3) is None
    lost = hand.wait(0.15)
    assert (lost.command, lost.spoilt, lost.hands_back) == (STILL, True, False)
    assert "fell silent" in lost.complaint
    assert hand.wait(60) is None
    assert not any(grip.hands_back for grip in hand.hold(1))
    hand.hold(0.1, "drive")
    assert hand.hold(0.05)[0].hands_back


def test_gaps_in_a_held_pad_let_no_other_command_through(hand):
    grips = [grip for _ in range(5) for grip in (*hand.hold(0.05, "teach"), hand.wait(1))]
    assert {(grip.command, grip.hands_back) for grip in grips} == {(STILL, False)}


def test_a_pad_that_nobody_holds_may_come_and_go(hand):
    assert hand.wait(5) is None


def test_a_trigger_is_released_both_before_it_is_first_touched_and_after(write):
    hand = Hand(write("mine.yaml", MINE.replace("teach: 4", "teach: {axis: 5}")))
    grips = [hand.hold(0.05, axes=[0, 0, 0, 0, 0, value])[0] for value in (0, 0, -1, 1)]
    assert [grip.teaching for grip in grips] == [False, False, True, False]


@pytest.mark.parametrize("value", [0.14, -0.1, math.nan, math.inf])
def test_a_little_drift_or_nonsense_counts_as_centred(hand, value):
    assert commands(hand.hold(15, "teach", forward=value, turn=value)) == {STILL}
    assert hand.said == []


@pytest.mark.parametrize("rest", [0.3, 1.0], ids=["a drifting stick", "a trigger"])
def test_an_axis_that_rests_off_centre_moves_nothing_and_is_named_once(hand, rest):
    for _ in range(3):
        hand.hold(2, forward=rest)
        grips = hand.hold(12, "teach", forward=rest)
        assert {(grip.command, grip.teaching) for grip in grips} == {(STILL, False)}
    (said,) = hand.said
    assert said.startswith("axis 1 is not centred")


def test_a_new_stage_does_not_take_up_a_pushed_stick():
    assert commands(Hand().hold(1, "teach", forward=1)) == {STILL}


def test_a_pad_with_too_few_axes_moves_nothing_and_names_the_index_once(write):
    hand = Hand(write("mine.yaml", MINE.replace("forward: 1", "forward: 3")))
    assert commands(hand.hold(1, axes=[1, 1], size=0)) == {None}
    (said,) = hand.said
    assert "2 axes and 0 buttons, but 'forward' is axis 3" in said
    grip = hand.hold(0.1, "teach", "stop", axes=[1, 1])[-1]
    assert (grip.command, grip.teaching, grip.stop) == (STILL, False, True)
    assert hand.hold(0.05, axes=[1, 1])[0].hands_back


def test_keep_and_forget_count_once_a_press_and_never_when_stuck_from_the_start():
    hand = Hand()
    grips = [*hand.hold(1, "forget"), *hand.hold(1, "keep"), *hand.hold(1, "forget")]
    assert [grip.order for grip in grips if grip.order] == ["keep", "forget"]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.lists(st.floats(), max_size=3), st.lists(st.integers(0, 1)))))
def test_no_message_moves_the_robot_without_a_dead_man_or_beyond_its_limits(messages):
    pad = Hand().pad
    for i, (axes, buttons) in enumerate(messages):
        forward, turn = pad.step(0.05 * i, axes, buttons).command or STILL
        assert any(buttons[4:6]) or (forward, turn) == STILL
        assert abs(forward) <= ROBOT.max_forward
        assert abs(turn) <= ROBOT.max_turn


@pytest.mark.parametrize("name", shipped("pads"))
def test_a_shipped_profile_is_valid_and_leaves_the_south_button_free(name):
    assert list(check_files([shipped("pads")[name]]).values()) == ["a valid pad profile"]
    for button in {0, 1 if name == "f710_d" else 0}:
        load_pad(name, confirm_button=button)


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ("keep: 4", "mine.yaml:6: button 4 is both 'teach' and 'keep'"),
        ("keep: {axis: 1}", "mine.yaml:6: axis 1 is both 'forward' and 'keep'"),
        ("keep: 0", "mine.yaml:6: button 0 confirms a pick"),
        ("keep: -1", "mine.yaml:6: keep.button"),
        ("kep: 3", "Did you mean 'keep'"),
    ],
)
def test_a_bad_profile_is_refused_with_its_line(write, change, refusal):
    with pytest.raises(InputError, match=refusal):
        load_pad(str(write("mine.yaml", MINE.replace("keep: 3", change))), confirm_button=0)

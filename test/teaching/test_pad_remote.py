import math

import pytest

from heed.geometry import Velocity
from heed.settings.pad import PadSettings
from heed.teaching.pad import STILL, Grip
from heed.teaching.pad_remote import FROZEN, Hands

AHEAD, LEFT = Velocity(0.2, 0.0), Velocity(0.0, 1.0)


@pytest.fixture
def hands():
    hands = Hands(PadSettings())
    assert hands.console(0.0, "ann", "teach", AHEAD) == Grip(AHEAD, teaching=True)
    return hands


def halts(grip):
    return (grip.command, grip.spoilt, grip.hands_back) == (STILL, True, False)


def test_only_letting_go_hands_the_wheels_back(hands):
    assert hands.console(0.1, "bob", "let_go", STILL) is None
    assert hands.console(0.1, "ann", "let_go", STILL) == Grip(hands_back=True)


def test_a_silent_console_stops_the_robot_in_time_and_hands_nothing_back(hands):
    assert hands.watch(0.2) is None
    assert halts(hands.watch(0.25))
    assert hands.watch(0.3) is hands.console(0.3, "ann", "let_go", STILL) is None


def test_an_idle_pad_does_not_end_a_consoles_takeover_but_its_stop_does(hands):
    assert hands.pad(0.05, Grip()) is None
    grip = hands.pad(0.1, Grip(stop=True))
    assert halts(grip)
    assert grip.stop


def test_the_pad_takes_the_wheels_and_the_console_must_let_go_before_it_drives_again(hands):
    assert halts(hands.pad(0.05, Grip(LEFT)))
    assert hands.pad(0.1, Grip(LEFT)) == Grip(LEFT)
    assert hands.console(0.1, "bob", "drive", AHEAD) is None
    assert hands.pad(0.15, Grip(hands_back=True)).hands_back
    assert hands.console(0.2, "ann", "teach", AHEAD) is None
    assert hands.console(0.25, "ann", "let_go", STILL) is None
    assert hands.console(0.3, "ann", "drive", AHEAD) == Grip(AHEAD)


def test_a_second_console_does_not_inherit_the_wheels(hands):
    assert hands.console(0.05, "bob", "drive", LEFT) is None
    assert halts(hands.console(0.1, "ann", "lost", STILL))
    assert hands.console(0.15, "bob", "drive", LEFT) is None


def test_a_held_key_outlasts_a_frozen_pad_but_not_for_ever(hands):
    assert hands.console(2 * PadSettings().frozen, "ann", "teach", AHEAD).command == AHEAD
    grip = hands.console(FROZEN, "ann", "teach", AHEAD)
    assert halts(grip)
    assert "have not changed" in grip.complaint


def test_a_command_that_is_no_number_stops_the_robot(hands):
    assert halts(hands.console(0.05, "ann", "drive", Velocity(math.nan, 0.0)))

from hypothesis import given
from hypothesis import strategies as st

from heed.emotion.joy import Joy
from heed.emotion.situation import Doings, Situation

NODE = "goto(hall)"


def live(joy, remaining=None, signals=None, winner=NODE):
    left = {} if remaining is None else {NODE: remaining}
    doings = Doings(signals or {}, {"forward": winner} if winner else {}, {}, left, False)
    return joy.step(Situation(0.0, 0.2, None, doings))


def trip(joy, until=0.8):
    """Work from 10 s left down to `until`, end, and rest. Return what is felt at the end."""
    for fifth in range(50, round(5 * until), -1):
        live(joy, fifth / 5)
    felt = live(joy, winner=None)
    for _ in range(100):
        live(joy, winner=None)
    return felt


def test_joy_habituates_when_the_same_success_repeats():
    joy = Joy()
    felt = [trip(joy)[0] for _ in range(15)]
    strengths = [each.strength for each in felt]
    assert felt[0].cause == "goto(hall) is done"
    assert strengths == sorted(strengths, reverse=True)
    assert strengths[0] > 0.9
    assert strengths[-1] < 0.1


def test_breaking_off_distresses_only_a_robot_that_expected_to_finish():
    novice, veteran = Joy(), Joy()
    for _ in range(15):
        trip(veteran)
    distress = trip(veteran, until=4)[1]
    assert distress.strength > 0.5
    assert distress.cause == "goto(hall) was broken off"
    assert trip(novice, until=4)[1].strength == 0


def test_a_winner_that_waits_on_purpose_has_not_finished():
    joy = Joy()
    live(joy, 2.0)
    assert all(live(joy)[0].strength == 0 for _ in range(20))
    assert live(joy, winner=None)[0].strength > 0.9


def test_a_growing_need_distresses_and_its_relief_gladdens():
    joy = Joy()
    lacking, met = ({"need.basic": x, "need.energy": x, "need.link": 0.0} for x in (1.0, 0.0))
    live(joy, signals=met, winner=None)
    distress = [live(joy, signals=lacking, winner=None) for _ in range(100)][6][1]
    relief = [live(joy, signals=met, winner=None) for _ in range(7)][-1][0]
    assert (distress.cause, relief.cause) == ("need.energy has grown", "need.energy has eased")
    assert min(distress.strength, relief.strength) > 0.15


@given(st.lists(st.tuples(st.none() | st.floats(0, 1e4), st.sampled_from([NODE, "other", None]))))
def test_joy_and_distress_are_bounded_and_never_felt_together(course):
    joy = Joy()
    for remaining, winner in course:
        weaker, stronger = sorted(each.strength for each in live(joy, remaining, winner=winner))
        assert 0 == weaker <= stronger <= 1

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.executive.effects import Outcome
from heed.executive.record import Record, rerun
from heed.executive.syntax import parse_condition
from heed.executive.terms import Call, Comparison
from heed.executive.weights import Key, Weights
from heed.messages.decisions import decision_message, read_record
from heed.messages.keyframes import PERIOD, Keyframes, read_blueprint
from heed.messages.types import STORED, serialise, typestore
from jostle import jostled

PAIR = """
signals: {push: {}}
schemas:
  left: {behaviour: leaves.Propose, claims: [forward]}
  right: {behaviour: leaves.Propose, claims: [forward], stimuli: {push: 1}}
  dock: {action: {name: dock, type: pkg/action/Dock}, claims: [forward]}
"""


def sent(message):
    return typestore().deserialize_cdr(serialise(message), message.__msgtype__)


@pytest.mark.parametrize("seed", range(3))
def test_every_decision_is_reproduced_from_its_messages(tmp_path, seed):
    keyframes, last, seen = Keyframes(STORED), None, set()
    for decision in jostled(tmp_path, random.Random(seed), 500):
        if keyframe := keyframes.due(decision):
            blueprint = read_blueprint(sent(keyframe))
        record = read_record(sent(decision_message(STORED, decision, keyframes.id)), blueprint)
        last = rerun(replace(record, winners={}, activations=None), after=last)
        assert last.winners == decision.winners
        assert dict(last.activations) == dict(decision.activations)
        assert record.edges == decision.edges
        grounds = record.grounds
        seen |= {"withheld"} if grounds.withheld else set()
        seen |= {"persistent"} if last.margin > grounds.margin else set()
        seen |= {"added"} if any(f.written is None for f in last.compiled.mesh.feeds) else set()
    assert seen == {"withheld", "persistent", "added"}


def test_a_claim_that_waits_for_a_cancel_is_withheld_again(rig):
    robot = rig(PAIR)
    robot.start("dock")
    (request,) = robot.step().requests
    robot.start("left", 5)
    assert rerun(Record.of(robot.step())).winners == {}
    confirmed = robot.step(outcomes=[Outcome(request.id, False)])
    assert rerun(Record.of(confirmed)).winners == {"forward": "left"}


def test_with_other_weights_the_margin_favours_the_reruns_own_holder(rig):
    robot = rig(PAIR)
    robot.start("left", 2)
    robot.start("right")
    first, second = (Record.of(robot.step({"push": push})) for push in (0.5, 0.01))
    taught = Weights(1, {Key("right", "parents", "alive"): 1.9})
    before = rerun(first, taught)
    assert (first.winners, before.winners) == ({"forward": "left"}, {"forward": "right"})
    assert rerun(second, taught, after=before).winners == {"forward": "right"}
    assert rerun(second, taught).winners == {"forward": "left"}
    restarted = replace(second, cycle=1)
    assert rerun(restarted, taught, after=before).winners == {"forward": "left"}


def test_other_factors_are_tried_without_compiling_and_leave_the_first_rerun_alone(rig):
    robot = rig(PAIR)
    robot.start("left", 2)
    robot.start("right")
    record = Record.of(robot.step({"push": 0.5}))
    first = rerun(record)
    factors = {Key("right", "parents", "alive"): 1.9, Key("right", "stimuli", "push"): 3}
    tried = rerun(record, Weights(1, factors), after=first)
    assert tried.compiled.contest is first.compiled.contest
    assert dict(tried.activations) == dict(rerun(record, Weights(1, factors)).activations)
    assert dict(rerun(record, after=first).activations) == dict(record.activations)
    assert tried.winners != first.winners


def test_an_added_signal_that_was_not_recorded_is_reported(rig):
    robot = rig(PAIR)
    robot.start("left")
    result = rerun(Record.of(robot.step()), Weights(1, {}, {Key("left", "stimuli", "rain"): 2}))
    assert (result.unheard, result.activations["left"]) == ({"rain"}, 1)


def test_a_keyframe_is_due_on_a_change_now_and_then_and_after_a_rewind(rig):
    executive, keyframes = rig(PAIR).executive, Keyframes(STORED, after=10)

    def due(now):
        message = keyframes.due(executive.step(now))
        return message and message.id

    task = executive.start("left")
    assert [due(100), due(101), due(100 + PERIOD), due(3), due(4)] == [11, None, 11, 11, None]
    executive.reweight(task, 2)
    assert due(4) == 12
    executive.weights = Weights(1)
    assert due(4) == 13


@settings(derandomize=True, max_examples=60)
@given(st.floats(allow_nan=False) | st.just(math.inf))
def test_a_conditions_text_keeps_its_numbers_to_the_last_bit(number):
    condition = Comparison(Call("range"), "<=", number)
    assert parse_condition(str(condition)) == condition

import json
import random
from dataclasses import replace

import pytest
import yaml

from heed import Executive
from heed.executive.record import Record, rerun
from heed.executive.weights import Key, Weights
from heed.explanation import explain
from heed.explanation.case import Case
from heed.teaching.weights_file import WeightsFile
from jostle import jostled

TASKS = """
signals: {near: {}, open: {}, home: {}}
schemas:
  drive(to): {behaviour: heed.behaviours.wait.Wait, claims: [forward, turn]}
  look: {behaviour: heed.behaviours.wait.Wait, claims: [turn]}
  halt: {behaviour: heed.behaviours.wait.Wait, claims: [forward, turn], priority: 1}
  avoid: {behaviour: heed.behaviours.wait.Wait, claims: [forward, turn], stimuli: {near: 2}}
  dock: {action: {name: dock, type: pkg/action/Dock}, claims: [forward, turn]}
  park: {behaviour: heed.behaviours.wait.Wait, claims: [forward], goal: home}
  enter: {steps: [{task: drive(in), when: open and near < 0.25}, park]}
  round: {sequence: [drive(a), {task: drive(b)}]}
  walk: {steps: [drive(on), {task: avoid, weight: 0.5}]}
"""


@pytest.fixture
def executive(write):
    return Executive.load(write("tasks.yaml", TASKS))


def asked(executive, node=None, **signals):
    return explain(Record.of(executive.step(0.0, signals)), node)


@pytest.mark.parametrize(
    ("tasks", "node", "cause", "words"),
    [
        ({"walk": 1}, "avod", "absent", "Did you mean 'avoid'?"),
        ({"walk": 1}, "drive(off)", "absent", "no running task asked for it"),
        ({"enter": 1}, "drive(in)", "condition", "false: open = 0, near = 0"),
        ({"round": 1}, "drive( b )", "turn", "but that of drive(a)"),
        ({"walk": 9, "halt": 1}, "walk", "priority", "priority 0, below the 1 of halt"),
        ({"walk": 1}, "avoid", "outbid", "lost to drive(on) by 0.5"),
        ({"drive(a)": 1, "drive(b)": 1}, "drive(b)", "tie", "written first"),
        ({"drive(a)": 1, "look": 2}, "drive", "claim", "for turn it lost to look by 1"),
    ],
)
def test_it_says_why_a_node_did_not_win(executive, tasks, node, cause, words):
    for task, weight in tasks.items():
        executive.start(task, weight)
    reason = asked(executive, node).fate.reasons[0]
    assert reason.cause == cause
    assert words in reason.text


def test_it_tells_done_paused_the_margin_and_a_pending_cancel(executive):
    executive.start("enter")
    assert asked(executive, "park", home=1).fate.reasons[0].signals == {"home": 1}
    executive.pause("enter")
    assert [r.cause for r in asked(executive, "drive(in)").fate.reasons] == ["parent", "paused"]
    executive.start("dock")
    asked(executive)
    executive.start("drive(a)", 1.05)
    explanation = asked(executive)
    assert "had to pass 1.1: the holder's margin of 10 %" in explanation.fate.reasons[0].text
    assert explanation.lines()[0].endswith("of drive(a), by the holder's margin.")
    executive.reweight("drive(a)", 2)
    assert asked(executive, "drive(a)").fate.reasons[0].cause == "cancel"


def test_what_it_says_to_type_flips_the_real_executive(executive):
    executive.start("drive(a)", 2)
    executive.start('drive("big room")')
    asked(executive)
    flip = asked(executive).fate.by_weight
    assert flip.key.node in flip.how
    assert flip.how.startswith(f"heed reweight {flip.to:g} '")
    assert max(flip.to / flip.was, flip.was / flip.to) == pytest.approx(2.2, rel=0.01)
    executive.reweight(flip.key.node, flip.to)
    assert executive.step(0.0).winners["turn"] == 'drive("big room")'


def test_the_entry_that_it_gives_for_a_weights_file_flips_the_real_executive(executive):
    executive.start("walk")
    asked(executive)
    fate = asked(executive, "avoid", near=0.1).fate
    assert (fate.by_signal.signal, fate.by_signal.to) == ("near", pytest.approx(0.3, abs=0.002))
    entry = yaml.safe_load(fate.by_weight.how)
    executive.weights = WeightsFile.model_validate({"version": 1, "number": 1, **entry}).weights
    assert executive.step(0.0).winners["turn"] == "avoid"


def test_a_false_condition_is_flipped_by_its_signal(executive):
    executive.start("enter")
    asked(executive)
    fate = asked(executive, "drive(in)").fate
    assert (fate.by_weight, fate.by_signal) == (None, None), "the holder, park, would keep forward"
    executive.weights = Weights(1, {Key("drive(in)", "parents", "enter"): 2})
    flip = asked(executive, "drive(in)").fate.by_signal
    assert (flip.signal, flip.was, flip.to) == ("open", 0, 1)


def test_other_weights_and_the_last_word_are_pointed_out(executive):
    executive.start("walk")
    record = Record.of(executive.step(0.0))
    taught = Weights(1, {Key("avoid", "parents", "walk"): 4})
    text = "\n".join(explain(record, weights=taught, guard="obstacle", takeover=True).lines())
    assert "A person had the wheels" in text
    assert "last word on the wheels: obstacle" in text
    assert "in which drive(on) had forward" in text
    assert "from walk 1 x weight 0.5 x taught 4" in text


@pytest.mark.parametrize("seed", range(3))
def test_accounts_add_up_losers_have_reasons_and_flips_flip(tmp_path, seed):
    rng, flipped = random.Random(seed), 0
    for decision in list(jostled(tmp_path, rng, 240))[::6]:
        record = Record.of(decision)
        if not (names := [part.name for part in record.outline.parts[1:]]):
            continue
        explanation = explain(record, rng.choice(names))
        fate = explanation.fate
        json.dumps(explanation.to_json(), allow_nan=False)
        assert {r: s.node for s in explanation.standings for r in s.resources} == decision.winners
        assert fate.won != bool(fate.reasons)
        for account in [*fate.chain, *(a for s in explanation.standings for a in s.chain)]:
            less = sum(s.amount for s in account.shares if s.key.kind == "inhibitors")
            more = sum(s.amount for s in account.shares) - less
            assert more / (1 + less) == pytest.approx(decision.activations[account.node])
        for flip in filter(None, (fate.by_weight, fate.by_signal)):
            case = Case(rerun(flip.applied(record)))
            assert case.wins(case.mesh.index[fate.node]) != fate.won
            flipped += 1
        if flip := fate.by_weight:
            short = flip.was * (flip.to / flip.was) ** 0.5
            case = Case(rerun(replace(flip, to=short).applied(record)))
            barely = abs(short / flip.to - 1) < 0.011
            assert barely or case.wins(case.mesh.index[fate.node]) == fate.won
    assert flipped > 10

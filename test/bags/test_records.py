import json
import random

import pytest
from typer.testing import CliRunner

from heed import Executive
from heed.bags.inquiry import Inquiry
from heed.bags.reading.bag import Bag
from heed.bags.reading.topics import find
from heed.bags.recording.writer import Recording
from heed.bags.records import Records
from heed.cli.main import app
from heed.errors import InputError
from heed.executive.record import rerun
from heed.messages.decisions import decision_message
from heed.messages.keyframes import Keyframes
from heed.messages.types import STORED, serialise
from jostle import jostled

CYCLE = 0.05


def published(decisions, after=0, start=0.0):
    """Yield the time, topic and message of all that an executive sends."""
    keyframes = Keyframes(STORED, after)
    for i, decision in enumerate(decisions):
        if keyframe := keyframes.due(decision):
            yield start + i * CYCLE, "keyframe", keyframe
        yield start + i * CYCLE, "decision", decision_message(STORED, decision, keyframes.id)


def recorded(path, rows):
    with Recording(path) as recording:
        for time, topic, message in sorted(rows, key=lambda row: row[0]):
            data = serialise(message)
            recording.write(f"/heed/{topic}", message.__msgtype__, round(time * 1e9), data)
    return path


def replayed(path):
    with Bag(path) as bag:
        topics = find(bag)
        records = Records(bag, topics)
        taken = map(records.take, bag.read([topics.heed("keyframe"), topics.heed("decision")]))
        return records, [rerun(record).agrees for record in taken if record]


@pytest.fixture
def steady(write):
    """Twelve seconds in which one keyframe stays true."""
    tasks = """
    signals: {near: {}}
    schemas:
      go(to): {behaviour: heed.behaviours.wait.Wait, claims: [forward]}
      avoid: {behaviour: heed.behaviours.wait.Wait, claims: [forward], stimuli: {near: 2}}
    """
    executive = Executive.load(write("tasks.yaml", tasks))
    executive.start('go("[bold]hall")', 2)
    executive.start("avoid")
    return list(published(executive.step(i * CYCLE, {"near": i / 240}) for i in range(240)))


def test_keyframes_that_come_after_their_decisions_are_found(tmp_path):
    rows = published(jostled(tmp_path, random.Random(5), 120))
    late = [(time + 0.12 * (topic == "keyframe"), topic, m) for time, topic, m in rows]
    assert replayed(recorded(tmp_path / "bag", late))[1] == [True] * 120


def test_a_recording_may_begin_late_and_lose_messages(tmp_path, steady):
    del steady[100:103], steady[:20]
    records, agreed = replayed(recorded(tmp_path / "bag", steady))
    decisions = sum(topic == "decision" for _, topic, _ in steady)
    assert agreed == [True] * decisions
    assert (records.dropped, records.unexplained) == (240 - 19 - decisions, 0)


def test_a_restart_is_no_gap(tmp_path, steady):
    again = published(jostled(tmp_path, random.Random(6), 40), after=1000, start=20.0)
    records, agreed = replayed(recorded(tmp_path / "bag", [*steady, *again]))
    assert (agreed, records.dropped) == ([True] * 280, 0)


def test_decisions_with_no_keyframe_are_counted_and_not_explained(tmp_path, steady):
    bag = recorded(tmp_path / "bag", [row for row in steady if row[1] == "decision"])
    records, agreed = replayed(bag)
    assert (agreed, records.unexplained) == ([], 240)
    assert "lacks its keyframe" in str(explain(bag, "--at", "3").exception)


def test_a_damaged_keyframe_is_refused(tmp_path, steady):
    steady[0][2].edges[0].source = "nobody"
    with pytest.raises(InputError, match="keyframe 1 is damaged"):
        replayed(recorded(tmp_path / "bag", steady))


@pytest.mark.parametrize("field", ["gates", "incumbents"])
def test_a_garbled_decision_is_refused(tmp_path, steady, field):
    rows = list(steady)
    for _, topic, message in rows:
        if topic == "decision":
            setattr(message.grounds, field, getattr(message.grounds, field) + 99)
    with pytest.raises(InputError, match="does not fit its keyframe"):
        Inquiry(recorded(tmp_path / "bag", rows)).answers(1.0)


def test_the_record_at_a_time_is_the_one_in_force(tmp_path, steady):
    assert Inquiry(recorded(tmp_path / "bag", steady)).answers(7.52)[""].explanation.cycle == 151


def explain(*arguments):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)])


def test_explain_tells_of_the_winner_the_guard_and_other_weights(tmp_path, steady, write):
    guard = (2.0, "guard_state", STORED.GuardState(reason="obstacle", overridden=True))
    bag = recorded(tmp_path / "bag", [*steady, guard])
    text = explain(bag, "--at", 2.4).stdout
    assert 'go("[bold]hall") won forward with activation 2, 0.6 ahead of avoid.' in text
    assert "A person had the wheels" in text
    assert "on the wheels: obstacle" in text
    assert "guard" not in explain(bag, "--at", 4).stdout
    taught = "{version: 1, number: 1, factors: {avoid: {stimuli: {near: 9}}}}"
    answer = json.loads(
        explain(bag, "--at", 4, "--weights", write("w.yaml", taught), "--json").stdout
    )
    assert (answer["mode"], answer["winners"]) == ("exact", {"forward": "avoid"})
    assert answer["recorded"] == {"forward": 'go("[bold]hall")'}


@pytest.mark.parametrize("seconds", ["-1", "13", "nan"])
def test_explain_refuses_a_time_outside_the_bag(tmp_path, steady, seconds):
    error = explain(recorded(tmp_path / "bag", steady), "--at", seconds).exception
    assert "runs from 0 to 11.95 s" in str(error)


def test_explain_says_when_it_is_a_shadow(tmp_path):
    odometry = STORED.Odometry()
    odometry.pose.pose.orientation.w = 1.0
    with Recording(tmp_path / "bag") as recording:
        for i in range(40):
            recording.write("/odom", odometry.__msgtype__, i * 50_000_000, serialise(odometry))
    text = explain(tmp_path / "bag", "--at", 1, "--task", "wait").stdout
    assert "This is a shadow" in text
    assert "wait won forward and turn" in text

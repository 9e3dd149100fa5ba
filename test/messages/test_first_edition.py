"""What was stored with the definitions in first_edition/, which are the released ones."""

from dataclasses import fields

import pytest

from bagged import write_bag
from floors import frames, simulate, two_rooms
from heed import Replay
from heed.bags.inquiry import Inquiry
from heed.bags.reading.bag import Bag
from heed.messages.decisions import read_record
from heed.messages.first_edition import DECISION, KEYFRAME
from heed.messages.keyframes import read_blueprint
from heed.messages.types import typestore
from heed.ros.teaching.notes import Cycle, Note, read_note
from heed.teaching.moments import Moment
from released import as_released, released_store

SINCE = ("/heed/about", "/heed/lesson", "/heed/mood", "/heed/standpoint", "/heed/feared")


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drive")
    with simulate(folder, two_rooms(), [1.0, 1.5], [2.0, 1.5]) as sim:
        sim.record(folder / "bag")
        frames(sim, until=2)
    return folder / "bag"


def test_a_released_launchs_bag_gives_its_figures_and_a_shadow(drive, tmp_path):
    with Bag(drive) as bag:
        read = bag.read(topic for topic in bag.topics if topic.name not in SINCE)
        messages = [(each.topic, each.time, as_released(each)) for each in read]
    old = write_bag(tmp_path / "old", messages, store=released_store())

    then, now = Replay(old).summary, Replay(drive).summary
    assert (then.mode, then.scans, then.distance) == ("shadow", now.scans, now.distance)
    assert any("An earlier Heed" in warning for warning in then.warnings)
    scenes = list(Replay(old, scenario=drive.with_name("site.yaml")))
    assert scenes[-1].record.winners["forward"] == "drive(there)"
    assert Inquiry(old).answers(1.0)[""].shadow


@pytest.mark.parametrize("released", [True, False])
def test_a_pending_note_of_either_version_gives_the_same_moments(drive, tmp_path, released):
    def moment(decision, keyframe):
        decode = typestore().deserialize_cdr
        record = read_record(decode(decision, DECISION), read_blueprint(decode(keyframe, KEYFRAME)))
        return [getattr(Moment.of(record), field.name) for field in fields(Moment)]

    with Bag(drive) as bag:
        pairs = [
            (each, bag.last_before("/heed/keyframe", each.time))
            for each in bag.read(["/heed/decision"])
        ]
        note = Note(tmp_path / "taught.yaml")
        for pair in pairs:
            stored = (as_released(each)[1] if released else each.data for each in pair)
            note.add(Cycle(*stored, None, True))
        note.end("keep")
    cycles, order = read_note(note.path)
    assert (len(cycles), order) == (len(pairs), "keep")
    for cycle, (decision, keyframe) in zip(cycles, pairs, strict=True):
        assert repr(moment(*cycle[:2])) == repr(moment(decision.data, keyframe.data))

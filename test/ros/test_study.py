from importlib.util import find_spec
from pathlib import Path

import pytest

from heed.bags.reading.bag import Bag
from heed.geometry import Velocity
from heed.robot import load_robot
from heed.ros.teaching.notes import Cycle, Note, pending
from heed.ros.teaching.study import Study
from heed.settings.teaching import TeachingSettings
from heed.teaching.course import Course
from released import as_released

LESSON = Path(__file__).parents[1] / "bags" / "lesson_v1"


@pytest.mark.skipif(not find_spec("torch"), reason="needs `make teach`")
def test_a_takeover_that_the_last_release_left_pending_teaches_the_same(tmp_path):
    taught = []
    for name, stored in (("then", lambda it: as_released(it)[1]), ("now", lambda it: it.data)):
        path = tmp_path / f"{name}.yaml"
        note = Note(path)
        with Bag(LESSON) as bag:
            for message in bag.read(["/heed/lesson"]):
                if (cue := message.decode()).kind != "steer":
                    break
                pair = (
                    bag.last_before(f"/heed/{n}", message.time) for n in ("decision", "keyframe")
                )
                note.add(Cycle(*map(stored, pair), Velocity(cue.forward, cue.turn), True))
        note.end("release")
        report = Study(path, load_robot("waffle_pi"), TeachingSettings()).attend([])
        assert (report.fault, pending(path), len(Course.load(path).takeovers)) == ("", [], 1)
        taught.append((report.weights.factors, report.weights.added))
    assert taught[0] == taught[1] != ({}, {})

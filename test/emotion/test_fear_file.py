import subprocess
import sys
from pathlib import Path

import pytest

from floors import floor, two_rooms
from heed import Simulation
from heed.emotion.fear_file import read_fears, write_fears
from heed.emotion.fear_memory import MOST_PLACES, FearedPlace
from heed.errors import InputError
from heed.shipped import shipped

VERSION_1 = Path(__file__).parent / "version1" / "fears.yaml"
FEARS = (FearedPlace(1.5, -2.0, 0.75, "a door: [ajar]\nand #2 'schön'"),)


def test_a_file_of_version_1_opens_on_its_map():
    fear = Simulation.load("demo", fears=VERSION_1).agent.emotion.fear
    assert fear.places().tolist() == [[5.26, 3.93, 0.8], [6.43, 3.67, 0.424]]
    assert fear.learned[1].cause == "bumped into something"


@pytest.mark.parametrize("fears", [(), FEARS, FEARS * MOST_PLACES], ids=len)
def test_what_is_written_is_read_back(tmp_path, fears):
    write_fears(tmp_path / "fears.yaml", fears, two_rooms())
    assert read_fears(tmp_path / "fears.yaml", two_rooms()) == fears


def test_the_fears_of_another_map_of_the_same_size_are_refused(tmp_path):
    write_fears(tmp_path / "fears.yaml", FEARS, two_rooms())
    with pytest.raises(InputError, match=r"fears.yaml:3: .*another map"):
        read_fears(tmp_path / "fears.yaml", floor(6, 3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "'version' is missing"),
        ("version: 2", "should be 1"),
        ("version: 1\nplaces: [{at: [1, 2], strength: 3}]", ":2: places.0..strength"),
        ("version: 1\nplaces: [{at: [1, 2], strenght: 1}]", "Did you mean 'strength'"),
        (f"version: 1\nplaces: [{'{at: [1, 2]},' * (MOST_PLACES + 1)}]", "at most 1000"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused_with_the_cause(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_fears(write("fears.yaml", text))


def test_the_command_starts_a_file_goes_on_with_it_and_overwrites_no_other(write, tmp_path):
    text = f"map: {shipped('maps')['flat']}\nstart: [1, 1]\ntasks: [say(hello)]"
    site, file = write("site.yaml", text), tmp_path / "fears.yaml"

    def sim(fears):
        command = [Path(sys.executable).with_name("heed"), "sim", site, "--fears", fears]
        return subprocess.run(command, capture_output=True, check=False).returncode

    assert (sim(file), read_fears(file)) == (0, ())
    file.write_text(file.read_text() + "  - {at: [5, 4]}\n")
    assert (sim(file), read_fears(file)[0][:3]) == (0, (5, 4, 1))
    assert (sim(site), site.read_text()) == (2, text)

import numpy as np
import pytest

from floors import floor, simulate, two_rooms
from heed.errors import InputError
from heed.messages.about import About, about_message, read_about
from heed.messages.types import STORED, serialise, typestore
from heed.settings import Settings
from heed.shipped import shipped
from heed.site import Site


def sent(about):
    data = serialise(about_message(STORED, about))
    return typestore().deserialize_cdr(data, "heed_ros/msg/About")


@pytest.fixture
def demo():
    return About.of(Site.load("demo"), Settings())


def test_a_site_is_rebuilt_where_its_files_are_not(tmp_path, write):
    tasks = write("mine.yaml", "schemas: {trödeln: {sequence: [goto(there)]}}")
    mask = floor(6, 3, [(1, 1, 2, 2)], [(4, 1, 5, 2)], rim=False)
    site = simulate(tmp_path, two_rooms(), [1, 1], [2, 2], keepout=mask, schemas="mine.yaml").site
    settings = Settings().changed({"guard.margin": 0.07})
    message, text = sent(About.of(site, settings, 7)), tasks.read_text()
    for file in tmp_path.iterdir():
        file.unlink()

    about = read_about(message)
    again = about.site(tmp_path)
    assert (about.seed, about.settings, again.robot) == (7, settings, site.robot)
    assert again.scenario == site.scenario
    assert [path.read_text() for path in again.schemas] == [text]
    for old, new in ((site.map, again.map), (site.keepout, again.keepout)):
        assert np.array_equal([old.free, old.occupied], [new.free, new.occupied])
        assert (old.resolution, old.origin) == (new.resolution, new.origin)


def test_the_folders_of_the_machine_are_not_told(demo):
    assert sent(demo).names == ["demo.yaml"]


@pytest.mark.parametrize("robot", shipped("robots"))
def test_every_profile_is_read_back(robot):
    site = Site.load("demo", robot=robot)
    about = read_about(sent(About.of(site, Settings())))
    assert (about.robot, about.seed) == (site.robot, None)


def test_a_name_that_fills_a_file_system_s_limit_is_cut_to_fit(demo, tmp_path):
    message = sent(demo)
    message.names[0] = f"{'n' * 250}.yaml"
    assert read_about(message).site(tmp_path).document.path.name.endswith("nnn.yaml")


def test_a_bag_writes_no_file_outside_the_folder_that_it_is_given(demo, tmp_path):
    message = sent(demo)
    message.names[0] = "../outside.yaml"
    (inner := tmp_path / "inner").mkdir()
    assert read_about(message).site(inner).document.path.parent == inner


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [("format", 99, "Upgrade Heed"), ("texts", [], "damaged"), ("robot", "{}", "is missing")],
)
def test_what_is_newer_or_damaged_is_refused(demo, field, value, cause):
    message = sent(demo)
    setattr(message, field, value)
    with pytest.raises(InputError, match=cause):
        read_about(message)

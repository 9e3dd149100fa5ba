import subprocess
import sys

import pytest

from heed.cli.mark import write_entry
from heed.errors import InputError

WITHOUT_ROS = "import sys; sys.modules['rclpy'] = None; from heed.cli.main import main; main()"


@pytest.mark.parametrize("words", [["run", "wait"], ["estop"], ["mark", "place", "here"]])
def test_without_ros_a_command_says_what_to_source(words):
    ran = subprocess.run(
        [sys.executable, "-c", WITHOUT_ROS, *words], capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "source .ros/setup.bash" in ran.stderr


def test_marking_writes_through_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "lab.yaml", tmp_path / "link.yaml"
    real.write_text("# My lab\n")
    real.chmod(0o640)
    link.symlink_to(real)
    write_entry(link, "places", "door", "[1, 2]")
    assert real.read_text() == "# My lab\nplaces:\n  door: [1, 2]\n"
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [real, link]


def test_marking_leaves_a_file_that_is_no_scenario(tmp_path):
    (path := tmp_path / "map.yaml").write_text("image: map.pgm\n")
    with pytest.raises(InputError, match="unknown key 'image'"):
        write_entry(path, "places", "door", "[1, 2]")
    assert path.read_text() == "image: map.pgm\n"

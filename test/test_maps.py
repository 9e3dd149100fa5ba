import numpy as np
import pytest
from PIL import Image

from heed import InputError
from heed.maps import load_map

YAML = """
image: floor.png
resolution: 0.5
origin: [-1.0, 2.0, 0.0]
negate: {negate}
occupied_thresh: 0.65
free_thresh: 0.25
mode: {mode}
"""


@pytest.fixture
def drawn(write, tmp_path):
    def drawn(pixels, dtype=np.uint8, mode="trinary", negate=0):
        Image.fromarray(np.array(pixels, dtype)).save(tmp_path / "floor.png")
        floor = load_map(write("floor.yaml", YAML.format(mode=mode, negate=negate)))
        return "".join(np.select([floor.free, floor.occupied], [".", "#"], "?").ravel())

    return drawn


def test_shades_are_read_as_nav2_does_but_the_savers_grey_is_unknown(drawn):
    shades = [[0, 80, 128, 205, 254]]
    assert drawn(shades) == "##??."
    assert drawn(shades, negate=1) == ".??##"
    assert drawn(shades, mode="Scale") == "##..."
    assert drawn(shades, mode="raw") == ".#???"
    assert drawn(np.array(shades) * 257, np.uint16) == "##??."


def test_colours_are_averaged_and_what_is_not_opaque_is_unknown(drawn):
    assert drawn([[[0, 255, 0, 255], [255, 255, 255, 255], [255, 255, 255, 0]]]) == "#.?"


def test_the_top_row_of_the_image_is_the_highest_y(drawn, tmp_path):
    assert drawn([[0], [255]]) == ".#"
    floor = load_map(tmp_path / "floor.yaml")
    assert [floor.cell(p) for p in [(-0.9, 2.1), (-0.9, 2.9), (-1.1, 2.1)]] == [
        (0, 0),
        (1, 0),
        None,
    ]


@pytest.mark.parametrize(
    ("name", "free"),
    [
        ("user_slam_01", 0.424),
        ("nav2_tb3_sandbox", 0.054),
        ("png_warehouse", 0.606),
        ("willow", 0.024),
    ],
)
def test_real_maps_have_their_known_share_of_free_cells(field_data, name, free):
    (path,) = (field_data / "maps" / name).glob("*.yaml")
    assert load_map(path).free.mean() == pytest.approx(free, abs=0.006)


def test_a_missing_or_damaged_image_is_refused(write):
    path = write("floor.yaml", YAML.format(mode="trinary", negate=0))
    write("flor.png", "")
    with pytest.raises(
        InputError, match=r"floor.yaml:1: .*does not exist. Did you mean 'flor.png'"
    ):
        load_map(path)
    write("floor.png", "not a picture")
    with pytest.raises(InputError, match=r"floor.yaml:1: .*cannot be read"):
        load_map(path)

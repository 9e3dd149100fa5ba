import numpy as np
import pytest

from heed.errors import InputError
from heed.perception.colours import find_patches
from heed.perception.swatch import colour_in_middle


def scene(rgb, light=1.0):
    image = np.full((240, 320, 3), 170.0)
    image[90:150, 130:190] = rgb
    noise = np.random.default_rng(0).normal(0, 3, image.shape)
    return np.clip(image * light + noise, 0, 255).astype(np.uint8)


@pytest.mark.parametrize("rgb", [(200, 30, 30), (240, 130, 20), (120, 40, 170), (240, 140, 190)])
def test_a_marked_colour_finds_its_thing_in_half_the_light_and_no_other(rgb):
    colours = {"mine": colour_in_middle(scene(rgb))}
    (patch,) = find_patches(scene(rgb, light=0.5), colours, 20)
    assert patch[1:] == pytest.approx((130, 90, 190, 150), abs=2)
    assert not list(find_patches(scene((30, 160, 60)), colours, 20))


def test_what_has_no_one_colour_is_refused():
    striped = scene((200, 30, 30))
    striped[:, ::2] = (30, 30, 200)
    for image, cause in [
        (scene((200, 195, 190)), "pale"),
        (scene((20, 2, 2)), "dark"),
        (striped, "several"),
        (striped[..., 0], "grey"),
    ]:
        with pytest.raises(InputError, match=cause):
            colour_in_middle(image)

import numpy as np
import pytest
import yaml
from PIL import Image

from heed.settings.sim import SimSettings
from heed.sim.physics import Physics
from heed.site import Site


@pytest.fixture
def scenario(tmp_path):
    """Write a scenario for a room from (0, 0) to (6, 4), with a wall at x = 4 up to y = 2."""
    cells = np.full((80, 120), 254, np.uint8)
    cells[:40, 80] = 0
    Image.fromarray(cells[::-1]).save(tmp_path / "room.png")
    (tmp_path / "room.yaml").write_text(
        "{image: room.png, resolution: 0.05, origin: [0, 0, 0], negate: 0,"
        " occupied_thresh: 0.65, free_thresh: 0.196}"
    )

    def scenario(**keys):
        path = tmp_path / "scenario.yaml"
        path.write_text(yaml.safe_dump({"map": "room.yaml", "start": [1, 1, 0]} | keys))
        return path

    return scenario


@pytest.fixture
def physics(scenario):
    def physics(seed=0, settings=None, **keys):
        return Physics(Site.load(scenario(**keys)), SimSettings(**settings or {}), seed)

    return physics

from functools import partial

import pytest

from classroom import TASKS, Classroom


@pytest.fixture
def classroom(write):
    return partial(Classroom, write("tasks.yaml", TASKS))

from multiprocessing.reduction import ForkingPickler

import numpy as np

from heed.worker import Worker


def test_arrays_reach_the_worker_as_they_were():
    cells = np.random.default_rng(0).random((7, 9))
    arrays = [cells, cells > 0.5, (cells > 0.5).T[::2], np.zeros((0, 3), bool), np.array(True)]
    with Worker(preload="numpy") as worker:
        echoed = worker.submit(list, arrays).result()
    for sent, got in zip(arrays, echoed, strict=True):
        np.testing.assert_array_equal(got, sent, strict=True)
        assert got.flags.writeable


def test_a_large_grid_is_sent_in_few_bytes():
    rooms = np.indices((2000, 2000)).min(axis=0) % 200 < 3
    with Worker(preload="numpy") as worker:
        assert len(ForkingPickler.dumps(rooms)) < rooms.size / 100
        assert worker.submit(np.count_nonzero, rooms).result() == np.count_nonzero(rooms)

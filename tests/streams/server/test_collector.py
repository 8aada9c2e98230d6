import gc
import weakref

import pytest

from streams.server.collector import short_collections


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize(("sweep_every", "is_freed"), [(0, True), (3600, False)])
def test_old_garbage_is_passed_over_until_a_sweep(sweep_every, is_freed):
    with short_collections(sweep_every):
        old = Cycle()
        gc.collect()
        old, new = weakref.ref(old), weakref.ref(Cycle())
        gc.collect()
        assert (old() is None, new()) == (is_freed, None)
    gc.unfreeze()

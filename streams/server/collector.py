"""Keeping Python's garbage collector from holding up every meeting at once."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SWEEP_SECONDS = 3600


@contextmanager
def short_collections(sweep_every: float = _SWEEP_SECONDS) -> Iterator[None]:
    """Let a full collection visit only what is new since the last.

    With a thousand meetings in memory, visiting everything takes over a second. Old objects that
    have become garbage in a cycle, as a closed connection's do, wait for the next sweep.
    """
    swept = time.monotonic()

    def set_aside(phase: str, collection: dict[str, int]) -> None:
        nonlocal swept
        if collection["generation"] < 2:
            return
        if phase == "stop":
            gc.freeze()
        elif time.monotonic() - swept >= sweep_every:
            swept = time.monotonic()
            gc.unfreeze()

    thresholds = gc.get_threshold()
    gc.set_threshold(10_000, 5, 5)
    gc.freeze()  # the models
    gc.callbacks.append(set_aside)
    try:
        yield
    finally:
        gc.callbacks.remove(set_aside)
        gc.set_threshold(*thresholds)

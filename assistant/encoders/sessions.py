"""Running a graph on onnxruntime, with the cores shared between those who call at once."""

import os
import threading
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

_MAX_THREADS = 8  # the matrices are too small to share among more
_CROWDED_RUNS = 8  # that follow an overlap, and are likely to meet another


class Sessions:
    """A lone caller gets every core. Callers that overlap get half each, because threads that
    outnumber the cores wait for one another at every layer. The results are the same.
    """

    def __init__(self, graph: Path) -> None:
        self._graph = graph
        self._threads = _threads()
        self._whole = _open(graph, self._threads)
        self._running = threading.Lock()
        self._crowded = 0

    def run(self, inputs: dict[str, Any]) -> Any:
        """The graph's one output."""
        is_alone = self._running.acquire(blocking=False)
        self._crowded = max(0, self._crowded - 1) if is_alone else _CROWDED_RUNS
        try:
            return (self._half if self._crowded else self._whole).run(None, inputs)[0]
        finally:
            if is_alone:
                self._running.release()

    @cached_property
    def _half(self) -> Any:
        """It holds its own copy of the weights, which a quiet server never needs."""
        if self._threads > 1:
            with suppress(Exception):  # the cache may have been cleaned since the start
                return _open(self._graph, self._threads // 2)
        return self._whole


def _open(graph: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Workers wait busily only from one layer to the next, and never between calls. Any longer,
    # and on a busy machine they take the core from the very thread that they are waiting for.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "20")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every shape ever seen
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def _threads() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_THREADS)

"""Threads for heavy work, shared fairly between meetings."""

import asyncio
import heapq
import itertools
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

_T = TypeVar("_T")

_HALF_LIFE_SECONDS = 2.0  # of the memory of a meeting's work
_HEAVY_SECONDS = 0.1  # of recent CPU time: many times what a meeting at real pace needs
_TURN_SECONDS = 0.025  # for work that was taken to be light
_OVERRUNS = 8  # threads per counted job
_REMEMBERED = 10_000


class _Pool:
    """Runs `size` jobs at a time, first those of whoever has used it least.

    With `turn`, a job that takes more seconds than that goes on, but no longer counts.
    """

    def __init__(self, size: int, name: str, turn: float | None = None) -> None:
        self._threads = ThreadPoolExecutor(size * (_OVERRUNS if turn else 1), name)
        self._size = size
        self._turn = turn
        self._counted: set[asyncio.Future[Any]] = set()
        self._waiting: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()

    def submit(self, used: float, work: Callable[[], _T]) -> asyncio.Future[_T]:
        loop = asyncio.get_running_loop()
        result: asyncio.Future[_T] = loop.create_future()

        def start() -> None:
            if not result.cancelled():
                self._counted.add(running := loop.run_in_executor(self._threads, work))
                running.add_done_callback(finish)
                if self._turn:
                    timer = loop.call_later(self._turn, self._discount, running)
                    running.add_done_callback(lambda _: timer.cancel())

        def finish(done: asyncio.Future[_T]) -> None:
            self._discount(done)
            error = done.exception()
            if result.cancelled():
                return
            if error:
                result.set_exception(error)
            else:
                result.set_result(done.result())

        # As a time, so that whoever waits long enough gets ahead of any newcomer.
        heapq.heappush(self._waiting, (time.monotonic() + used, next(self._order), start))
        self._start_waiting()
        return result

    def _discount(self, job: asyncio.Future[Any]) -> None:
        self._counted.discard(job)
        self._start_waiting()

    def _start_waiting(self) -> None:
        while self._waiting and len(self._counted) < self._size:
            heapq.heappop(self._waiting)[2]()


class Workers:
    """Meetings that have needed much work of late get threads of their own. So a small meeting's
    window never waits behind a replay, an import or a meeting of hundreds.
    """

    def __init__(self) -> None:
        size = max(2, min(os.cpu_count() or 1, 8))
        self._light = _Pool(size, "light-work", _TURN_SECONDS)
        self._heavy = _Pool(size, "heavy-work")
        self._used: dict[str, tuple[float, float]] = {}  # CPU seconds, and as of when

    async def run(self, meeting: str, work: Callable[[], _T], *, heavy: bool = False) -> _T:
        """A caller that is cancelled does not stop work that has begun."""
        spent = 0.0

        def timed() -> _T:
            nonlocal spent
            began = time.thread_time()
            try:
                return work()
            finally:
                spent = time.thread_time() - began

        used = self._recent(meeting)
        pool = self._heavy if heavy or used > _HEAVY_SECONDS else self._light
        try:
            return await pool.submit(used, timed)
        finally:
            used = self._recent(meeting) + spent
            self._used.pop(meeting, None)
            self._used[meeting] = used, time.monotonic()
            if len(self._used) > _REMEMBERED:
                del self._used[next(iter(self._used))]

    def _recent(self, meeting: str) -> float:
        used, at = self._used.get(meeting, (0.0, 0.0))
        return float(used * 0.5 ** ((time.monotonic() - at) / _HALF_LIFE_SECONDS))

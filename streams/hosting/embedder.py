"""Embedding for all meetings at once, off the event loop."""

import asyncio
import heapq
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from assistant.encoders import Encoder
from assistant.speech.fragment import Vector

_CHARS_A_ROUND = 1500  # some tens of milliseconds: the longest that a lone utterance waits
_SECONDS_A_CHAR = 1e-4  # how far a request's size puts it back in the queue
_AT_ONCE = 2  # rounds
_BACKLOG_CHARS = 200  # less would not repay a second reading of the model's weights


@dataclass(order=True)
class _Request:
    due: float
    texts: list[str] = field(compare=False)
    size: int = field(compare=False)
    result: asyncio.Future[list[Vector]] = field(compare=False)


class Embedder:
    """Batches whatever is waiting. Small requests go first, so a replay delays no live meeting."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._queue: list[_Request] = []
        self._threads = ThreadPoolExecutor(_AT_ONCE, "embedder")
        self._workers: set[asyncio.Task[None] | None] = set()
        self._waiting = 0  # characters

    async def embed(self, texts: list[str]) -> list[Vector]:
        if not texts:
            return []
        size = sum(map(len, texts))
        result = asyncio.get_running_loop().create_future()
        due = time.monotonic() + min(size, _CHARS_A_ROUND) * _SECONDS_A_CHAR
        heapq.heappush(self._queue, _Request(due, texts, size, result))
        self._waiting += size
        if len(self._workers) < self._workers_wanted:
            self._workers.add(asyncio.create_task(self._work()))
        vectors: list[Vector] = await asyncio.shield(result)
        return vectors

    @property
    def _workers_wanted(self) -> int:
        return _AT_ONCE if self._waiting >= _BACKLOG_CHARS else min(1, len(self._queue))

    async def _work(self) -> None:
        while len(self._workers) <= self._workers_wanted:
            requests = [heapq.heappop(self._queue)]
            size = requests[0].size
            while self._queue and (size := size + self._queue[0].size) <= _CHARS_A_ROUND:
                requests.append(heapq.heappop(self._queue))
            self._waiting -= sum(request.size for request in requests)
            await self._serve(requests)
        self._workers.discard(asyncio.current_task())

    async def _serve(self, requests: list[_Request]) -> None:
        texts = [text for request in requests for text in request.texts]
        loop = asyncio.get_running_loop()
        try:
            rows = iter(await loop.run_in_executor(self._threads, self._encoder.encode, texts))
        except Exception as error:
            if len(requests) == 1:
                requests[0].result.set_exception(error)
                return
            for request in requests:  # one by one, so that the fault stays in its own meeting
                await self._serve([request])
        else:
            for request in requests:
                request.result.set_result([next(rows) for _ in request.texts])

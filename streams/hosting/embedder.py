"""Embedding for all meetings at once, off the event loop."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from assistant.encoders import Encoder
from assistant.speech.fragment import Vector
from streams.tasks import Tasks

_LIVE_CHARS = 400  # a few sentences, which is as much as live speech brings at a time
_ROUND_CHARS = 600  # enough to multiply at full speed, and all in a round wait for its end
_BACKLOG_CHARS = 200  # less would not repay a second reading of the model's weights


class Embedder:
    """Large requests have a queue of their own, so a replay delays no live meeting."""

    def __init__(self, encoder: Encoder) -> None:
        self._live = _Queue(encoder, threads=2)
        self._bulk = _Queue(encoder, threads=1)

    async def embed(self, texts: list[str]) -> list[Vector]:
        if not texts:
            return []
        request = _Request(texts, sum(map(len, texts)), asyncio.get_running_loop().create_future())
        (self._live if request.chars <= _LIVE_CHARS else self._bulk).add(request)
        return await asyncio.shield(request.result)


class _Request(NamedTuple):
    texts: list[str]
    chars: int
    result: asyncio.Future[list[Vector]]


class _Queue:
    """Embeds whatever is waiting in one round, and with a backlog in several at once."""

    def __init__(self, encoder: Encoder, threads: int) -> None:
        self._encoder = encoder
        self._most_rounds = threads
        self._threads = ThreadPoolExecutor(threads, "embedder")
        self._tasks = Tasks()
        self._waiting: deque[_Request] = deque()
        self._waiting_chars = 0
        self._workers = 0

    def add(self, request: _Request) -> None:
        self._waiting.append(request)
        self._waiting_chars += request.chars
        if self._workers < self._workers_wanted:
            self._workers += 1
            self._tasks.start(self._work())

    @property
    def _workers_wanted(self) -> int:
        has_backlog = self._waiting_chars >= _BACKLOG_CHARS
        return self._most_rounds if has_backlog else min(1, len(self._waiting))

    async def _work(self) -> None:
        while self._workers <= self._workers_wanted:
            requests = [self._waiting.popleft()]
            chars = requests[0].chars
            while self._waiting and chars + self._waiting[0].chars <= _ROUND_CHARS:
                requests.append(self._waiting.popleft())
                chars += requests[-1].chars
            self._waiting_chars -= chars
            await self._serve(requests)
        self._workers -= 1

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

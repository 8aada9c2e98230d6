"""The door that every message comes in by: one ordered task a meeting, forming batches."""

import asyncio
import itertools
import logging
import secrets
import time
from collections import deque

from assistant.errors import InputError
from assistant.messages import Message, Utterance
from streams import metrics
from streams.hosting.batch import Answers, Arrival, Batch, BatchRouter
from streams.hosting.meetings import FAULT
from streams.journal import StorageError
from streams.journal.records import Refusal
from streams.tasks import Tasks

log = logging.getLogger(__name__)

Answer = asyncio.Future[Refusal | None]
_Line = deque[tuple[Arrival, Answer]]

_BATCH_MESSAGES = 64
_BATCH_CHARS = 1500
_PAUSE_SECONDS = 1.0
_SHUTTING_DOWN = Refusal("shutting_down", "the server is stopping: send this again when it is back")


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def answered(refusal: Refusal | None) -> Answer:
    answer: Answer = asyncio.get_running_loop().create_future()
    answer.set_result(refusal)
    return answer


class Intake:
    """Callers bound how many messages they have waiting, and never cancel an answer."""

    def __init__(self, router: BatchRouter) -> None:
        self._router = router
        self._sender = secrets.token_hex(8)
        self._numbers = itertools.count(1)
        self._lines: dict[str, _Line] = {}
        self._tasks = Tasks()
        self._paused: dict[str, Refusal] = {}
        self._open = True

    def submit(self, meeting: str, message: Message) -> Answer:
        """Queue a message. The answer is None once it is stored, or else says why it was not."""
        if refusal := self._paused.get(meeting) if self._open else _SHUTTING_DOWN:
            return answered(refusal)
        if meeting not in self._lines:
            self._lines[meeting] = deque()
            self._tasks.start(self._work(meeting))
        answer: Answer = asyncio.get_running_loop().create_future()
        self._lines[meeting].append((Arrival(message, now_ms()), answer))
        return answer

    async def drain(self, timeout: float) -> None:
        """Refuse new messages, and finish those already taken."""
        self._open = False
        await self._tasks.finish(timeout)

    async def _work(self, meeting: str) -> None:
        line = self._lines[meeting]
        while line:
            arrivals = _next_batch(line)
            batch = Batch(meeting, self._sender, next(self._numbers), arrivals)
            answers: Answers
            try:
                answers = await self._router.deliver(batch)
            except InputError as error:
                answers = [self._pause(meeting, error)] * len(line)
            except Exception:
                log.exception("meeting %s failed", meeting)
                answers = [FAULT] * len(arrivals)
            for refusal in answers:
                arrival, answer = line.popleft()
                metrics.answer_seconds.observe((now_ms() - arrival.at) / 1000)
                answer.set_result(refusal)
        del self._lines[meeting]

    def _pause(self, meeting: str, error: InputError) -> Refusal:
        """Refuse what is already on its way too, or it would overtake the messages to be resent."""
        if isinstance(error, StorageError):
            log.error("meeting %s: %s", meeting, error)
        refusal = self._paused[meeting] = Refusal.of(error)
        asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._paused.pop, meeting)
        return refusal


def _next_batch(line: _Line) -> list[Arrival]:
    arrivals: list[Arrival] = []
    chars = 0
    for arrival, _ in itertools.islice(line, _BATCH_MESSAGES):
        chars += len(arrival.message.text) if isinstance(arrival.message, Utterance) else 0
        if arrivals and chars > _BATCH_CHARS:
            break
        arrivals.append(arrival)
    return arrivals

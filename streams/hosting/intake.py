"""Where every message comes in. Each meeting has one task, which takes its queue in batches."""

import asyncio
import itertools
import logging
import secrets
from collections import deque
from collections.abc import Awaitable, Callable

from assistant.errors import InputError
from assistant.messages import Message
from streams import metrics
from streams.hosting.batch import FAULT, Answers, Arrival, Batch, BatchRouter, first_batch
from streams.journal import StorageError
from streams.journal.records import Refusal, now_ms
from streams.tasks import Tasks

log = logging.getLogger(__name__)

Answer = asyncio.Future[Refusal | None]
_Waiting = tuple[Arrival, Answer]

_PAUSE_SECONDS = 1.0
_NO_INCARNATION = -1
_SHUTTING_DOWN = Refusal("shutting_down", "the server is stopping: send this again when it is back")


def answered(refusal: Refusal | None) -> Answer:
    answer: Answer = asyncio.get_running_loop().create_future()
    answer.set_result(refusal)
    return answer


class Intake:
    """Callers bound how many messages they have waiting.

    Attributes:
        intercept: Sees every message first. If it returns something to wait for, the message is
            queued after that, and the meeting's other messages pass it meanwhile.
    """

    def __init__(self, router: BatchRouter) -> None:
        self.intercept: Callable[[str, Message], Awaitable[None] | None] = lambda *_: None
        self._router = router
        self._sender = secrets.token_hex(8)
        self._numbers = itertools.count(1)
        self._queues: dict[str, deque[_Waiting]] = {}
        self._held: dict[Answer, tuple[str, Arrival]] = {}
        self._tasks = Tasks()
        self._paused: dict[str, Refusal] = {}
        self._open = True

    def submit(
        self,
        meeting: str,
        message: Message,
        incarnation: int | None = None,
        origin: bytes | None = None,
    ) -> Answer:
        """Queue a message. The answer is None once it is stored, or else says why it was not.

        Args:
            incarnation: Refuses the message if that meeting has been deleted, where it would
                otherwise begin a new one.
            origin: Stored with the message, as `Entry.origin`.
        """
        if refusal := self._paused.get(meeting) if self._open else _SHUTTING_DOWN:
            return answered(refusal)
        arrival = Arrival(message, now_ms(), incarnation, origin)
        answer: Answer = asyncio.get_running_loop().create_future()
        if (first := self.intercept(meeting, message)) is None:
            self._queue(meeting, arrival, answer)
        else:
            self._held[answer] = meeting, arrival
            self._tasks.start(self._queue_after(first, answer))
        return answer

    def forget(self, meeting: str) -> None:
        """A meeting was deleted, and what is waiting for it must not begin it anew."""
        self._paused.pop(meeting, None)
        held = (arrival for each, arrival in self._held.values() if each == meeting)
        for arrival in (*held, *(arrival for arrival, _ in self._queues.get(meeting, ()))):
            if arrival.incarnation is None:
                arrival.incarnation = _NO_INCARNATION

    async def drain(self, timeout: float) -> None:
        """Refuse new messages, and finish those already taken."""
        self._open = False
        if self._held:
            await asyncio.wait(list(self._held), timeout=timeout)
        await self._tasks.finish(timeout)

    def _queue(self, meeting: str, arrival: Arrival, answer: Answer) -> None:
        if meeting not in self._queues:
            self._queues[meeting] = deque()
            self._tasks.start(self._work(meeting))
        self._queues[meeting].append((arrival, answer))

    async def _queue_after(self, first: Awaitable[None], answer: Answer) -> None:
        try:
            await first
        finally:
            meeting, arrival = self._held.pop(answer)
            arrival.at = now_ms()
            self._queue(meeting, arrival, answer)

    async def _work(self, meeting: str) -> None:
        queue = self._queues[meeting]
        while queue:
            arrivals = first_batch(arrival for arrival, _ in queue)
            batch = Batch(meeting, self._sender, next(self._numbers), arrivals)
            answers: Answers
            try:
                answers = await self._router.deliver(batch)
            except InputError as error:
                answers = [self._pause(meeting, error)] * len(queue)
            except Exception:
                log.exception("meeting %s failed", meeting)
                answers = [FAULT] * len(arrivals)
            for refusal in answers:
                arrival, answer = queue.popleft()
                metrics.answer_seconds.observe((now_ms() - arrival.at) / 1000)
                if not answer.cancelled():
                    answer.set_result(refusal)
        del self._queues[meeting]

    def _pause(self, meeting: str, error: InputError) -> Refusal:
        """Refuse what is already on its way too, or it would overtake the messages to be resent."""
        if isinstance(error, StorageError):
            log.error("meeting %s: %s", meeting, error)
        refusal = self._paused[meeting] = Refusal.of(error)
        asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._paused.pop, meeting, None)
        return refusal

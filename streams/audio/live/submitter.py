"""Recognised messages on their way into a meeting."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable

from assistant.messages import Correct, Message, Retract
from streams.journal.records import Refusal
from streams.protocol import PASSING_ERRORS

log = logging.getLogger(__name__)

Submit = Callable[[Message], Awaitable[Refusal | None]]

_BATCH, _RETRY_SECONDS = 64, 1.1


class Submitter:
    """Keeps their order, waits out passing errors, and drops what would overrule the host."""

    def __init__(self, submit: Submit, on_refusal: Callable[[Refusal], None]) -> None:
        self.corrected_by_others: set[str] = set()  # utterances, by id
        self.submitting = False
        self.trouble: Refusal | None = None
        self.empty = asyncio.Event()
        self.empty.set()
        self._submit = submit
        self._on_refusal = on_refusal
        self._waiting: deque[Message] = deque()
        self._task: asyncio.Task[None] | None = None

    def add(self, messages: list[Message]) -> None:
        self._waiting += messages
        if self._waiting and self.empty.is_set():
            self.empty.clear()
            self._task = asyncio.create_task(self._send())

    def abandon(self) -> None:
        self._waiting.clear()
        self.empty.set()
        if self._task:
            self._task.cancel()

    async def _send(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(_BATCH, len(self._waiting)))]
            batch = [
                m
                for m in batch
                if not (
                    isinstance(m, Correct | Retract) and m.utterance in self.corrected_by_others
                )
            ]
            self.submitting = True
            answers = asyncio.gather(*map(self._submit, batch))
            self.submitting = False
            refusals = await asyncio.shield(answers)
            again, self.trouble = [], None
            for message, refusal in zip(batch, refusals, strict=True):
                if refusal and refusal.code in PASSING_ERRORS:
                    again.append(message)
                    self.trouble = refusal
                elif refusal:
                    log.warning("recognised speech was refused: %s", refusal.code)
                    self._on_refusal(refusal)
            if again:
                self._waiting.extendleft(reversed(again))
                await asyncio.sleep(_RETRY_SECONDS)
        self.empty.set()

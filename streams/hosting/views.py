"""Reading any meeting's state: live or ended, and whichever server writes it."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from assistant.errors import InputError
from assistant.meeting import Meeting
from assistant.messages import Message
from assistant.state import History, State
from streams.hosting.loaded import LoadedMeeting
from streams.hosting.meetings import HostedMeetings
from streams.hosting.shared_models import SharedModels
from streams.journal import Journal
from streams.journal.records import Summary

_T = TypeVar("_T")
_Question = tuple[Callable[..., Any], tuple[Hashable, ...]]

_MEETINGS = 256  # whose answers are kept
_ANSWERS = 16  # per meeting
_COPIES = 32  # meetings that are loaded only to be read
_IDLE_SECONDS = 120


class _Answer(NamedTuple):
    version: tuple[int, ...]
    value: Any


@dataclass
class _View:
    incarnation: int
    answers: dict[_Question, _Answer] = field(default_factory=dict)
    copy: LoadedMeeting | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_used: float = 0.0

    def answer(self, question: _Question, summary: Summary) -> _Answer | None:
        found = self.answers.get(question)
        return found if found and found.version >= summary.version else None

    def keep(self, question: _Question, answer: _Answer) -> None:
        current = [each for each in self.answers.items() if each[1].version >= answer.version]
        self.answers = dict([*current[1 - _ANSWERS :], (question, answer)])


class Views:
    """Every answer includes all that was acknowledged before it was asked for. It is worked out
    off the event loop, once for any number of askers, who must not change it.

    Each method raises InputError where there is no such meeting.
    """

    def __init__(self, journal: Journal, models: SharedModels, hosted: HostedMeetings) -> None:
        self._journal = journal
        self._models = models
        self._hosted = hosted
        self._views: dict[str, _View] = {}  # the least recently used first
        self._working: set[asyncio.Task[_Answer]] = set()
        journal.on_deleted.append(self._forget)

    async def state(self, meeting: str, until: int | None = None) -> State:
        return await self.read(meeting, Meeting.state, until)

    async def history(self, meeting: str, lines_from: int = 0, windows_from: int = 0) -> History:
        return await self.read(meeting, Meeting.history, lines_from, windows_from)

    async def transcript(self, meeting: str) -> list[Message]:
        return await self.read(meeting, Meeting.transcript)

    async def read(self, meeting: str, reader: Callable[..., _T], *arguments: Hashable) -> _T:
        """What `reader(meeting, *arguments)` returns. It must neither change nor keep the meeting,
        whose messages wait meanwhile.
        """
        summary = await self._journal.summary(meeting)
        if summary is None:
            raise _not_found(meeting)
        view, question = self._view(summary), (reader, arguments)
        if (answer := view.answer(question, summary)) is None:
            # A task of its own: an asker who leaves must not unlock a meeting that a thread has.
            working = asyncio.create_task(self._work_out(view, question, summary))
            self._working.add(working)
            working.add_done_callback(self._working.discard)
            answer = await asyncio.shield(working)
        value: _T = answer.value
        return value

    async def forget_idle(self) -> None:
        """Runs for as long as the server does."""
        try:
            while True:
                await asyncio.sleep(_IDLE_SECONDS / 4)
                since = time.monotonic() - _IDLE_SECONDS
                self._views = {m: view for m, view in self._views.items() if view.last_used > since}
        finally:
            for working in self._working:
                working.cancel()

    def _view(self, summary: Summary) -> _View:
        view = self._views.pop(summary.id, None)
        if view is None or view.incarnation != summary.incarnation:
            view = _View(summary.incarnation)
        view.last_used = time.monotonic()
        self._views[summary.id] = view
        if len(self._views) > _MEETINGS:
            del self._views[next(iter(self._views))]
        return view

    async def _work_out(self, view: _View, question: _Question, summary: Summary) -> _Answer:
        async with view.lock:
            if answer := view.answer(question, summary):
                return answer
            async with self._hosted.borrow(summary.id) as hosted:
                # A former owner may still have it in memory, as it was.
                if hosted and (answer := await _ask(hosted, question, summary)):
                    view.copy = None
            answer = answer or await _ask(await self._copy(view, summary), question, summary)
            if answer is None:
                raise _not_found(summary.id)  # deleted meanwhile
            view.keep(question, answer)
            return answer

    async def _copy(self, view: _View, summary: Summary) -> LoadedMeeting:
        copy, view.copy = view.copy, None  # and put back only if it catches up
        copy = copy or LoadedMeeting(summary.id, self._journal, self._models)
        if copy.summary is None or copy.summary.version < summary.version:
            await copy.catch_up()
        for other in [other for other in self._views.values() if other.copy][: 1 - _COPIES]:
            other.copy = None
        view.copy = copy
        return copy

    def _forget(self, meeting: str) -> None:
        self._views.pop(meeting, None)


async def _ask(meeting: LoadedMeeting, question: _Question, wanted: Summary) -> _Answer | None:
    """None if this is not that meeting, or is behind it."""
    has = meeting.summary
    if has is None or has.incarnation != wanted.incarnation or has.version < wanted.version:
        return None
    reader, arguments = question
    return _Answer(has.version, await meeting.read(reader, *arguments))


def _not_found(meeting: str) -> InputError:
    return InputError("not_found", f"there is no meeting {meeting}")

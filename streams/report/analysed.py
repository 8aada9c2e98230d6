"""Recordings run through meetings, with no server."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from assistant.events import Event
from assistant.messages import Describe, Message, text_of
from assistant.transcript import Embedding
from streams.transcripts import Recording

if TYPE_CHECKING:
    from assistant.meeting import Meeting


class Analysed(NamedTuple):
    """One meeting. Its events are computed as they are asked for, and it is whole after them."""

    meeting: "Meeting"
    events: Iterable[Event]
    recording: Recording | None = None  # None while it is arriving, and someone may be waiting

    def finished(self) -> "Meeting":
        for _ in self.events:
            pass
        return self.meeting


def as_sent(recording: Recording) -> list[Message]:
    return recording.messages


def as_corrected(recording: Recording) -> list[Message]:
    """Messages whose events need no correcting: names are final, and the language is known."""
    from assistant.speech.language import detect_language

    texts = filter(None, map(text_of, recording.corrected))
    return [Describe(language=recording.language or detect_language(texts)), *recording.corrected]


def analysed(
    recordings: Iterable[Recording],
    new_meeting: Callable[[str], "Meeting"],
    messages_of: Callable[[Recording], list[Message]] = as_corrected,
) -> Iterator[Analysed]:
    """A dated meeting of a series starts from people's shares in the ones before it."""
    from assistant.series.usual import usual_shares

    by_date: dict[str, list[tuple[str, dict[str, float]]]] = defaultdict(list)
    for recording, meeting, messages, embeddings in _embedded(recordings, new_meeting, messages_of):
        series, date = recording.series, recording.date
        if series and date:
            earlier = [shares for day, shares in by_date[series] if day < date]
            meeting.handle(Describe(usual_shares=usual_shares(earlier) or None))
        yield Analysed(meeting, meeting.run_embedded(messages, embeddings.result()), recording)
        if series and date:
            shares = {each.name: each.share for each in meeting.state().people if each.in_group}
            insort(by_date[series], (date, shares), key=lambda dated: dated[0])


def _embedded(
    recordings: Iterable[Recording],
    new_meeting: Callable[[str], "Meeting"],
    messages_of: Callable[[Recording], list[Message]],
) -> Iterator[tuple[Recording, "Meeting", list[Message], Future[list[Embedding | None]]]]:
    """Each recording, once the next is being embedded: analysing alone would leave cores idle."""
    with ThreadPoolExecutor(1, "embedder") as thread:
        waiting = []
        for recording in recordings:
            meeting, messages = new_meeting(recording.id), messages_of(recording)
            waiting.append((recording, meeting, messages, thread.submit(meeting.embed, messages)))
            if len(waiting) > 1:
                yield waiting.pop(0)
        yield from waiting

"""Recordings run through meetings, with no server."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from assistant.events import Event
from assistant.messages import Describe, Message, text_of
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
    from assistant.transcript import Transcript

    transcript = Transcript.of(recording.messages)
    messages = list(transcript.messages())
    language = transcript.description.language or detect_language(
        filter(None, map(text_of, messages))
    )
    return [Describe(language=language), *messages]


def analysed(
    recordings: Iterable[Recording],
    new_meeting: Callable[[str], "Meeting"],
    messages_of: Callable[[Recording], list[Message]] = as_corrected,
) -> Iterator[Analysed]:
    """A dated meeting of a series starts from people's shares in the ones before it."""
    from assistant.series.usual import usual_shares

    by_date: dict[str, list[tuple[str, dict[str, float]]]] = defaultdict(list)
    for recording in recordings:
        meeting, series, date = new_meeting(recording.id), recording.series, recording.date
        if series and date:
            earlier = [shares for day, shares in by_date[series] if day < date]
            meeting.handle(Describe(usual_shares=usual_shares(earlier) or None))
        yield Analysed(meeting, meeting.run(messages_of(recording)), recording)
        if series and date:
            shares = {each.name: each.share for each in meeting.state().people if each.in_group}
            insort(by_date[series], (date, shares), key=lambda dated: dated[0])

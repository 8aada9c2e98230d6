"""Filling a journal with meetings that are under way, faster than a server could."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from assistant import Meeting, Utterance
from assistant.encoders import load_encoder
from assistant.events import encode_event
from streams.journal import open_journal
from streams.journal.records import Entry, Page, Receipt, Summary, now_ms


class History(NamedTuple):
    """A meeting's entries, one an utterance."""

    entries: list[Entry]

    @classmethod
    def of(cls, utterances: list[Utterance]) -> "History":
        meeting, at = Meeting(), now_ms()
        vectors = load_encoder().encode([said.text for said in utterances])
        return cls(
            [
                Entry(
                    at,
                    msgspec.json.encode(said),
                    vector.tobytes(),
                    list(map(encode_event, meeting.handle(said, vector))),
                )
                for said, vector in zip(utterances, vectors, strict=True)
            ]
        )


async def store_histories(data: Path, meetings: dict[str, tuple[History, int]]) -> None:
    """Store, for each meeting id, so many utterances of a history."""
    async with open_journal(data) as journal:
        for meeting, (history, length) in meetings.items():
            entries = history.entries[:length]
            seq = sum(len(entry.events) for entry in entries)
            summary = Summary(meeting, False, now_ms(), now_ms(), seq, length, [])
            page = Page(summary, load_encoder().name, entries, Receipt("", 0, []))
            await journal.append(await journal.claim(meeting), page)

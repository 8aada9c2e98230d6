"""A transcript file, uploaded over a WebSocket and stored as finished meetings."""

import asyncio
import itertools
from functools import partial

import msgspec

from assistant.errors import InputError
from streams.server.ingest import frames_of
from streams.server.visit import Conversation, Services, Visit
from streams.server.wire import Wire, framed
from streams.transcripts import MAX_FILE_BYTES, Recording, parse_recordings

_STEP = 128  # messages between two reports of progress
_importing: set[str] = set()  # ids that are taken, though perhaps not yet in the journal


async def upload(visit: Visit) -> Conversation:
    return partial(_converse, visit.services, visit.wire(), visit.query.get("name") or "upload")


async def _converse(services: Services, wire: Wire, name: str) -> None:
    try:
        data = await _receive(wire)
        recordings = await asyncio.to_thread(parse_recordings, data, name)
        meetings = await _store(services, wire, recordings)
    except InputError as error:
        _say(wire, type="error", code=error.code, message=error.message)
    else:
        notes = dict.fromkeys(note for recording in recordings for note in recording.notes)
        _say(wire, type="imported", meetings=meetings, notes=list(notes))


async def _receive(wire: Wire) -> bytes:
    data = bytearray()
    async for frame in frames_of(wire.connection):
        if isinstance(frame, str):
            raise InputError("invalid_upload", "send the file in binary frames")
        if not frame:
            return bytes(data)
        data += frame
        if len(data) > MAX_FILE_BYTES:
            raise InputError("file_too_large", f"the file is over {MAX_FILE_BYTES // 10**6} MB")
    raise InputError("invalid_upload", "the upload was cut short")


async def _store(services: Services, wire: Wire, recordings: list[Recording]) -> list[str]:
    """Store all of the file, or none of it."""
    meetings: list[str] = []
    done, total = 0, sum(len(recording.messages) for recording in recordings)
    try:
        for recording in recordings:
            meetings.append(await _free_id(services, recording.id))
            messages = recording.messages
            for start in range(0, len(messages), _STEP):
                step = messages[start : start + _STEP]
                answers = [services.intake.submit(meetings[-1], message) for message in step]
                for refusal in filter(None, await asyncio.shield(asyncio.gather(*answers))):
                    raise InputError(refusal.code, refusal.message)
                done += len(step)
                _say(wire, type="progress", done=done, total=total)
    except InputError:
        for meeting in meetings:
            await services.journal.delete(meeting)
        raise
    finally:
        _importing.difference_update(meetings)
    return meetings


async def _free_id(services: Services, wanted: str) -> str:
    meeting, numbers = wanted, itertools.count(2)
    while await services.journal.summary(meeting) or meeting in _importing:
        meeting = f"{wanted[:120]}-{next(numbers)}"
    _importing.add(meeting)
    return meeting


def _say(wire: Wire, **fields: object) -> None:
    wire.write(framed([msgspec.json.encode(fields)]))

"""Reading uploaded files and storing their meetings, whether or not anyone is waiting."""

import asyncio
import logging
import os
import secrets
import threading
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import Describe
from streams.audio.recording import is_recording
from streams.audio.settings import Progress
from streams.hosting.importer import Importer
from streams.server.imports.calls import Calls, NamedFile, place_in, speech_among
from streams.server.imports.spool import Spool
from streams.transcripts import (
    ReadError,
    ReadOptions,
    Recording,
    read_recordings,
    read_tracks,
    transcript_files,
)

log = logging.getLogger(__name__)

_MOST_RUNNING = 1000
_MOST_FINISHED = 1000


class Failure(msgspec.Struct):
    """`option` is the query parameter that would settle it, and `choices` are values to offer."""

    code: str
    message: str
    option: str | None = None
    choices: list[str] = []


class Job(msgspec.Struct, kw_only=True):
    """`done` of `total` is the progress of the present `step`. A total of 0 is unknown.

    `duplicate` says that the file had been imported before, as `meetings`. `guesses` gives, for
    each note that tells of a guess, the query parameter that overrules it.
    """

    id: str
    name: str
    state: Literal["running", "done", "failed"] = "running"
    step: str = "Waiting"
    done: float = 0
    total: float = 0
    meetings: list[str] = []
    duplicate: bool = False
    notes: list[str] = []
    guesses: dict[str, str] = {}
    error: Failure | None = None


@dataclass(frozen=True)
class Upload:
    """One call's files. With `in_folder`, their names begin with a folder that was chosen whole."""

    files: list[NamedFile]
    options: ReadOptions
    series: str | None
    in_folder: bool


class ImportJobs:
    """A server's jobs, oldest first. They are kept in memory, and end with the server."""

    def __init__(self, importer: Importer, spool: Spool) -> None:
        self._importer = importer
        self._spool = spool
        self._jobs: dict[str, Job] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        # One transcript and one recording at a time: an hour of sound holds up no text.
        self._turns = {False: asyncio.Lock(), True: asyncio.Lock()}

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, job_id: str) -> Job:
        if job_id not in self._jobs:
            raise InputError("not_found", "this server knows no such import")
        return self._jobs[job_id]

    async def calls_among(self, files: list[NamedFile]) -> Calls:
        return await asyncio.to_thread(self._spool.calls_among, files)

    async def start(self, upload: Upload, chunks: AsyncIterator[bytes]) -> Job:
        if len(self._running) >= _MOST_RUNNING:
            raise InputError("too_many_imports", f"{_MOST_RUNNING:,} imports are waiting already")
        folder = await self._spool.write(upload.files, chunks)
        try:
            speech = speech_among([place_in(folder, file.name) for file in upload.files])
        except InputError:
            self._spool.remove(folder)
            raise
        names = (file.name for file in upload.files[: len(speech)])
        job = Job(id=secrets.token_hex(8), name=", ".join(names))
        self._jobs[job.id] = job
        task = asyncio.create_task(self._import(job, upload, folder, speech))
        task.add_done_callback(lambda _: self._finish(job, task, folder))
        self._running[job.id] = task
        return job

    async def cancel(self, job_id: str) -> Job:
        """Stop a job that is running, or forget one that has finished."""
        job = self.get(job_id)
        if task := self._running.get(job_id):
            task.cancel()
            await asyncio.wait([task])
        else:
            del self._jobs[job_id]
        return job

    async def close(self) -> None:
        await asyncio.gather(*map(self.cancel, list(self._running)))
        self._spool.close()

    def forget(self, meeting: str) -> None:
        """A job's name and notes tell of its meetings, so they go when one is deleted."""
        self._jobs = {key: job for key, job in self._jobs.items() if meeting not in job.meetings}

    async def _import(self, job: Job, upload: Upload, folder: Path, speech: list[Path]) -> None:
        def stored(done: int, total: int) -> None:
            job.step, job.done, job.total = "Analysing", done, total

        async with self._turns[is_recording(speech[0])]:
            job.step = "Reading"
            recordings = await _read(job, upload, folder, speech)
            stored(0, sum(len(recording.messages) for recording in recordings))
            imported = await self._importer.store(recordings, stored)
        job.meetings = [each.id for each in imported]
        job.duplicate = all(each.known for each in imported)
        job.notes = list(dict.fromkeys(note for each in recordings for note in each.notes))
        job.guesses = {note: option for each in recordings for note, option in each.guesses.items()}

    def _finish(self, job: Job, task: asyncio.Task[None], folder: Path) -> None:
        del self._running[job.id]
        if error := _failure(task):
            job.error = replace(error, message=error.message.replace(f"{folder}{os.sep}", ""))
        job.state, job.step = ("failed", "Failed") if job.error else ("done", "Done")
        if not job.error:
            job.done = job.total
        finished = [key for key in self._jobs if key not in self._running]
        for key in finished[:-_MOST_FINISHED]:
            del self._jobs[key]
        self._spool.remove(folder)


async def _read(job: Job, upload: Upload, folder: Path, speech: list[Path]) -> list[Recording]:
    cancelled = threading.Event()

    def heard(progress: Progress) -> None:
        if cancelled.is_set():
            raise InputError("cancelled", "the import was cancelled")
        job.step, job.done, job.total = progress.what, progress.done, progress.total

    def read() -> list[Recording]:
        top, *inside = speech[0].relative_to(folder).parts
        within = folder / top if upload.in_folder and inside else None
        if len(speech) > 1:
            recordings = read_tracks(speech, options=upload.options, progress=heard, within=within)
        elif within and speech[0] not in transcript_files(within):
            # Only its content tells the transcript `Coffee chat.txt` from a chat.
            raise InputError("no_speech", f"{speech[0]}: it is no transcript or recording")
        else:
            recordings = read_recordings(speech[0], upload.options, within=within, progress=heard)
        for recording in recordings if upload.series else ():
            recording.messages = [
                replace(message, series=upload.series) if isinstance(message, Describe) else message
                for message in recording.messages
            ]
        return recordings

    reading = asyncio.create_task(asyncio.to_thread(read))
    try:
        return await asyncio.shield(reading)
    except asyncio.CancelledError:
        cancelled.set()  # a thread cannot be cancelled, and has the file open until it returns
        await asyncio.gather(reading, return_exceptions=True)
        raise


def _failure(task: asyncio.Task[None]) -> Failure | None:
    if task.cancelled():
        return Failure("cancelled", "the import was cancelled")
    match error := task.exception():
        case None:
            return None
        case ReadError():
            return Failure(error.code, error.cause, error.option, error.choices)
        case InputError():
            return Failure(error.code, error.message)
        case _:
            log.error("an import failed", exc_info=error)
            return Failure("internal_error", "the server failed on this file, and stored nothing")

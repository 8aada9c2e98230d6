"""From a file, its bytes or a table to recordings."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from os.path import abspath
from pathlib import Path, PurePath
from typing import Any

from assistant.errors import InputError
from assistant.messages import Utterance
from streams.audio.settings import Report
from streams.transcripts.attendance.chat import read_chat
from streams.transcripts.attendance.report import read_report
from streams.transcripts.attendance.timeline import Attendance
from streams.transcripts.encoding import decoded
from streams.transcripts.errors import ReadError, inside, quoted, unreadable
from streams.transcripts.folders import call_of, chat_beside, tracks_with
from streams.transcripts.formats import lines_in, read_growing, read_transcripts, rows_in
from streams.transcripts.limits import MAX_FILE_BYTES
from streams.transcripts.media import is_media, transcribed
from streams.transcripts.naming import Naming, UniqueIds, naming_of, shortened
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript
from streams.transcripts.people import name_people
from streams.transcripts.recording import Recording
from streams.transcripts.tables.rows import read_rows

_BY_CONTENT = ReadOptions()


def read_recordings(
    path: str | Path,
    options: ReadOptions = _BY_CONTENT,
    *,
    within: Path | None = None,
    progress: Report | None = None,
) -> list[Recording]:
    """The meetings in a file: one, unless it is a table of many conversations.

    Args:
        path: A transcript, or audio or video. Zoom's chat file beside it is read too.
        options: What the content does not say.
        within: The folder in which the file was found, which makes it one of a series.
        progress: Told how far the transcription of audio or video has come.

    Raises:
        ReadError: The file cannot be read. The message names the file, the line and the cause.
    """
    file = Path(path)
    with _reading(str(path)):
        spoken = options.input_format is None and is_media(file)
    if spoken:
        files = tracks_with(file) if within else [file]
        return read_tracks(files, options, within=within, progress=progress)
    attendance = _attendance(chat_beside(file), None, options)
    with _reading(str(path)):
        return _parsed(_bytes_of(file), _naming(file, within, options), options, attendance)


def read_tracks(
    paths: Sequence[Path],
    options: ReadOptions = _BY_CONTENT,
    *,
    within: Path | None = None,
    progress: Report | None = None,
) -> list[Recording]:
    """One meeting from its audio or video: a file that everyone shares, or one for each person."""
    call = call_of(paths[0]) if len(paths) > 1 else paths[0]
    attendance = _attendance(chat_beside(call), None, options)
    with _reading(str(paths[0])):
        transcript, digest = transcribed(paths, options, progress)
        naming = _naming(call, within, options)
        return _recordings([transcript], naming, digest, options, attendance)


def parse_recordings(
    data: bytes,
    name: str,
    options: ReadOptions = _BY_CONTENT,
    *,
    chat: bytes | None = None,
    attendees: bytes | None = None,
) -> list[Recording]:
    """As `read_recordings`, for a transcript in memory. Its name does not decide its format."""
    attendance = _attendance(chat, attendees, options)
    with _reading(name):
        naming = naming_of(PurePath(name), None, options.date_order)
        return _parsed(_bytes_of(data), naming, options, attendance)


def read_table(
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    options: ReadOptions = _BY_CONTENT,
    name: str = "table",
) -> list[Recording]:
    """The conversations in a table of Python values, by the same rules as for a CSV file."""
    attendance = _attendance(None, None, options)
    with _reading(name):
        transcripts = read_rows(columns, list(enumerate(rows, 1)), options, "row")
        naming = Naming(name, shortened(name), None, None, is_specific=True)
        return _recordings(transcripts, naming, None, options, attendance)


def cues_so_far(data: bytes, options: ReadOptions = _BY_CONTENT) -> list[Utterance]:
    """The speech in a caption file that its program is still writing. The last cue may grow."""
    transcript = read_growing(_bytes_of(data), options)
    name_people([transcript], options.speaker_pattern, checked=False)
    return [cue for cue in transcript.messages if isinstance(cue, Utterance)]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unreadable(f"{name}: {error.strerror or error}") from None
    except InputError as error:
        raise inside(name, error) from None


def _naming(file: Path, within: Path | None, options: ReadOptions) -> Naming:
    # Unlike `resolve`, this keeps the name of a link, which is the one that the user knows.
    folder = PurePath(abspath(within)) if within else None  # noqa: PTH100
    return naming_of(PurePath(abspath(file)), folder, options.date_order)  # noqa: PTH100


def _bytes_of(source: Path | bytes) -> bytes:
    # The size on disk refuses a huge file at once; the bounded read covers pipes.
    if isinstance(source, Path) and source.stat().st_size <= MAX_FILE_BYTES:
        with source.open("rb") as file:
            source = file.read(MAX_FILE_BYTES + 1)
    if isinstance(source, Path) or len(source) > MAX_FILE_BYTES:
        raise ReadError("file_too_large", f"the file is over {MAX_FILE_BYTES // 10**6} MB")
    return source


def _attendance(
    chat: Path | bytes | None, attendees: Path | bytes | None, options: ReadOptions
) -> Attendance:
    attendance = Attendance()
    if chat:
        with _reading(str(chat) if isinstance(chat, Path) else "the chat file"):
            attendance.chat = read_chat(lines_in(decoded(_bytes_of(chat), None)[0]))
    if attendees := attendees or (Path(options.attendees) if options.attendees else None):
        with _reading(str(attendees) if isinstance(attendees, Path) else "the attendees' file"):
            attendance.report = read_report(rows_in(_bytes_of(attendees)), options.date_order)
    return attendance


def _parsed(
    data: bytes, naming: Naming, options: ReadOptions, attendance: Attendance
) -> list[Recording]:
    digest = hashlib.sha256(data).hexdigest()
    return _recordings(read_transcripts(data, options), naming, digest, options, attendance)


def _recordings(
    transcripts: list[ParsedTranscript],
    naming: Naming,
    digest: str | None,
    options: ReadOptions,
    attendance: Attendance,
) -> list[Recording]:
    transcripts = [each for each in transcripts if each.messages]
    if not transcripts:
        raise InputError("no_speech", "no speech was found in it")
    many = len(transcripts) > 1
    transcripts = _chosen(transcripts, options.conversation)
    name_people(transcripts, options.speaker_pattern)
    if options.acts:
        for message in chain.from_iterable(each.messages for each in transcripts):
            if isinstance(message, Utterance):
                message.split = options.acts == "sentences"
    if len(transcripts) > 1:
        if attendance.report:
            raise _choose("attendees are one meeting's, and it has many", transcripts)
        attendance = Attendance()
    reported = (each.date for each in (attendance.report, attendance.chat) if each and each.date)
    date = naming.date or next(reported, None)
    ids = UniqueIds()
    recordings = []
    for each in transcripts:
        part = each.conversation if many else None
        title = naming.title if naming.is_specific else each.title or naming.title
        facts = {
            "title": shortened(f"{title or ''} {part or ''}"),
            "date": each.date or date,
            "series": naming.series,
            "language": options.language,
            "recording": digest and (_digest(f"{digest} {part}") if part else digest),
        }
        name = f"{naming.name}-{part}" if part else naming.name
        recordings.append(recording := Recording.of(each, name, facts, attendance))
        recording.id = ids.claim(recording.id)
    return recordings


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _chosen(
    transcripts: list[ParsedTranscript], conversation: str | None
) -> list[ParsedTranscript]:
    if conversation is None:
        return transcripts
    if chosen := [each for each in transcripts if each.conversation == conversation]:
        return chosen
    raise _choose(f"it has no conversation {quoted(conversation)}", transcripts)


def _choose(cause: str, transcripts: list[ParsedTranscript]) -> ReadError:
    names = [each.conversation for each in transcripts[:1000] if each.conversation]
    known = f"its conversations include {', '.join(map(quoted, names[:10]))}"
    return unreadable(f"{cause}: {known if names else 'it names none'}", "conversation", names)

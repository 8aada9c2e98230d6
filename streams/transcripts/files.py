"""From a file's bytes to its recordings."""

from pathlib import Path, PurePath

from assistant.errors import InputError
from streams.transcripts.formats import read_transcripts
from streams.transcripts.limits import MAX_FILE_BYTES
from streams.transcripts.options import ReadOptions
from streams.transcripts.recording import Recording
from streams.transcripts.transcript import Transcript, quoted, unreadable

_BY_CONTENT = ReadOptions()


def read_recordings(path: str | Path, options: ReadOptions = _BY_CONTENT) -> list[Recording]:
    """The meetings in a file: one, unless it is a table of many conversations.

    Raises:
        InputError: The file cannot be read. The message names the file, the line and the cause.
    """
    try:
        with Path(path).open("rb") as file:
            # The size on disk refuses a huge file at once; the bounded read covers pipes.
            if Path(path).stat().st_size > MAX_FILE_BYTES:
                raise _too_large(str(path))
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(f"{path}: {error.strerror or error}") from None
    return parse_recordings(data, str(path), options)


def parse_recordings(data: bytes, name: str, options: ReadOptions = _BY_CONTENT) -> list[Recording]:
    """As `read_recordings`, for a file in memory. Its name gives the ids, but not the format."""
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(name)
    stem = PurePath(name).stem
    try:
        transcripts = [each for each in read_transcripts(data, options) if each.messages]
        if not transcripts:
            raise InputError("no_speech", "no speech was found in it")
        many = len(transcripts) > 1
        recordings = [
            Recording.of(
                each, f"{stem}-{each.conversation}" if many and each.conversation else stem
            )
            for each in _chosen(transcripts, options.conversation)
        ]
    except InputError as error:
        raise InputError(error.code, f"{name}: {error}") from None
    ids = UniqueIds()
    for recording in recordings:
        recording.id = ids.claim(recording.id)
    return recordings


class UniqueIds:
    """Numbers the repeats of an id. Case is ignored, since ids may become file names.

    >>> ids = UniqueIds()
    >>> ids.claim("sync"), ids.claim("Sync"), ids.claim("sync")
    ('sync', 'Sync-2', 'sync-3')
    """

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        given = wanted
        while given.lower() in self._counts:
            self._counts[wanted.lower()] += 1
            given = f"{wanted[:120]}-{self._counts[wanted.lower()]}"
        self._counts[given.lower()] = 1
        return given


def _chosen(transcripts: list[Transcript], conversation: str | None) -> list[Transcript]:
    if conversation is None:
        return transcripts
    if chosen := [each for each in transcripts if each.conversation == conversation]:
        return chosen
    names = ", ".join(quoted(each.conversation) for each in transcripts[:10] if each.conversation)
    known = f"its conversations include {names}" if names else "it names none"
    raise unreadable(f"it has no conversation {quoted(conversation)}: {known}")


def _too_large(name: str) -> InputError:
    return InputError("file_too_large", f"{name}: the file is over {MAX_FILE_BYTES // 10**6} MB")

"""How commands take transcript files: their options, and reading many at once."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

import click

from assistant.errors import InputError
from assistant.messages import Message
from streams.audio.recording import group_recordings
from streams.audio.settings import MAX_PEOPLE, Progress, Report
from streams.cli.options import together
from streams.terminal import tell
from streams.transcripts import (
    MAX_FILE_BYTES,
    ReadOptions,
    Recording,
    parse_recordings,
    read_recordings,
    read_tracks,
)
from streams.transcripts.folders import contents_of
from streams.transcripts.jsonl import bounded_lines, is_message_line, line_messages
from streams.transcripts.naming import UniqueIds
from streams.transcripts.options import CHOICES, FORMATS
from streams.transcripts.recording import notes_of

_STDIN = Path("-")
_AS_MESSAGES = ReadOptions(), ReadOptions(input_format="jsonl")


def _column(role: str, holds: str) -> Callable[[Any], Any]:
    return click.option(f"--{role}-column", metavar="NAME", help=f"The table's column of {holds}.")


_options = together(
    click.option(
        "--input-format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="Overrule the format that is recognised from the content.",
    ),
    click.option("--encoding", metavar="NAME", help="Overrule the text encoding, as in cp1250."),
    click.option("--conversation", metavar="NAME", help="Read only this one of a file's many."),
    click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
    _column("speaker", "speakers"),
    _column("text", "what was said"),
    _column("start", "start times"),
    _column("end", "end times"),
    click.option(
        "--conversation-column",
        metavar="NAME",
        multiple=True,
        callback=lambda _context, _option, names: names or None,
        help="The table's column of conversations. Repeat it, or use commas, for several.",
    ),
    click.option(
        "--speaker-pattern",
        metavar="REGEX",
        help="Finds the name in a speaker's label, as '[A-Za-z]+' does in 1.Pink.7.",
    ),
    click.option(
        "--date-order",
        type=click.Choice(CHOICES["date_order"]),
        help="How to read a date such as 03/04/2031, where it matters.",
    ),
    click.option(
        "--time-unit",
        type=click.Choice(CHOICES["time_unit"]),
        help="The unit of times that are bare numbers.",
    ),
    click.option(
        "--acts",
        type=click.Choice(CHOICES["acts"]),
        help="Whether one dialogue act is a sentence, or a whole row.  [default: sentences]",
    ),
    click.option("--language", metavar="CODE", help="Overrule the detected language, as in ja."),
    click.option(
        "--attendees",
        type=click.Path(exists=True, dir_okay=False),
        help="Zoom's or Teams' attendance report, or a list of names, one on each line.",
    ),
    click.option(
        "--people",
        type=click.IntRange(1, MAX_PEOPLE),
        help="For audio and video: how many people speak.  [default: as many as are heard]",
    ),
    click.option(
        "--speech-model",
        metavar="NAME|DIR",
        help="For audio and video: tiny, base, small, or a CTranslate2 model's folder.",
    ),
    click.option(
        "--voice-model",
        type=click.Path(exists=True, dir_okay=False),
        help="For audio and video: the ONNX model that tells voices apart.",
    ),
)


def input_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the options for reading files, as one argument `read_options`."""

    @functools.wraps(command)
    def gathered(*arguments: Any, **given: Any) -> Any:
        options = ReadOptions(**{each.name: given.pop(each.name) for each in fields(ReadOptions)})
        return command(*arguments, read_options=options, **given)

    return _options(gathered)


class Failures:
    """Lets a command go on past bad input, and exit with status 1 on leaving the block."""

    def __init__(self) -> None:
        self.failures = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None and self.failures:
            raise click.exceptions.Exit(1)

    def fail(self, error: InputError | str) -> None:
        """Report something that went wrong with one input, and carry on with the others."""
        self.failures += 1
        tell(f"Error: {error}")


class Inputs(Failures):
    """The recordings in some files and folders, read one at a time, each with its own id.

    Progress, notes and failures go to standard error. A bad file is passed over, and makes the
    command exit with status 1 on leaving the block, so write results inside it:

        with Inputs(paths, read_options) as inputs:
            write([analyze(recording) for recording in inputs])

    `-` is all of standard input, read as a file, unless it is followed with `arriving`.
    `settings` are files that a folder may hold, but that the command reads for another purpose.
    """

    def __init__(
        self, paths: Iterable[str | Path], options: ReadOptions, settings: Iterable[Path] = ()
    ) -> None:
        super().__init__()
        self._options = options
        self._opening: list[bytes] = []  # what `arriving` has read of standard input
        self._within: dict[Path, Path] = {}  # the folder that was named, for the files found in it
        self.settings = [*settings, *([Path(options.attendees)] if options.attendees else [])]
        files = [file for path in paths for file in self._files_at(Path(path))]
        # Each person's recording of one call, named outright. The first stands for them all.
        groups = group_recordings(f for f in dict.fromkeys(files) if f not in self._within)
        self._tracks = {group[0]: group for group in groups if len(group) > 1}
        rest = {file for group in self._tracks.values() for file in group[1:]}
        self.files = [file for file in files if file not in rest]

    def __iter__(self) -> Iterator[Recording]:
        ids = UniqueIds()
        for number, file in enumerate(self.files, 1):
            if len(self.files) > 1:
                tell(f"[{number}/{len(self.files)}] {file}")
            try:
                recordings = self._read(file)
            except InputError as error:
                self.fail(error)
                continue
            for note in notes_of(recordings, "stdin" if file == _STDIN else str(file)):
                tell(note)
            for recording in recordings:
                recording.id = ids.claim(recording.id)
                yield recording

    def arriving(self) -> Iterator[Message] | None:
        """Each message as it comes, if the only input is standard input and that holds messages."""
        options = replace(self._options, language=None)
        if self.files != [_STDIN] or options not in _AS_MESSAGES:
            return None
        while not self._opening or self._opening[-1].isspace():
            self._opening.append(sys.stdin.buffer.readline(MAX_FILE_BYTES + 1))
        if not is_message_line(self._opening[-1]):
            return None
        lines = chain(self._opening, bounded_lines(sys.stdin.buffer))
        return line_messages(lines, "standard input", self.fail)

    def _read(self, file: Path) -> list[Recording]:
        if file in self._tracks:
            return read_tracks(self._tracks[file], self._options, progress=_shown_progress())
        if file == _STDIN:
            data = b"".join(self._opening) + sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
            return parse_recordings(data, "stdin", self._options)
        within = self._within.get(file)
        return read_recordings(file, self._options, within=within, progress=_shown_progress())

    def _files_at(self, path: Path) -> list[Path]:
        if not path.is_dir():
            return [path]
        files, copies, others = contents_of(path)
        files = [file for file in files if not any(map(file.samefile, self.settings))]
        self._within |= dict.fromkeys(files, path)
        if not files:
            self.fail(f"{path}: the folder holds no transcript files")
            return []
        for kind, passed in ("copies in other formats", copies), ("files of other kinds", others):
            if endings := sorted({file.suffix or file.name for file in passed}):
                tell(f"Note: {path}: {kind} were passed over ({', '.join(endings[:8])})")
        return files


def _shown_progress() -> Report:
    """Says how far a transcription has come, at each new step and each tenth of it."""
    shown: set[tuple[str, int]] = set()

    def show(progress: Progress) -> None:
        tenths = int(10 * progress.done / progress.total) if progress.total else 0
        if (progress.what, tenths) not in shown:
            shown.add((progress.what, tenths))
            tell(f"{progress.what}: {tenths}0%" if tenths else progress.what)

    return show

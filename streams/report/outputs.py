"""Writing analysed meetings in each format, to standard output, a file or a folder."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from assistant.errors import InputError
from assistant.events import Event, encode_event
from streams.report.digest import Digest
from streams.report.html import html_report
from streams.report.tables import TABLES, Table
from streams.terminal import tell


class Analysis(NamedTuple):
    """One meeting. Its events are computed as they are asked for."""

    id: str
    events: Iterable[Event]
    live: bool = False  # someone may be waiting for each event


class Output:
    """Where results go. No file is touched until there is something to put in it.

    Args:
        path: A file or a folder. None is standard output.
        inputs: Files that must never be written to. `-` stands for standard input.
    """

    def __init__(self, path: Path | None, inputs: Sequence[Path]) -> None:
        self._path = path
        self._inputs = {_identity(file) for file in inputs} - {None}
        self._check(path)

    def write_jsonl(self, meetings: Iterator[Analysis]) -> None:
        for first in meetings:
            with self._open(self._path) as file:
                for meeting in chain([first], meetings):
                    for event in meeting.events:
                        file.write(encode_event(event).decode() + "\n")
                        if meeting.live:
                            file.flush()

    def write_summaries(self, meetings: Iterator[Analysis]) -> None:
        from rich.console import Console

        from streams.report.summary import summary

        for first in meetings:
            with self._open(self._path) as file:
                console = Console(file=file)
                for meeting in chain([first], meetings):
                    console.print(summary(Digest(meeting.events), console.width), "")

    def write_tables(self, meetings: Iterator[Analysis], only: str | None) -> None:
        """Every table into a folder, or one into a file."""
        targets = {only or "utterances": self._path}
        if folder := self._folder():
            targets = {name: folder / f"{name}.csv" for name in ([only] if only else TABLES)}
            self._check(*targets.values())
        elif not only:
            tell("Note: this is the table of utterances. Choose with --table, or give -o FOLDER.")
        for first in meetings:
            with ExitStack() as stack:
                files = {name: stack.enter_context(self._open(to)) for name, to in targets.items()}
                tables = [Table(name, file) for name, file in files.items()]
                for meeting in chain([first], meetings):
                    for event in meeting.events:
                        for table in tables:
                            table.write(event, flush=meeting.live)

    def write_reports(self, meetings: Iterator[Analysis]) -> None:
        """One report into a file, or any number into a folder."""
        folder = self._folder()
        if not folder:
            if self._path is None and sys.stdout.isatty():
                raise InputError("no_output", "a report is a web page: save it with -o report.html")
            meetings = iter(found := list(islice(meetings, 2)))
            if len(found) > 1:
                raise InputError("no_output", "each meeting has its own report: give -o FOLDER")
        for meeting in meetings:
            page = html_report(list(meeting.events))
            with self._open(folder / f"{meeting.id}.html" if folder else self._path) as file:
                file.write(page)

    def _folder(self) -> Path | None:
        """The path, if it is a folder or a new name that has no ending such as `.csv`."""
        path = self._path
        if path is None or path.is_dir():
            return path
        return None if path.exists() or path.suffix[1:].isalpha() else path

    def _check(self, *paths: Path | None) -> None:
        for path in paths:
            if path and _identity(path) in self._inputs:
                raise InputError("output_is_input", f"{path} is an input: choose another -o")

    @contextmanager
    def _open(self, path: Path | None) -> Iterator[TextIO]:
        if path is None:
            # Data is UTF-8 with its own line ends, whatever the console's settings.
            stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="")
            try:
                yield stdout
            finally:
                stdout.detach()
            return
        self._check(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        tell(f"Wrote {path}")


def _identity(path: Path) -> tuple[int, int] | None:
    """What a file is under any of its names and links."""
    with suppress(OSError):
        status = os.fstat(0) if str(path) == "-" else path.stat()
        return status.st_dev, status.st_ino
    return None

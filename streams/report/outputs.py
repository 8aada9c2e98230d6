"""Writing analysed meetings in each format, to standard output, a file or a folder."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from assistant.errors import InputError
from assistant.events import encode_event
from streams.report.analysed import Analysed
from streams.report.meeting import html_report
from streams.terminal import data_output, tell

if TYPE_CHECKING:
    from assistant.series.meetings import SeriesMeeting
    from assistant.state import State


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

    @property
    def folder(self) -> Path | None:
        """The path, if it is a folder or a new name that has no ending such as `.csv`."""
        path = self._path
        if path is None or path.is_dir():
            return path
        return None if path.exists() or path.suffix[1:].isalpha() else path

    def write_jsonl(self, meetings: Iterator[Analysed]) -> None:
        for first in meetings:
            with self._open(self._path) as file:
                for each in chain([first], meetings):
                    for event in each.events:
                        file.write(encode_event(event).decode() + "\n")
                        if each.recording is None:
                            file.flush()

    def write_summaries(self, meetings: Iterator[Analysed]) -> None:
        from rich.console import Console

        from streams.report.summary import summary

        for first in meetings:
            with self._open(self._path, is_data=False) as file:
                console = Console(file=file)
                for each in chain([first], meetings):
                    meeting = each.finished()
                    console.print(summary(meeting.state(), meeting.history(), console.width), "")

    def write_tables(self, meetings: Iterator[Analysed], only: str | None) -> None:
        """Every table into a folder, or one into a file."""
        from streams.tables.columns import COLUMNS
        from streams.tables.csv_files import CsvTable
        from streams.tables.own_columns import laid_out
        from streams.tables.rows import rows_of

        targets = {only or "utterances": self._path}
        if folder := self.folder:
            targets = {name: folder / f"{name}.csv" for name in ([only] if only else COLUMNS)}
            self._check(*targets.values())
        elif not only:
            tell("Note: this is the table of utterances. Choose with --table, or give -o FOLDER.")
        for first in meetings:
            with ExitStack() as stack:
                tables = {}
                for name, path in targets.items():
                    file = stack.enter_context(self._open(path))
                    table = CsvTable(name, file, live=first.recording is None)
                    tables[name] = stack.enter_context(closing(table))
                for each in chain([first], meetings):
                    for name, row in rows_of(each, tables):
                        tables[name].write(laid_out(name, row, each.recording))

    def write_reports(self, meetings: Iterator[Analysed]) -> None:
        """Into a folder, each meeting's report and their series'. Into a file, one or the other."""
        from streams.report.series import series_report

        folder = self.folder
        if self._path is None and sys.stdout.isatty():
            raise InputError("no_output", "a report is a web page: save it with -o report.html")
        series: list[SeriesMeeting] = []
        names, ids = set[str | None](), set[str]()
        for each in meetings:
            meeting = each.finished()
            link = f"{meeting.id}.html"
            series.append(_in_series(meeting.state(), link if folder else None))
            names.add(meeting.description.series)
            ids.add(meeting.id.lower())
            if folder:
                self._write(folder / link, html_report(meeting))
        if len(series) > 1:
            page = series_report((len(names) == 1 and names.pop()) or "Meetings", series)
            name = next(n for n in ("series", f"series-of-{len(ids)}", "_series") if n not in ids)
            self._write(folder / f"{name}.html" if folder else self._path, page)
        elif series and not folder:
            self._write(self._path, html_report(meeting))

    def _write(self, path: Path | None, page: str) -> None:
        with self._open(path) as file:
            file.write(page)

    def _check(self, *paths: Path | None) -> None:
        for path in paths:
            if path and _identity(path) in self._inputs:
                raise InputError("output_is_input", f"{path} is an input: choose another -o")

    @contextmanager
    def _open(self, path: Path | None, *, is_data: bool = True) -> Iterator[TextIO]:
        if path is None and not is_data and sys.stdout.isatty():
            yield sys.stdout
        elif path is None:
            with data_output() as file:
                yield file
        else:
            self._check(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            tell(f"Wrote {path}")


def _in_series(state: "State", link: str | None) -> "SeriesMeeting":
    from assistant.series.meetings import SeriesMeeting

    title = state.title or state.meeting
    return SeriesMeeting.of(title, state.date, state.time, state.people, {}, link)


def _identity(path: Path) -> tuple[int, int] | None:
    """What a file is under any of its names and links."""
    with suppress(OSError):
        status = os.fstat(0) if str(path) == "-" else path.stat()
        return status.st_dev, status.st_ino
    return None

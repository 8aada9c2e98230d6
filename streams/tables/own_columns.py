"""The user's own columns, which come back beside ours."""

from collections.abc import Iterable, Iterator
from typing import Any

from streams.tables.columns import COLUMNS
from streams.tables.rows import Row
from streams.transcripts import Recording


def laid_out(table: str, row: Row, recording: Recording | None) -> Row:
    """Our columns, then the conversation's keys and, for an utterance, the rest of its row."""
    cells = {column: row.get(column) for column in COLUMNS[table]}
    for column, value in _own_cells(table, row, recording) if recording else ():
        cells[free_name(column, COLUMNS[table], "input")] = value
    return cells


def free_name(wanted: str, taken: Iterable[str], suffix: str) -> str:
    """
    >>> free_name("words", ["words"], "measured"), free_name("acts", ["words"], "measured")
    ('words_measured', 'acts')
    """
    while wanted in taken:
        wanted += f"_{suffix}"
    return wanted


def _own_cells(table: str, row: Row, recording: Recording) -> Iterator[tuple[str, Any]]:
    yield from recording.keys.items()
    source = recording.table
    if table == "utterances" and source and row["id"] in recording.rows:
        read = {source.roles.get(role) for role in ("speaker", "text", "start", "end")}
        for column, value in zip(
            source.columns, source.rows[recording.rows[row["id"]]], strict=False
        ):
            if column and not (column in read and column in COLUMNS[table]):
                yield column, value

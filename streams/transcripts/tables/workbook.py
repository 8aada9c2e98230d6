"""Excel workbooks. Each sheet with the right headings is read."""

import re
from datetime import timedelta
from io import BytesIO
from typing import Any

from assistant.errors import InputError
from streams.transcripts.limits import MAX_CELLS
from streams.transcripts.office import unzipped
from streams.transcripts.options import ReadOptions
from streams.transcripts.tables.columns import Row, find_header
from streams.transcripts.tables.rows import read_table
from streams.transcripts.transcript import Transcript, quoted, unreadable

# The address of a cell or row that is not empty.
_ADDRESS = re.compile(rb"""\sr\s?=\s?["']\$?([A-Za-z]{0,9})\$?(\d{1,20})["'][^<>]{0,200}+(?<!/)>""")


def read_workbook(data: bytes, options: ReadOptions) -> list[Transcript]:
    _check_extent(data)
    sheets = _sheets(data, options.sheet)
    readable = [name for name, rows in sheets.items() if find_header(rows, options) is not None]
    # With none, the first sheet's error says what was looked for.
    readable = readable or [name for name, rows in sheets.items() if rows][:1]
    others = ", ".join(
        quoted(name) for name, rows in sheets.items() if rows and name not in readable
    )
    transcripts = []
    for name in readable:
        try:
            found = read_table(sheets[name], options)
        except InputError as error:
            raise InputError(error.code, f"sheet {quoted(name)}: {error}") from None
        for transcript in found:
            if len(readable) > 1:
                transcript.conversation = "-".join(filter(None, [name, transcript.conversation]))
            if others:
                transcript.notes.append(
                    f"sheets without a column of speech were passed over: {others}"
                )
        transcripts += found
    return transcripts


def _check_extent(data: bytes) -> None:
    """The library lays a sheet out in full, so one stray far cell could take all memory."""
    with unzipped(data) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise unreadable("it is a zip file, but neither .docx nor .xlsx")
        cells = 0
        for part in archive.infolist():
            rows, columns = 0, set()
            for found in _ADDRESS.finditer(archive.read(part)):
                columns.add(found[1])
                rows = max(rows, int(found[2]))
            cells += rows * max(map(_column_number, columns), default=0)
            if cells > MAX_CELLS:
                cause = f"its sheets span more than {MAX_CELLS:,} cells: delete any stray far ones"
                raise InputError("file_too_large", cause)


def _column_number(letters: bytes) -> int:
    return sum(26**power * (code - 64) for power, code in enumerate(reversed(letters.upper())))


def _sheets(data: bytes, only: str | None) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [name for name in book.sheet_names if not only or name.lower() == only.lower()]
        if only and not names:
            known = ", ".join(map(quoted, book.sheet_names))
            raise unreadable(f"it has no sheet {quoted(only)}, only {known}")
        return {name: _rows(book.get_sheet_by_name(name)) for name in names}
    except (CalamineError, OverflowError) as error:
        raise unreadable(f"it is not an intact .xlsx file ({error})") from None


def _rows(sheet: Any) -> list[Row]:
    grid = sheet.to_python(skip_empty_area=False)
    # A name merged down several rows belongs to each. Speech merged so is said once.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(grid) and left < len(grid[top]):
            for cells in grid[top + 1 : bottom + 1]:
                if sum(cell != "" for cell in cells) and len(str(grid[top][left]).split()) <= 4:
                    cells[left] = grid[top][left]
    return [
        (place, [_clock(cell) if isinstance(cell, timedelta) else cell for cell in cells])
        for place, cells in enumerate(grid, 1)
        if cells.count("") < len(cells)
    ]


def _clock(duration: timedelta) -> str:
    minutes, rest = divmod(round(duration.total_seconds(), 3), 60)
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:06.3f}"

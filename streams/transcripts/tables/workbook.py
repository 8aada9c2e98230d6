"""Excel workbooks. Each sheet with the right headings is read."""

from io import BytesIO
from typing import Any

from assistant.errors import InputError
from streams.transcripts.errors import inside, quoted, unreadable
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript, with_notes
from streams.transcripts.tables.cells import Row
from streams.transcripts.tables.columns import columns_of, find_header
from streams.transcripts.tables.extent import check_extent
from streams.transcripts.tables.rows import read_sheet


def read_workbook(data: bytes, options: ReadOptions) -> list[ParsedTranscript]:
    sheets = sheets_of(data, options)
    readable = [name for name, rows in sheets.items() if find_header(rows, options) is not None]
    # With none, the first sheet's error says what was looked for.
    readable = readable or [name for name, rows in sheets.items() if rows][:1]
    others = ", ".join(
        quoted(name) for name, rows in sheets.items() if rows and name not in readable
    )
    transcripts = []
    for name in readable:
        try:
            found = read_sheet(sheets[name], options)
        except InputError as error:
            raise inside(f"sheet {quoted(name)}", error) from None
        for transcript in found if len(readable) > 1 else ():
            transcript.conversation = "-".join(filter(None, [name, transcript.conversation]))
        transcripts += found
    note = f"sheets without a column of speech were passed over: {others}"
    return with_notes(transcripts, [note] if others else [])


def sheets_of(data: bytes, options: ReadOptions) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_extent(data)
    only = options.sheet
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [name for name in book.sheet_names if not only or name.lower() == only.lower()]
        if only and not names:
            known = ", ".join(map(quoted, book.sheet_names))
            raise unreadable(
                f"it has no sheet {quoted(only)}, only {known}", "sheet", book.sheet_names
            )
        return {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True), options)
            for name in names
        }
    except (CalamineError, OverflowError) as error:
        raise unreadable(f"it is not an intact .xlsx file ({error})") from None


def _rows(sheet: Any, options: ReadOptions) -> list[Row]:
    rows = [
        (place, cells)
        for place, cells in enumerate(sheet.to_python(skip_empty_area=False), 1)
        if cells.count("") < len(cells)
    ]
    # A name merged down several rows belongs to each of them.
    if sheet.merged_cell_ranges and (header := find_header(rows, options)) is not None:
        for column in columns_of(rows[header][1], options)["speaker"]:
            bottoms = {
                top: end[0] for (top, left), end in sheet.merged_cell_ranges if left == column
            }
            name, bottom = "", -1
            for place, cells in rows:
                if place - 1 <= bottom:
                    cells[column] = name
                else:
                    name, bottom = cells[column], bottoms.get(place - 1, -1)
    return list(rows)

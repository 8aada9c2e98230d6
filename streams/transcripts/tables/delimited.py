"""CSV and TSV, with whichever separator the user's spreadsheet chose."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO

from streams.transcripts.limits import MAX_FILE_BYTES
from streams.transcripts.options import ReadOptions
from streams.transcripts.tables.columns import HEADER_ROWS, Row, columns_of, find_header
from streams.transcripts.tables.rows import read_table
from streams.transcripts.transcript import Transcript, at

_SEPARATORS = "\t,;|"
_HEAD_CHARS = 100_000


def separator_of(text: str, options: ReadOptions) -> str | None:
    """The separator that shows most headings or, failing that, makes even columns.

    None means that the text is no table. (csv.Sniffer is misled by titles and by speech.)
    """
    samples = {separator: _head(text, separator) for separator in _SEPARATORS}
    headed = {
        separator: score
        for separator, rows in samples.items()
        if (score := _header_score(rows, options))
    }
    if headed:
        return max(headed, key=headed.__getitem__)
    return next((each for each, rows in samples.items() if _is_even(rows, each)), None)


def read_delimited(text: str, separator: str, options: ReadOptions) -> list[Transcript]:
    csv.field_size_limit(MAX_FILE_BYTES)
    rows = _unquoted(text) if separator == "\t" else None
    rows = rows or list(_rows(text, separator, strict=True))
    if separator == "|":  # a Markdown table rules off its headings
        rows = [row for row in rows if "".join(row[1]).strip("-: ")]
    header = find_header(rows, options)
    if header is not None:
        _mend(rows, header, separator, options)
    return read_table(rows, options)


def _head(text: str, separator: str) -> list[Row]:
    rows = zip(range(HEADER_ROWS), _rows(text[:_HEAD_CHARS], separator, strict=False), strict=False)
    return [row for _, row in rows]


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(StringIO(text), delimiter=separator, strict=strict, skipinitialspace=True)
    place = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield place, cells
            place = reader.line_num + 1
    except csv.Error as error:
        cause = f'a quotation mark is unmatched ({error}); inside a quoted cell, write it as ""'
        raise at(place, cause, "row") from None


def _unquoted(text: str) -> list[Row] | None:
    """The rows of a TSV file whose quotation marks are part of the speech, if it is one."""
    rows = [(n, line.split("\t")) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    quoted = [cell for _, cells in rows for cell in cells if cell.startswith('"')]
    if all(cell.endswith('"') and '"' not in cell[1:-1].replace('""', "") for cell in quoted):
        return None
    # A quoted cell that runs over several lines would leave uneven rows.
    widths = [len(cells) for _, cells in rows]
    return list(rows) if len(set(widths[widths.index(max(widths)) :])) == 1 else None


def _header_score(rows: list[Row], options: ReadOptions) -> tuple[int, int] | None:
    """The roles and cells in the header, if the rows below bear out that it is one."""
    header = find_header(rows, options)
    if header is None:
        return None
    headings, body = rows[header][1], [cells for _, cells in rows[header + 1 :]]
    roles = sum(map(bool, columns_of(headings, options).values()))
    if len(headings) == 1:
        borne_out = headings[0].strip().lower() in ("text", "message")
    elif roles > 1:
        borne_out = header == 0 or sum(not _is_labelled(c[:1]) for c in body) >= len(body) / 2
    else:  # as in a title such as "Transcript, 4 March"
        fitting = sum(len(c) == len(headings) and not _is_labelled(c[:1]) for c in body)
        borne_out = fitting >= 0.8 * len(body)
    return (roles, len(headings)) if borne_out else None


def _is_even(rows: list[Row], separator: str) -> bool:
    """Whether nearly all rows have as many cells, and are not lines of `Name: text`."""
    if len(rows) < 2:
        return False
    width, count = Counter(len(cells) for _, cells in rows).most_common(1)[0]
    labelled = sum(_is_labelled(cells[:2]) for _, cells in rows)
    if width < 2 or count < 0.8 * len(rows) or labelled > len(rows) / 3:
        return False
    # Sentences have commas too, but then no column is all names or all times.
    columns = zip(*(cells for _, cells in rows if len(cells) == width), strict=True)
    familiar = len(rows[0][1]) == width and columns_of(rows[0][1], ReadOptions())["speaker"]
    return separator == "\t" or bool(familiar) or (count > 2 and any(map(_is_terse, columns)))


def _is_labelled(cells: Sequence[str]) -> bool:
    return any(": " in cell or cell.rstrip().endswith(":") for cell in cells)


def _is_terse(column: tuple[str, ...]) -> bool:
    short = all(
        0 < len(cell.split()) <= 3 and not cell.endswith((".", "?", "!")) for cell in column
    )
    return short and (len(set(column)) < len(column) or column[-1][0].isdigit())


def _mend(rows: list[Row], header: int, separator: str, options: ReadOptions) -> None:
    """Put back together last cells that a separator in unquoted speech has cut up."""
    headings = rows[header][1]
    width = len(headings)
    speech_is_last = columns_of(headings, options)["text"][0] == width - 1
    for index in range(header + 1, len(rows)):
        place, cells = rows[index]
        if len(cells) > width and any(map(str.strip, cells[width:])):
            if not speech_is_last:
                cause = f"it has {len(cells)} cells under {width} headings"
                raise at(
                    place, f"{cause}: put quotation marks round text with `{separator}`", "row"
                )
            speech = f"{separator} ".join(cells[width - 1 :]).rstrip()
            rows[index] = place, [*cells[: width - 1], speech]

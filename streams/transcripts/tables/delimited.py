"""CSV and TSV, with whichever separator the user's spreadsheet chose."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from streams.transcripts.errors import at, noted
from streams.transcripts.limits import HEAD_CHARS, MAX_FILE_BYTES
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript, heading_note, with_notes
from streams.transcripts.tables.cells import Row
from streams.transcripts.tables.columns import HEADER_ROWS, columns_of, find_header
from streams.transcripts.tables.rows import read_sheet

_SEPARATORS = "\t,;|"
_LINES_AT_ONCE = 500  # the most in one cell, which bounds the search for a closing quotation mark


def headed_separator(text: str, options: ReadOptions) -> str | None:
    """The separator that shows most headings. (csv.Sniffer is misled by titles and by speech.)"""
    scores = {
        separator: score
        for separator in _SEPARATORS
        if (score := _header_score(_head(text, separator), options))
        # A document may have a table of decisions or tasks above its turns.
        and (separator in ",;" or _is_mostly_table(text, separator, options))
    }
    return max(scores, key=scores.__getitem__, default=None)


def even_separator(text: str) -> str | None:
    """The separator that makes even columns, for a table whose headings are not known."""
    even = (each for each in _SEPARATORS if _is_even(_head(text, each), each))
    return next(
        (each for each in even if each in ",;" or _is_mostly_table(text, each, ReadOptions())), None
    )


def read_delimited(text: str, separator: str, options: ReadOptions) -> list[ParsedTranscript]:
    csv.field_size_limit(MAX_FILE_BYTES)
    unmatched: list[int] = []
    rows = _unquoted(text) if separator == "\t" else None
    rows = rows or list(_rows(text, separator, unmatched))
    notes = noted("an unmatched quotation mark was left out", unmatched, "row")
    if separator == "|":  # a Markdown table rules off its headings, and may have text around it
        notes += heading_note((place for place, cells in rows if len(cells) == 1), "row")
        rows = [row for row in rows if len(row[1]) > 1 and "".join(row[1]).strip("-: ")]
    header = find_header(rows, options)
    if header is not None:
        notes += _rejoin_speech(rows, header, separator, options)
    return with_notes(read_sheet(rows, options), notes)


def rows_of(text: str, separator: str) -> list[Row]:
    return list(_rows(text, separator, []))


def _is_mostly_table(text: str, separator: str, options: ReadOptions) -> bool:
    """Whether the text is a table, give or take a title, or else holds a table of turns."""
    outside = sum(len(line) for line in text.split("\n") if separator not in line)
    if outside < len(text) / 4:
        return True
    rows = _head(text, separator)
    header = find_header(rows, options)
    found = columns_of(() if header is None else rows[header][1], options)
    return bool(found["speaker"]) and (outside < len(text) / 2 or header == 0 or len(text) < 500)


def _head(text: str, separator: str) -> list[Row]:
    return list(islice(_rows(text[:HEAD_CHARS], separator, []), HEADER_ROWS))


def _rows(text: str, separator: str, unmatched: list[int]) -> Iterator[Row]:
    """The rows that are not blank. One with an unmatched quotation mark ends with its line."""
    lines = text.split("\n")
    done = 0
    while done < len(lines):
        begin = done
        rest = (lines[i] + "\n" for i in range(begin, min(len(lines), begin + _LINES_AT_ONCE)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield done + 1, cells
                done = begin + reader.line_num
        except csv.Error:
            if done == begin:  # otherwise the row is tried again, with more lines to end in
                done += 1
                unmatched.append(done)
                cells = lines[done - 1].split(separator)
                yield done, [cell.strip().strip('"') for cell in cells]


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
    roles = sum(
        bool(found) for role, found in columns_of(headings, options).items() if role != "group"
    )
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


def _rejoin_speech(rows: list[Row], header: int, separator: str, options: ReadOptions) -> list[str]:
    """Put back together speech that a separator has cut up, for want of quotation marks."""
    headings = rows[header][1]
    width = len(headings)
    first = columns_of(headings, options)["text"][0]
    mended = []
    for index in range(header + 1, len(rows)):
        place, cells = rows[index]
        if len(cells) > width and any(map(str.strip, cells[width:])):
            after = first + 1 + len(cells) - width
            # Digits in the surplus cells may be the rest of a time with a decimal comma.
            if first < width - 1 and not any(map(str.isalpha, cells[after - 1])):
                cause = f"it has {len(cells)} cells under {width} headings"
                raise at(place, f"{cause}: put quotation marks round any with `{separator}`", "row")
            speech = f"{separator} ".join(cells[first:after]).rstrip()
            rows[index] = place, [*cells[:first], speech, *cells[after:]]
            mended += [place] * (first < width - 1)
    return noted(f"surplus cells were read as speech with `{separator}` in it", mended, "row")

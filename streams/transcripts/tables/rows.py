"""From rows under headings to transcripts, one for each conversation."""

from collections.abc import Sequence
from typing import Any

from assistant.errors import InputError
from streams.transcripts.options import ReadOptions
from streams.transcripts.tables.columns import (
    Row,
    check_choices,
    columns_of,
    find_header,
    no_header,
    unit_of,
)
from streams.transcripts.tables.times import Timing
from streams.transcripts.transcript import Cue, Transcript, heading_note, listed, spell_alike

# How databases and data frames write a missing name. "Nan" and "NA" could be someone's.
_NOBODY = frozenset({"", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None", "\\N", "-"})


def read_table(rows: list[Row], options: ReadOptions) -> list[Transcript]:
    """Read rows that are not blank, finding the headings among them."""
    header = find_header(rows, options)
    if header is not None:
        headings = rows[header][1]
        notes = heading_note([place for place, _ in rows[:header]], "row")
        body = [row for row in rows[header + 1 :] if row[1] != headings]  # as in joined files
    elif options.text_column and options.text_column.isdecimal():
        headings = [""] * max((len(cells) for _, cells in rows), default=0)
        notes, body = ["no headings were recognised, so the first row was read as speech"], rows
    else:
        raise no_header(rows, options)
    return read_rows(headings, body, options, "row", notes)


def read_rows(
    headings: Sequence[Any],
    rows: list[Row],
    options: ReadOptions,
    unit: str,
    notes: Sequence[str] = (),
) -> list[Transcript]:
    check_choices(headings, options)
    chosen = {
        role: next((i for i in found if any(_text(c) for c in _cells(rows, i))), None)
        for role, found in columns_of(headings, options).items()
    }
    column = {role: _cells(rows, index) for role, index in chosen.items()}
    cues = [
        Cue(place, None if (name := _text(speaker)) in _NOBODY else name, _text(text))
        for (place, _), speaker, text in zip(rows, column["speaker"], column["text"], strict=True)
    ]
    if rows and chosen["text"] is None:
        raise InputError("no_speech", f"every {unit}'s text is empty")
    notes = list(notes)
    if unit == "row":
        notes += spell_alike(cues)
        if silent := [cue.place for cue in cues if not cue.text]:
            notes.append(f"passed over for having no text: {listed(silent, unit)}")
        if chosen["speaker"] is None and len(headings) > 1:
            notes.append("no column of speakers was recognised: --speaker-column names one")

    groups = _conversations(column["conversation"], cues)
    starts, ends = (_with_dates(column["date"], column[role]) for role in ("start", "end"))
    cells = [
        cell if cue.text else None
        for cue, start, end in zip(cues, starts, ends, strict=True)
        for cell in (start, end)
    ]
    heading = "" if chosen["start"] is None else headings[chosen["start"]]
    timing = Timing(options.time_unit or unit_of(heading), options.date_order, unit)
    timing.apply(cues, cells, list(groups.values()))

    transcripts = []
    for name, members in groups.items():
        transcript = Transcript.of((cues[i] for i in members), unit, notes + timing.notes)
        transcript.conversation, transcript.order = name or None, "time"
        transcripts.append(transcript)
    return transcripts


def _conversations(names: list[Any], cues: list[Cue]) -> dict[str, list[int]]:
    """Each conversation's rows."""
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(_filled_down(names)):
        if cues[index].text:
            groups.setdefault(name, []).append(index)
    return groups


def _cells(rows: list[Row], index: int | None) -> list[Any]:
    if index is None:
        return [None] * len(rows)
    return [cells[index] if index < len(cells) else None for _, cells in rows]


def _with_dates(dates: list[Any], times: list[Any]) -> list[Any]:
    """Times of day joined to a column of dates, where that tells one day from another."""
    if len({_text(date) for date in dates} - {""}) < 2:
        return times
    clocks = list(map(_text, times))
    first = next(filter(None, clocks), "")
    if ":" not in first[:3] or first.startswith(("0:", "00:")):  # from the meeting's start
        return times
    days = _filled_down(dates)
    return [clock and f"{day} {clock}" for day, clock in zip(days, clocks, strict=True)]


def _filled_down(cells: list[Any]) -> list[str]:
    """People often write a date or a conversation's name only on its first row."""
    last = ""
    return [last := _text(cell) or last for cell in cells]


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)

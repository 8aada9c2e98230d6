"""From rows under headings to transcripts, one for each conversation."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from streams.transcripts.errors import Guess, ReadError, noted
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import Cue, ParsedTranscript, Table, heading_note
from streams.transcripts.people import spell_alike
from streams.transcripts.tables.cells import Row, column_of, filled_down, text_of
from streams.transcripts.tables.columns import (
    check_choices,
    columns_of,
    find_header,
    implied_headings,
    is_word_column,
    no_header,
    unit_of,
)
from streams.transcripts.tables.conversations import check_is_one, conversations, key_columns
from streams.transcripts.tables.times import Timing
from streams.transcripts.words import Word, runs

# How databases and data frames write a missing name. "Nan" and "NA" could be someone's.
_NOBODY = frozenset({"", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None", "\\N", "-"})
_ROLES = ("text", "speaker", "start", "end", "date", "punctuation")


def read_sheet(rows: list[Row], options: ReadOptions) -> list[ParsedTranscript]:
    """Read rows that are not blank, finding the headings among them."""
    header = find_header(rows, options)
    headings: Sequence[Any]
    if header is not None:
        headings = rows[header][1]
        notes = heading_note([place for place, _ in rows[:header]], "row")
        body = [row for row in rows[header + 1 :] if row[1] != headings]  # as in joined files
        return read_rows(headings, body, options, "row", notes)
    if options.text_column and options.text_column.isdecimal():
        headings = [""] * max((len(cells) for _, cells in rows), default=0)
    elif not (headings := implied_headings(rows)):
        raise no_header(rows, options)
    note = "no headings were recognised, so the first row was read as speech"
    return read_rows(headings, rows, options, "row", [note])


def read_rows(
    headings: Sequence[Any],
    rows: list[Row],
    options: ReadOptions,
    unit: str,
    notes: Sequence[str] = (),
) -> list[ParsedTranscript]:
    check_choices(headings, options)
    found = columns_of(headings, options)
    if rows and not found["text"]:
        raise no_header([(1, headings)], options)
    chosen = {role: _best_filled(rows, found[role], role) for role in _ROLES}
    if chosen["text"] is None:
        raise ReadError(
            "no_speech", f"every {unit}'s text is empty" if rows else "it has no speech"
        )
    column = {role: column_of(rows, index) for role, index in chosen.items()}
    cues = [
        Cue(place, None if (name := text_of(speaker)) in _NOBODY else name, text_of(text))
        for (place, _), speaker, text in zip(rows, column["speaker"], column["text"], strict=True)
    ]
    notes = [
        *notes,
        *noted("passed over for having no text", (c.place for c in cues if not c.text), unit),
    ]
    if unit == "row":
        notes += spell_alike(cues)
        if chosen["speaker"] is None and len(headings) > 1 and not options.speaker_column:
            notes.append(Guess("no column of speakers was recognised", "speaker_column"))

    keys, guess = key_columns(headings, rows, cues, options)
    groups = conversations(rows, cues, keys)
    starts, ends = (_with_dates(column["date"], column[role]) for role in ("start", "end"))
    cells = [
        cell if cue.text else None
        for cue, start, end in zip(cues, starts, ends, strict=True)
        for cell in (start, end)
    ]
    heading = "" if chosen["start"] is None else headings[chosen["start"]]
    timing = Timing(options.time_unit or unit_of(heading), options.date_order, unit)
    dates = timing.apply(cues, cells, list(groups.values()), column["date"])
    if len(groups) == 1 and not options.conversation_column:
        check_is_one(headings, rows, cues, {i for i in chosen.values() if i is not None})

    names = [each if isinstance(each, str) else text_of(each) for each in headings]
    roles = {role: names[index] for role, index in chosen.items() if index is not None}
    table = Table(names, [cells for _, cells in rows], roles)
    index_at = {place: index for index, (place, _) in enumerate(rows)}
    transcripts = []
    for (key, members), date in zip(groups.items(), dates, strict=True):
        said = [cues[i] for i in members]
        if is_word_column(headings[chosen["text"]]):
            said = _regrouped(said, [column["punctuation"][i] for i in members])
        transcript = ParsedTranscript.of(said, unit, notes + guess + timing.notes)
        transcript.conversation, transcript.order = "-".join(filter(None, key)) or None, "time"
        transcript.table, transcript.date = table, date
        transcript.rows = [index_at[place] for place in transcript.places]
        for index, name in zip(keys, key, strict=True):
            (cell,) = column_of([rows[members[0]]], index)
            transcript.keys[table.columns[index]] = cell if text_of(cell) == name else name
        transcripts.append(transcript)
    return transcripts


def _best_filled(rows: list[Row], candidates: list[int], role: str) -> int | None:
    """The likeliest of a role's columns, passing over any that is mostly empty beside another."""
    if len(candidates) == 1:
        return candidates[0] if any(map(text_of, column_of(rows, candidates[0]))) else None
    counts = {i: sum(bool(text_of(cell)) for cell in column_of(rows, i)) for i in candidates}
    enough = max(counts.values(), default=0) * (0.5 if role != "speaker" else 0.7)
    return next((i for i, count in counts.items() if count > enough), None)


def _regrouped(words: list[Cue], marks: list[Any]) -> list[Cue]:
    """Utterances from a table that has a row for each word."""
    cues = []
    for _, turn in groupby(zip(words, marks, strict=True), lambda pair: pair[0].speaker):
        pairs = list(turn)
        spoken = (Word(w.speaker, w.text + text_of(mark), w.start, w.end) for w, mark in pairs)
        cues += [Cue(pairs[0][0].place, *run) for run in runs(spoken, sentences=True)]
    return cues


def _with_dates(dates: list[Any], times: list[Any]) -> list[Any]:
    """Times of day joined to a column of dates, where that tells one day from another."""
    if len(set(map(text_of, filter(None, dates))) - {""}) < 2:
        return times
    clocks = list(map(text_of, times))
    first = next(filter(None, clocks), "")
    if ":" not in first[:3] or first.startswith(("0:", "00:")):  # from the meeting's start
        return times
    days = filled_down(dates)
    return [clock and f"{day} {clock}" for day, clock in zip(days, clocks, strict=True)]

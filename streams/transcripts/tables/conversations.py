"""Which rows of a table make up each conversation."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from streams.transcripts.errors import Guess, quoted, unreadable
from streams.transcripts.options import NO_COLUMN, ReadOptions
from streams.transcripts.parsed import Cue
from streams.transcripts.tables.cells import Row, column_of, filled_down
from streams.transcripts.tables.columns import columns_of

Key = tuple[str, ...]

_MOST_COLUMNS = 30  # that are searched for a key that no heading gives away


def key_columns(
    headings: Sequence[Any], rows: list[Row], cues: list[Cue], options: ReadOptions
) -> tuple[list[int], list[str]]:
    """The columns that together name a row's conversation, and a note if they are a guess."""
    found = columns_of(headings, options)
    if options.conversation_column:
        return found["conversation"], []
    filled = {
        i: names
        for role in ("conversation", "part", "group")
        for i in found[role]
        if any(names := filled_down(column_of(rows, i)))
    }
    if named := [i for i in found["conversation"] if i in filled]:
        return named[:1], []
    # A team may be who talked together, or just something about each speaker.
    groups = [i for i in found["group"] if i in filled and _are_conversations(filled[i], cues)]
    keys = sorted({*found["part"], *groups} & filled.keys())
    if len(set(zip(*(filled[i] for i in keys), strict=True))) < 2:
        return keys, []
    shown = " and ".join(quoted(headings[i]) for i in keys)
    return keys, [Guess(f"conversations were told apart by {shown}", "conversation_column")]


def conversations(rows: list[Row], cues: list[Cue], keys: list[int]) -> dict[Key, list[int]]:
    """Each conversation's rows that have text."""
    names = [filled_down(column_of(rows, index)) for index in keys]
    groups: dict[Key, list[int]] = {}
    for index, cue in enumerate(cues):
        if cue.text:
            groups.setdefault(tuple(column[index] for column in names), []).append(index)
    return groups


def check_is_one(headings: Sequence[Any], rows: list[Row], cues: list[Cue], used: set[int]) -> None:
    """Refuse a table in which people, or the clock, start afresh whenever some column changes."""
    for index in range(min(len(headings), _MOST_COLUMNS)):
        blocks = [] if index in used else _blocks(filled_down(column_of(rows, index)), cues)
        if len(blocks) < 2:
            continue
        people = [{cue.speaker for cue in block} - {None} for block in blocks]
        strangers = sum(map(len, people)) == len(set().union(*people))
        restarts = all(
            (before[-1].start or 0) > 2 * after[0].start + 5
            if after[0].start is not None
            else False
            for before, after in pairwise(blocks)
        )
        if _talk_together(blocks) and (restarts or (strangers and len(blocks) > 2)):
            cause = (
                f"it seems to hold {len(blocks):,} conversations, one for each "
                f"{quoted(headings[index])}: name the columns that tell them apart, "
                f"or `{NO_COLUMN}` if it is one"
            )
            others = [str(each) for i, each in enumerate(headings) if i != index and each]
            raise unreadable(
                cause, "conversation_column", [str(headings[index]), *others, NO_COLUMN]
            )


def _are_conversations(names: list[str], cues: list[Cue]) -> bool:
    blocks = _blocks(names, cues)
    return bool(blocks) and _talk_together(blocks)


def _blocks(names: list[str], cues: list[Cue]) -> list[list[Cue]]:
    """The rows of each value, if they all lie together."""
    blocks: dict[str, list[Cue]] = {}
    for name, run in groupby(zip(names, cues, strict=True), lambda pair: pair[0]):
        if name in blocks:
            return []
        blocks[name] = [cue for _, cue in run]
    return list(blocks.values())


def _talk_together(blocks: list[list[Cue]]) -> bool:
    return sum(len({cue.speaker for cue in block}) > 1 for block in blocks) > 0.7 * len(blocks)

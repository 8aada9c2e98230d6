"""A JSON object's text, speaker and times, found by the same names as a table's columns."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from streams.transcripts.errors import unreadable
from streams.transcripts.options import ReadOptions
from streams.transcripts.tables.columns import columns_of, unit_of
from streams.transcripts.words import Word, runs

Record = dict[str, Any]

WORD_LISTS = ("words", "word_segments", "elements", "tokens", "items", "segs")
_BEST_GUESS = ("alternatives", "nBest")
# What stands for an object that is given where a name, a text or a time is expected.
_INNER = ("name", "displayName", "display_name", "full_name", "relative", "text", "content", "id")
_SPANS = {"timestamps": ("from", "to"), "timestamp": (0, 1), "time": ("start", "end")}
_NESTED = frozenset({*_BEST_GUESS, *_SPANS, "channelTag"})
_ROLES = ("text", "speaker", "start", "end")
_MARKS = frozenset(".,?!")
_NOT_SAID = ("audio_event", "spacing")


def flat(segment: Record) -> Record:
    """A segment with its best alternative, and any pair of times, as fields of its own."""
    if _NESTED.isdisjoint(segment):
        return segment
    for key in _BEST_GUESS:
        if isinstance(guesses := segment.get(key), list) and guesses:
            segment = segment | object_of(guesses[0])
    for key, ends in _SPANS.items():
        if isinstance(span := segment.get(key), dict | list):
            pair = dict(enumerate(span)) if isinstance(span, list) else span
            if ends[0] in pair:
                segment = {"start": pair[ends[0]], "end": pair.get(ends[1])} | segment | {key: None}
    if "channelTag" in segment:  # Google, with someone on each channel
        segment = {"speakerTag": f"channel {segment['channelTag']}"} | segment
    return segment


def field_of(record: Record, role: str) -> Any:
    return _first(record, fields_of(tuple(record))[role])


def _first(record: Record, fields: list[str]) -> Any:
    for field in fields:
        value = record[field]
        if type(value) in (dict, list):
            value = scalar(value)
        if value is not None and value != "":
            return value
    return None


@lru_cache(maxsize=256)
def _reading(keys: tuple[str, ...]) -> tuple[dict[str, list[str]], int]:
    """The fields of a word with these keys, and how many of its times' units make a second."""
    fields = fields_of(keys)
    text = [key for key in ("punctuated_word", *fields["text"], "value") if key in keys]
    return fields | {"text": text}, 1000 if "ms" in map(unit_of, fields["start"]) else 1


@lru_cache(maxsize=256)
def fields_of(keys: tuple[str, ...]) -> dict[str, list[str]]:
    found = columns_of(keys, ReadOptions())
    return {role: [keys[index] for index in indices] for role, indices in found.items()}


def scalar(value: Any) -> Any:
    if isinstance(value, dict):
        if value.keys() & {"seconds", "nanos"}:
            whole, nanos = (seconds_of(value.get(key)) or 0 for key in ("seconds", "nanos"))
            return whole + nanos / 1e9
        value = next((value[key] for key in _INNER if value.get(key) is not None), None)
    return None if isinstance(value, dict | list) else value


def words_in(records: Iterable[Record], per_second: int = 1) -> list[Word]:
    """Punctuation that is an item of its own joins the word before."""
    words: list[Word] = []
    for keys, alike in groupby(map(flat, records), tuple):
        fields, per_unit = _reading(keys)
        run, scale = list(alike), max(per_second, per_unit)
        texts, speakers, starts, ends = (_values(run, fields[role]) for role in _ROLES)
        starts, ends = ([seconds_of(t, scale) for t in times] for times in (starts, ends))
        texts = [str(text or "").strip() for text in texts]
        speakers = [None if speaker is None else str(speaker) for speaker in speakers]
        for record, word in zip(run, map(Word, speakers, texts, starts, ends), strict=True):
            text, kind = word.text, record.get("type")
            is_mark = text in _MARKS or (word.start is None and not any(map(str.isalnum, text)))
            if words and (is_mark or kind in ("punctuation", "punct")):
                if text and len(words[-1].text) < 200:
                    words[-1] = words[-1]._replace(text=words[-1].text + text)
            elif text and kind not in _NOT_SAID:
                words.append(word)
    return words


def _values(records: list[Record], fields: list[str]) -> list[Any]:
    """Each record's first value among some fields. Nearly always the first field has them all."""
    if not fields:
        return [None] * len(records)
    values = list(map(itemgetter(fields[0]), records))
    if {*map(type, values)} <= {str, int, float} and "" not in values:
        return values
    return [_first(record, fields) for record in records]


def regrouped(words: Iterable[Word]) -> list[Record]:
    return records_of(runs(words, sentences=True))


def records_of(words: Iterable[Word]) -> list[Record]:
    return [word._asdict() for word in words]


def seconds_of(value: Any, per_second: int = 1) -> float | None:
    if type(value) is float or value is None:
        return value and value / per_second
    try:
        return float(value.removesuffix("s") if isinstance(value, str) else value) / per_second
    except (TypeError, ValueError, OverflowError):
        return None


def start_of(word: Word) -> float:
    return word.start or 0.0


def object_of(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Record]:
    if value is None:
        return []
    if not isinstance(value, list) or {*map(type, value)} - {dict}:
        raise unreadable("a list of words or segments in it holds something else")
    return value

"""Finding the segments in a JSON document, and reading them as a table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from assistant.speech.words import joined, words_of
from streams.transcripts.errors import at, unreadable
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript
from streams.transcripts.recognisers.records import (
    WORD_LISTS,
    Record,
    field_of,
    fields_of,
    flat,
    object_of,
    objects,
    records_of,
    regrouped,
    scalar,
    words_in,
)
from streams.transcripts.recognisers.vendors import (
    aws_segments,
    deepgram_segments,
    google_results,
    words_by_turn,
)
from streams.transcripts.tables.columns import columns_of
from streams.transcripts.tables.rows import read_rows
from streams.transcripts.words import runs

# Where segments are kept, best first.
_SEGMENTS = (
    "segments", "utterances", "monologues", "sentences", "paragraphs", "recognizedPhrases",
    "phrases", "turns", "messages", "cues", "captions", "entries", "chunks", "dialogue",
)  # fmt: skip
_WRAPPERS = ("data", "transcript", "transcripts", "transcription", "result", "results", "output")
_MOST_FIELDS = 200
_MOST_DEPTH = 4


def read_json(document: Any, options: ReadOptions) -> list[ParsedTranscript]:
    found = _segments(document, 0)
    if found is None:
        raise unreadable(
            "it is JSON, but not a transcript: it has no list of objects with a text and a speaker"
        )
    segments, unit = found
    options = replace(options, time_unit=options.time_unit or unit)
    return read_records(enumerate(segments, 1), options, "segment", _names(document))


def read_records(
    segments: Iterable[tuple[int, Any]], options: ReadOptions, unit: str, names: dict[str, str]
) -> list[ParsedTranscript]:
    """Read objects as a table's rows. `names` has the name for each speaker's id."""
    records = []
    for place, segment in segments:
        if not isinstance(segment, dict):
            raise at(place, "expected an object with the text and its speaker", unit)
        records.append((place, flat(_unwrapped(segment))))
    if _are_words([record for _, record in records]):
        records = list(enumerate(regrouped(words_in(record for _, record in records)), 1))
    else:
        parts = [(place, part) for place, each in records for part in _with_its_words(each)]
        records = parts if len(parts) == len(records) else list(enumerate((p for _, p in parts), 1))
    headings = list(dict.fromkeys(key for _, record in records for key in record))[:_MOST_FIELDS]
    if records and not columns_of(headings, options)["text"]:
        raise unreadable(f"its {unit}s have no `text`: name the field", "text_column", headings)
    rows = [(place, [scalar(record.get(key)) for key in headings]) for place, record in records]
    for index in columns_of(headings, options)["speaker"] if names else ():
        for _, cells in rows:
            cells[index] = names.get(str(cells[index]), cells[index])
    return read_rows(headings, list(rows), options, unit)


def _unwrapped(record: Record) -> Record:
    """A saved webhook has its segment inside an envelope or two."""
    while isinstance(record.get("data"), dict) and field_of(record, "text") is None:
        record = record["data"]
    return record


def _segments(document: Any, depth: int) -> tuple[list[Any], Any] | None:
    """The segments or words, and the unit of their times where the recogniser is known."""
    if depth > _MOST_DEPTH:
        return None
    if isinstance(document, list):
        return _conversations(document, depth) or (google_results(document), None)
    if not isinstance(document, dict):
        return None
    results = object_of(document.get("results"))
    if results.keys() & {"items", "audio_segments", "channel_labels"}:
        return aws_segments(results), "s"
    if results.keys() & {"channels", "utterances"}:
        return deepgram_segments(results), "s"
    unit = "ms" if document.keys() & {"audio_duration", "audio_url"} else None  # AssemblyAI
    if by_turn := words_by_turn(document):
        return by_turn, "s"
    if document.get("wireMagic"):  # YouTube
        return [each for each in objects(document.get("events")) if "segs" in each], "ms"
    for key in _SEGMENTS:
        if document.get(key) and isinstance(document[key], list):
            return document[key], unit
    if words := objects(document.get("words") or document.get("word_segments")):
        return regrouped(words_in(words, 1000 if unit else 1)), "s" if unit else None
    for key in dict.fromkeys([*(key for key in _WRAPPERS if document.get(key)), *document]):
        found = _segments(document[key], depth + 1)
        if found and found[0] and (key in _WRAPPERS or _has_speech(found[0])):
            return found
    if isinstance(document.get("text"), str):
        return [{"text": document["text"]}], None
    return ([], None) if document.keys() & {*_SEGMENTS} else None


def _conversations(items: list[Any], depth: int) -> tuple[list[Any], Any] | None:
    """A list whose items each hold a conversation's segments, rather than being segments."""
    first = _unwrapped(object_of(items[0])) if items else {}
    holders = first.keys() & {*_SEGMENTS, *_WRAPPERS}
    nested = any(isinstance(first[key], list | dict) for key in holders)
    if not nested or any(
        "speaker" in key.lower() and scalar(first[key]) is not None for key in first
    ):
        return None
    segments, unit = [], None
    for number, item in enumerate(map(object_of, items), 1):
        name = field_of(item, "conversation") or scalar(item.get("id")) or number
        inner, unit = _segments(item, depth + 1) or ([], unit)
        named = {"conversation_id": name} if len(items) > 1 else {}
        segments += [each | named if isinstance(each, dict) else each for each in inner]
    return segments, unit


def _has_speech(segments: list[Any]) -> bool:
    found = fields_of(tuple(flat(object_of(segments[0]))))
    return bool(found["text"] and found["speaker"])


def _names(document: Any) -> dict[str, str]:
    """Some tools list the speakers once, and give only their ids with the speech."""
    holders = map(object_of, [document, *object_of(document).values()])
    speakers = next((each["speakers"] for each in holders if "speakers" in each), None)
    listed = map(object_of, speakers) if isinstance(speakers, list) else ()
    return {
        str(each.get("id", each.get("speaker_id", each.get("spkid")))): name
        for each in listed
        if isinstance(name := each.get("name") or each.get("speaker_name"), str)
    }


def _with_its_words(segment: Record) -> list[Record]:
    """A segment takes from its words whatever it lacks: text, times or speakers."""
    lists = (segment[key] for key in (*WORD_LISTS, "sentences") if key in segment)
    listed = next((each for each in lists if isinstance(each, list)), None)
    if not listed or not isinstance(listed[0], dict):
        return [segment]
    text, speaker, start = (field_of(segment, role) for role in ("text", "speaker", "start"))
    unnamed = speaker is None and field_of(flat(listed[0]), "speaker") is not None
    if text and start is not None and not unnamed:
        return [segment]
    words = words_in(objects(listed))
    if unnamed:
        return records_of(runs(words, str(text or "")))
    whole = runs(word._replace(speaker=None) for word in words)
    found: Record = {} if text else {"text": joined(run.text for run in whole)}
    if whole and start is None:
        found |= {"start": whole[0].start, "end": whole[-1].end}
    return [segment | found]


def _are_words(records: list[Record]) -> bool:
    sample = records[:200]
    if any(record.get("type") in ("word", "pronunciation") for record in sample[:5]):
        return True
    if len(sample) < 20 or field_of(sample[0], "start") is None:
        return False
    # In a script without spaces, a whole sentence has none either.
    return all(len(words_of(str(field_of(record, "text") or ""))) == 1 for record in sample[:20])

"""JSON from speech recognisers. Each is reduced to a list of segments, and read as a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from assistant.speech.words import joined
from streams.transcripts.options import ReadOptions
from streams.transcripts.tables.columns import columns_of
from streams.transcripts.tables.rows import read_rows
from streams.transcripts.transcript import Transcript, at, unreadable

Segment = dict[str, Any]

# Where WhisperX, Fireflies, AssemblyAI and home-made pipelines keep their segments.
_LISTS = ("segments", "utterances", "sentences", "paragraphs", "messages", "cues", "entries")
_WRAPPERS = ("data", "transcript", "transcripts", "transcription", "result", "results", "output")
_SENTENCE_END = re.compile(r"[.?!。？！]$")
_PAUSE = 2.0  # seconds that end a cue where words have no speakers to do it
_MOST_WORDS = 2_000  # in a cue made from words
_LONGEST_WORD = 200


def read_json(document: Any, options: ReadOptions) -> list[Transcript]:
    segments, unit = _segments(document)
    for place, segment in enumerate(segments, 1):
        if not isinstance(segment, dict):
            raise at(place, "expected an object with the text and its speaker", "segment")
        if isinstance(segment.get("words"), list) and not segment.keys() & {
            "transcript",
            "sentence",
        }:
            segment["text"] = segment.get("text") or _joined(map(_dict, segment["words"]))
    headings = list(dict.fromkeys(key for segment in segments for key in segment))
    columns = columns_of(headings, options)
    if segments and not columns["text"]:
        raise unreadable("its segments have no `text`: name the field with --text-column")
    headings = [headings[i] for i in sorted({i for found in columns.values() for i in found})]
    rows = [
        (place, [_scalar(segment.get(key), place) for key in headings])
        for place, segment in enumerate(segments, 1)
    ]
    options = replace(options, time_unit=options.time_unit or unit)
    return read_rows(headings, list(rows), options, "segment")


def _segments(document: Any, depth: int = 0) -> tuple[list[Any], Any]:
    """The segments, and the unit of their times where the recogniser is known."""
    if isinstance(document, list):
        only = document[0] if len(document) == 1 else None
        is_wrapper = isinstance(only, dict) and only.keys() & {*_LISTS, "results"}
        return _segments(only, depth + 1) if is_wrapper and depth < 4 else (document, None)
    if isinstance(document, dict) and depth < 4:
        results = _dict(document.get("results"))
        if results.keys() & {"items", "audio_segments", "channel_labels"}:
            return _aws(results), "s"
        if results.keys() & {"channels", "utterances"}:
            return _deepgram(results), "s"
        unit = "ms" if document.keys() & {"audio_duration", "audio_url"} else None  # AssemblyAI
        for key in _LISTS:
            if document.get(key) and isinstance(document[key], list):
                return document[key], unit
        if words := _dicts(document.get("words") or document.get("word_segments")):
            return list(_runs(words, per_second=1000 if unit else 1)), unit
        for key in _WRAPPERS:
            if isinstance(document.get(key), dict | list) and document[key]:
                return _segments(document[key], depth + 1)
        if isinstance(document.get("text"), str):
            return [{"text": document["text"]}], None
        if document.keys() & {*_LISTS}:
            return [], None
    raise unreadable(
        "it is JSON, but not a transcript from WhisperX, Deepgram, AssemblyAI, AWS Transcribe or "
        "Fireflies, nor a list of objects with `speaker` and `text`"
    )


def _deepgram(results: Segment) -> list[Segment]:
    if utterances := _dicts(results.get("utterances")):
        return _by_channel(utterances)
    paragraphs, words, texts = [], [], []
    for number, channel in enumerate(_dicts(results.get("channels"))):
        best = _first(channel.get("alternatives"))
        for each in _dicts(_dict(best.get("paragraphs")).get("paragraphs")):
            text = _joined(_dicts(each.get("sentences")))
            paragraphs.append({**each, "text": text, "channel": number})
        words += [{**word, "channel": number} for word in _dicts(best.get("words"))]
        texts.append({"text": best.get("transcript"), "channel": number})
    if words and not paragraphs:
        return list(_runs(_interleaved(_by_channel(words)) if len(texts) > 1 else words))
    return _by_channel(paragraphs or texts)


def _by_channel(segments: list[Segment]) -> list[Segment]:
    """Name speakers for their channel too, since each channel numbers its own from 0."""
    if len({str(segment.get("channel")) for segment in segments}) > 1:
        for segment in segments:
            speaker = "" if segment.get("speaker") is None else f" speaker {segment['speaker']}"
            segment["speaker"] = f"channel {segment.get('channel')}{speaker}"
    return segments


def _interleaved(words: list[Segment]) -> list[Segment]:
    return sorted(words, key=lambda word: _number(word.get("start")))


def _aws(results: Segment) -> list[Segment]:
    turns = _dicts(_dict(results.get("speaker_labels")).get("segments"))
    channels = _dicts(_dict(results.get("channel_labels")).get("channels"))
    ready = _dicts(results.get("audio_segments"))
    if channels and not turns:
        words = [
            {**word, "speaker": channel.get("channel_label")}
            for channel in channels
            for word in _aws_words(channel)
        ]
        return list(_runs(_interleaved(words)))
    words = _aws_words(results)
    if ready and not (turns and words):
        return ready
    if not turns:
        return list(_runs(words))
    owners = {
        _number(item.get("start_time")): number
        for number, turn in enumerate(turns)
        for item in _dicts(turn.get("items"))
    }
    # A word that no segment lists is still speech, of an unknown speaker unless it says.
    segments: list[Segment] = []
    for number, run in groupby(words, lambda word: owners.get(_number(word["start"]))):
        if number is None:
            segments += _runs(run)
        else:
            turn = turns[number]
            times = {"start": turn.get("start_time"), "end": turn.get("end_time")}
            segments.append({"speaker": turn.get("speaker_label"), "text": _joined(run), **times})
    return segments


def _aws_words(holder: Segment) -> list[Segment]:
    """Punctuation is an item of its own, without times, and joins the word before."""
    words: list[Segment] = []
    for item in _dicts(holder.get("items")):
        text = str(_first(item.get("alternatives")).get("content") or "")
        if words and "start_time" not in item and len(words[-1]["text"]) < _LONGEST_WORD:
            words[-1]["text"] += text
        else:
            times = {"start": item.get("start_time"), "end": item.get("end_time")}
            words.append({"speaker": item.get("speaker_label"), "text": text, **times})
    return words


def _runs(words: Iterable[Segment], per_second: float = 1) -> Iterator[Segment]:
    """Runs of one speaker's words. Without speakers, a sentence or a pause ends a run."""
    run: list[Segment] = []
    for word in words:
        if run and (len(run) >= _MOST_WORDS or _parts(run[-1], word, per_second)):
            yield _segment(run)
            run = []
        run.append(word)
    if run:
        yield _segment(run)


def _parts(last: Segment, word: Segment, per_second: float) -> bool:
    if last.get("speaker") is not None or word.get("speaker") is not None:
        return last.get("speaker") != word.get("speaker")
    pause = _number(word.get("start")) - _number(last.get("end") or word.get("start"))
    return pause > _PAUSE * per_second or bool(_SENTENCE_END.search(_word(last)))


def _segment(run: list[Segment]) -> Segment:
    times = {"start": run[0].get("start"), "end": run[-1].get("end")}
    return {"speaker": run[0].get("speaker"), "text": _joined(run), **times}


def _joined(words: Iterable[Segment]) -> str:
    return joined(map(_word, words))


def _word(word: Segment) -> str:
    return str(word.get("punctuated_word") or word.get("text") or word.get("word") or "").strip()


def _scalar(value: Any, place: int) -> Any:
    if isinstance(value, dict):  # a speaker with details
        value = value.get("name") or value.get("id", value)
    if isinstance(value, dict | list) and value:
        raise at(place, "a text, speaker or time is a list or an object", "segment")
    return None if isinstance(value, dict | list) else value


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return 0.0


def _dict(value: Any) -> Segment:
    return value if isinstance(value, dict) else {}


def _first(value: Any) -> Segment:
    return _dict(value[0]) if value and isinstance(value, list) else {}


def _dicts(value: Any) -> list[Segment]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise unreadable("a list of words or segments in it holds something else")
    return value

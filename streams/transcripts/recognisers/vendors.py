"""The recognisers whose JSON is more than a list of segments or of words."""

from bisect import bisect
from itertools import groupby
from typing import Any

from assistant.speech.words import joined
from streams.transcripts.recognisers.records import (
    WORD_LISTS,
    Record,
    field_of,
    flat,
    object_of,
    objects,
    records_of,
    regrouped,
    seconds_of,
    start_of,
    words_in,
)
from streams.transcripts.words import Word, channel_label

_TURN_LISTS = ("speakers", "speaker_labels", "paragraphs", "segments")
_BEGINS = ("start", "time", "from")


def google_results(results: list[Any]) -> list[Any]:
    """Google repeats all the words in its last result, and only there with their speakers."""
    last = flat(object_of(results[-1])) if results else {}
    if results and "alternatives" in object_of(results[-1]) and not last.get("transcript"):
        words = objects(last.get("words"))
        if words and field_of(words[0], "speaker") is not None:
            return regrouped(words_in(words))
    return results


def deepgram_segments(results: Record) -> list[Record]:
    channels = [flat(each) for each in objects(results.get("channels"))]
    segments = objects(results.get("utterances")) or [
        {**each, "channel": number, "text": joined(str(s.get("text") or "") for s in sentences)}
        for number, channel in enumerate(channels)
        for each in objects(object_of(channel.get("paragraphs")).get("paragraphs"))
        if (sentences := objects(each.get("sentences")))
    ]
    if not segments and any(channel.get("words") for channel in channels):
        heard = [words_in(objects(channel.get("words"))) for channel in channels]
        if (count := sum(map(bool, heard))) == 1:
            return regrouped(next(filter(None, heard)))
        named = (
            word._replace(speaker=channel_label(number, count, word.speaker))
            for number, words in enumerate(heard)
            for word in words
        )
        return regrouped(sorted(named, key=start_of))
    segments = segments or [
        {"channel": number, "text": each.get("transcript")} for number, each in enumerate(channels)
    ]
    count = len({str(each.get("channel")) for each in segments})
    for each in segments:
        each["speaker"] = channel_label(each.get("channel", 0), count, each.get("speaker"))
    return segments


def words_by_turn(document: Record) -> list[Record]:
    """Speechmatics' first format, IBM and some editors list the words, and apart who spoke when."""
    turns: list[Any] = next(filter(None, (_list(document.get(key)) for key in _TURN_LISTS)), [{}])
    first = object_of(turns[0])
    if first.keys().isdisjoint(_BEGINS) or first.keys() & {*WORD_LISTS} or field_of(first, "text"):
        return []
    begun = sorted(
        (seconds_of(next(filter(None, map(turn.get, _BEGINS)), 0)) or 0.0, str(name))
        for turn in objects(turns)
        if (name := field_of(turn | {"from": None}, "speaker")) is not None
    )
    timed = [
        dict(zip(("text", "start", "end"), word, strict=False))
        for result in _list(document.get("results"))
        for word in map(_list, _list(flat(object_of(result)).get("timestamps")))
    ]
    listed = ({"value": word.get("name")} | word for word in objects(document.get("words")))
    starts = [start for start, _ in begun]
    return regrouped(
        word._replace(speaker=begun[max(0, bisect(starts, start_of(word)) - 1)][1])
        for word in (words_in(timed or listed) if begun else ())
    )


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def aws_segments(results: Record) -> list[Record]:
    turns = objects(object_of(results.get("speaker_labels")).get("segments"))
    channels = objects(object_of(results.get("channel_labels")).get("channels"))
    if channels and not turns:
        named = (
            word._replace(speaker=str(channel.get("channel_label") or "") or None)
            for channel in channels
            for word in words_in(objects(channel.get("items")))
        )
        return regrouped(sorted(named, key=start_of))
    words = words_in(objects(results.get("items")))
    if (ready := objects(results.get("audio_segments"))) and not (turns and words):
        return ready
    owners = {
        seconds_of(item.get("start_time")): number
        for number, turn in enumerate(turns)
        for item in objects(turn.get("items"))
    }
    # A word that no segment lists is still speech, of an unknown speaker unless it says.
    segments: list[Record] = []
    for number, run in groupby(words, lambda word: owners.get(word.start)):
        if number is None:
            segments += regrouped(run)
        else:
            speaker, *times = (
                field_of(turns[number], role) for role in ("speaker", "start", "end")
            )
            segments += records_of([Word(speaker, joined(word.text for word in run), *times)])
    return segments

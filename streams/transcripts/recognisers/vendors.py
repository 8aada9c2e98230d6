"""The three recognisers whose JSON is more than a list of segments or of words."""

from itertools import groupby
from typing import Any

from assistant.speech.words import joined
from streams.transcripts.recognisers.records import (
    Record,
    field_of,
    flat,
    label_of,
    object_of,
    objects,
    records_of,
    regrouped,
    seconds_of,
    start_of,
    words_in,
)
from streams.transcripts.words import Word, channel_label, runs


def google_results(results: list[Any]) -> list[Any]:
    """Google repeats all the words in its last result, and only there with their speakers."""
    last = flat(object_of(results[-1])) if results else {}
    if results and "alternatives" in object_of(results[-1]) and not last.get("transcript"):
        words = objects(last.get("words"))
        if words and field_of(words[0], "speaker") is not None:
            return regrouped(map(flat, words))
    return results


def deepgram_segments(results: Record) -> list[Record]:
    channels = [flat(each) for each in objects(results.get("channels"))]

    def of_each(find: Any) -> list[Record]:
        return [{**x, "channel": n} for n, each in enumerate(channels) for x in objects(find(each))]

    segments = objects(results.get("utterances")) or [
        {**each, "text": joined(str(s.get("text") or "") for s in objects(each.get("sentences")))}
        for each in of_each(lambda channel: object_of(channel.get("paragraphs")).get("paragraphs"))
    ]
    words = [] if segments else of_each(lambda channel: channel.get("words"))
    found = segments or words or of_each(lambda channel: [{"text": channel.get("transcript")}])
    count = len({str(each.get("channel")) for each in found})
    for each in found:
        each["speaker"] = channel_label(each.get("channel", 0), count, each.get("speaker"))
    return regrouped(words, by_time=count > 1) if words else found


def aws_segments(results: Record) -> list[Record]:
    turns = objects(object_of(results.get("speaker_labels")).get("segments"))
    channels = objects(object_of(results.get("channel_labels")).get("channels"))
    if channels and not turns:
        words = [
            word._replace(speaker=label_of(channel.get("channel_label")))
            for channel in channels
            for word in words_in(map(flat, objects(channel.get("items"))))
        ]
        return records_of(runs(sorted(words, key=start_of), sentences=True))
    words = words_in(map(flat, objects(results.get("items"))))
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
            segments += records_of(runs(run, sentences=True))
        else:
            speaker, *times = (
                field_of(turns[number], role) for role in ("speaker", "start", "end")
            )
            segments += records_of([Word(speaker, joined(word.text for word in run), *times)])
    return segments

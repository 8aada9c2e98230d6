import json

import pytest

from tests.streams.transcripts.reading import read, refusal, said


def word(text, start, **more):
    return {"word": text, "start": start, "end": start + 0.5, **more}


def item(text, start=None, **more):
    times = {} if start is None else {"start_time": str(start), "end_time": str(start + 0.5)}
    return {"alternatives": [{"content": text}], **times, **more}


def deepgram(*alternatives):
    return {"results": {"channels": [{"alternatives": [each]} for each in alternatives]}}


SENTENCES = [{"text": "Hi."}, {"text": "All well?"}]
CASES = {
    "Whisper without speakers or times": (
        {
            "text": "Hi. Yes.",
            "segments": [{"text": " Hi.", "start": 0}, {"text": "Yes.", "start": float("nan")}],
        },
        ["|Hi.|0", "|Yes.|"],
    ),
    "a segment with only words": ([{"speaker": "A", "words": [word("Hi.", 1)]}], ["A|Hi.|1"]),
    "only a text": ({"text": "Hi. Yes."}, ["|Hi. Yes.|"]),
    "Deepgram's paragraphs": (
        deepgram(
            {"paragraphs": {"paragraphs": [{"speaker": 0, "start": 1, "sentences": SENTENCES}]}}
        ),
        ["0|Hi. All well?|1"],
    ),
    "Deepgram's channels": (
        deepgram({"words": [word("Hi", 1), word("Good", 2)]}, {"words": [word("Yes", 1.5)]}),
        ["channel 0|Hi|1", "channel 1|Yes|1.5", "channel 0|Good|2"],
    ),
    "words without speakers": (
        deepgram({"words": [word("Hi.", 1), word("we", 2), word("met", 3), word("so", 9)]}),
        ["|Hi.|1", "|we met|2", "|so|9"],
    ),
    "words without spaces": (
        deepgram({"words": [word("始め", 1, speaker=0), word("ます。", 2, speaker=0)]}),
        ["0|始めます。|1"],
    ),
    "AssemblyAI without speakers": (
        {
            "audio_duration": 3,
            "utterances": None,
            "words": [{"text": "Hi", "start": 250, "speaker": None}],
        },
        ["|Hi|0.25"],
    ),
    "AssemblyAI's utterances alone": (
        [{"speaker": "A", "text": "Hi there.", "start": 250, "end": 1400}],
        ["A|Hi there.|0.25"],
    ),
    "AWS without speakers": (
        {"results": {"items": [item("Hi", 1), item("."), item("Yes", 2)]}},
        ["|Hi.|1", "|Yes|2"],
    ),
    "AWS's ready text": (
        {
            "results": {
                "audio_segments": [
                    {
                        "transcript": "Hi.",
                        "start_time": "1.5",
                        "speaker_label": "spk_0",
                        "items": [0],
                    }
                ]
            }
        },
        ["spk_0|Hi.|1.5"],
    ),
    "an AWS word in no segment": (
        {
            "results": {
                "speaker_labels": {
                    "segments": [
                        {
                            "speaker_label": "spk_0",
                            "start_time": "1.0",
                            "items": [{"start_time": "1.0"}],
                        }
                    ]
                },
                "items": [item("Hi", 1), item("Yes", 2)],
            }
        },
        ["spk_0|Hi|1", "|Yes|2"],
    ),
    "Fireflies past an hour, without names": (
        [{"sentence": "Hi.", "startTime": "75:02", "speaker_name": None, "speaker_id": 0}],
        ["0|Hi.|4502"],
    ),
    "a speaker with details": (
        [{"speaker": {"id": 4, "name": "Ana"}, "text": "Hi."}],
        ["Ana|Hi.|"],
    ),
    "Rev's monologues": (
        {
            "monologues": [
                {
                    "speaker": 0,
                    "elements": [
                        {"type": "text", "value": "Hi", "ts": 1.5, "end_ts": 2},
                        {"type": "punct", "value": ","},
                        {"type": "punct", "value": " "},
                        {"type": "text", "value": "all", "ts": 2, "end_ts": 3},
                    ],
                }
            ]
        },
        ["0|Hi, all|1.5"],
    ),
    "Azure's phrases": (
        {
            "recognizedPhrases": [
                {"speaker": 1, "offset": "PT1M2.5S", "nBest": [{"lexical": "hi", "display": "Hi."}]}
            ]
        },
        ["1|Hi.|62.5"],
    ),
    "whisper.cpp": (
        {
            "transcription": [
                {"timestamps": {"from": "00:00:01,500", "to": "00:00:03,000"}, "text": "Hi."}
            ]
        },
        ["|Hi.|1.5"],
    ),
    "a pair of times": ({"chunks": [{"timestamp": [1.5, None], "text": "Hi."}]}, ["|Hi.|1.5"]),
    "speakers listed apart": (
        {"speakers": [{"id": 4, "name": "Ana"}], "segments": [{"speaker_id": 4, "text": "Hi."}]},
        ["Ana|Hi.|"],
    ),
    "a bare list of words": (
        [word("Hi", 1, speaker="A"), word("all.", 2, speaker="A"), word("Yes.", 3, speaker="B")],
        ["A|Hi all.|1", "B|Yes.|3"],
    ),
    "a sound that is no word": (
        {"words": [word("Hi.", 1, speaker_id="a"), word("(laughs)", 2, type="audio_event")]},
        ["a|Hi.|1"],
    ),
    "segments under any name": (
        {"call": {"tags": [{"text": "x"}], "said": [{"who": "Ana", "text": "Hi."}]}},
        ["Ana|Hi.|"],
    ),
    "a bad time": (
        [{"text": "Hi", "start": 1}, {"text": "No", "start": "soon"}],
        ["|Hi|1", "|No|"],
    ),
    "a list of messages": ([{"type": "utterance", "speaker": "Ana", "text": "Hi."}], ["Ana|Hi.|"]),
    "a named recogniser's one speaker": (
        {"speaker": "A", "text": "Hi. Yes.", "segments": [{"speaker": "A", "text": "Hi."}]},
        ["A|Hi.|"],
    ),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("indent", [None, 1])
def test_recognisers(case, indent):
    document, expected = CASES[case]
    assert said(json.dumps(document, indent=indent)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"name": "a package"}', "not a transcript"),
        ('{"segments": [\n{"text": "Hi"},\n{"text": ', "line 3"),
        ('{"segments": [{"text": "Hi"}, 4]}', "segment 2: expected an object"),
        ('[{"wer": "Ana", "was": "Hi"}]', "--text-column"),
        ('// exported\n[{"speaker": "Ana", "text": "Hi"}]', "line 1: text comes before the JSON"),
        ('{"status": "error", "audio_url": "x", "text": null, "utterances": null}', "no speech"),
    ],
)
def test_a_fault_is_named(content, cause):
    assert cause in refusal(content)


def test_a_list_of_conversations_gives_a_meeting_for_each():
    talks = [{"id": name, "turns": [{"speaker": "Ana", "text": "Hi."}]} for name in "ab"]
    assert [recording.conversation for recording in read(json.dumps(talks))] == ["a", "b"]


WORDS = [("We", 1), ("dig.", 2), ("Yes.", 5)]


@pytest.mark.parametrize(
    "document",
    [
        {
            "speakers": [{"name": "Ana", "time": "1.0"}, {"name": "Bo", "time": "4.5"}],
            "words": [{"name": word, "time": f"{start}.0"} for word, start in WORDS],
        },
        {
            "words": [{"text": word, "start": start} for word, start in WORDS],
            "paragraphs": [{"speaker": "Ana", "start": 0}, {"speaker": "Bo", "start": 5}],
        },
        {
            "results": [{"alternatives": [{"timestamps": [[w, s, s + 1] for w, s in WORDS]}]}],
            "speaker_labels": [{"from": s, "speaker": "Ana" if s < 5 else "Bo"} for _, s in WORDS],
        },
        [
            {"event": "said", "data": {"data": {"participant": {"name": name}, "words": words}}}
            for name, words in [
                ("Ana", [{"text": "We dig.", "start_timestamp": {"relative": 1}}]),
                ("Bo", [{"text": "Yes.", "start_timestamp": {"relative": 5}}]),
            ]
        ],
        {
            "speech": {
                "speakers": [{"id": 7, "speaker_name": "Ana"}, {"id": 8, "speaker_name": "Bo"}],
                "transcripts": [
                    {"speaker_id": 7, "transcript": "We dig.", "start": 1},
                    {"speaker_id": 8, "transcript": "Yes.", "start": 5},
                ],
            }
        },
    ],
    ids=["speechmatics 1", "editor", "ibm", "webhooks", "wrapped names"],
)
def test_speakers_that_are_given_apart_from_the_words(document):
    assert said(json.dumps(document)) == ["Ana|We dig.|1", "Bo|Yes.|5"]


def test_youtubes_events():
    events = [
        {"tStartMs": 0},
        {"tStartMs": 120, "segs": [{"utf8": "so"}, {"utf8": " we dig"}]},
        {"tStartMs": 900, "segs": [{"utf8": "\n"}]},
    ]
    assert said(json.dumps({"wireMagic": "pb3", "events": events})) == ["|so we dig|0.12"]

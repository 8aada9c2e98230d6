"""Whatever a file holds, the outcome is a result or a clear error."""

import json
import random
import zipfile
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.errors import InputError
from assistant.fields import MEETING_ID
from assistant.speech.lexicon import word_set
from streams.transcripts import ReadOptions, pace, parse_recordings
from streams.transcripts.options import FORMATS
from tests.streams.one_meeting import CUES, SPEAKERS, Cue
from tests.streams.transcripts.writers import WRITERS, delimited, zipped

PIECES = [
    *"\n\r\t :;,.|\"'[]()<>{}*#-\\\0é語²٣",
    "\n\n", ": ", "-->", "<v ", "</v>", "&amp;", "&#1114112;", "WEBVTT", "NOTE", "Transcript",
    "Ana", "(Ana)", "**", "null", "NaN", "1e999", "99999999999",
    "0:03", "00:00:01", "0:0:1.5", " PM", "2031-03-04", "3/4/31",
]  # fmt: skip
KEYS = sorted(
    word_set(
        "results channels alternatives words utterances paragraphs sentences segments items text "
        "speaker start end "
        "start_time speaker_labels channel_labels audio_duration content data type"
    )
)


def survives(data, **options):
    try:
        recordings = parse_recordings(data, "file", ReadOptions(**options))
    except InputError as error:
        message = error.message
    else:
        for recording in recordings:
            offsets = pace(recording.messages)
            assert MEETING_ID.fullmatch(recording.id)
            assert offsets == sorted(offsets)
        return bool(recordings)
    return message.startswith("file: ")


def damaged(data, rng):
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(data) + 1)
        copied = data[rng.randrange(len(data) + 1) :][: rng.randint(1, 40)]
        insert = rng.choice([b"", copied, *[rng.choice(PIECES).encode()] * 3])
        data = data[:at] + insert + data[at + rng.choice([0, 0, 1, 3, 30]) :]
    return data


def damaged_inside(data, rng):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice([name for name in parts if "sheet" in name or "document" in name])
    return zipped({**parts, name: damaged(parts[name], rng)})


def damaged_json(value, rng):
    if rng.random() < 0.02:
        return rng.choice([None, True, -1, 1e308, 10**400, "", "x", [], {}, [[]], [1], {"a": []}])
    if isinstance(value, dict):
        return {k: damaged_json(v, rng) for k, v in value.items() if rng.random() > 0.02}
    return [damaged_json(item, rng) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file(name):
    rng = random.Random(name)
    whole = WRITERS[name](CUES[:4])
    for _ in range(100):
        assert survives(damaged(whole, rng))
        if name.endswith("x"):
            assert survives(damaged_inside(whole, rng))
        if name.endswith(".json"):
            assert survives(json.dumps(damaged_json(json.loads(whole), rng)).encode())


@pytest.mark.parametrize("kind", [None, *FORMATS])
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary())
def test_any_bytes_as_any_format(kind, data):
    assert survives(data, input_format=kind)


@given(
    st.recursive(
        st.none() | st.floats() | st.integers() | st.sampled_from(PIECES),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    )
)
def test_any_json(document):
    assert survives(json.dumps(document).encode(), input_format="json")


TIME_PIECES = [*"0123456789.,:-/ TZ+e", "00", "12", "2031", "PM", "Mar", "UTC", "s", "٣", "²"]


@given(st.lists(st.lists(st.sampled_from(TIME_PIECES), max_size=12).map("".join), max_size=4))
def test_any_times(times):
    assert survives(delimited([("text", "time"), *(("Hi", time) for time in times)]))


WORDS = [
    "we", "Dig", "the", "trench,", "at", "10:30", "so:", "12", "Tuesday", "don't", "Q&A", "é",
    "1,5", "(yes)", "note", "NOTE", "-", '"no"', "a|b",
]  # fmt: skip
SPEECH = st.lists(st.sampled_from(WORDS), max_size=8).map(lambda w: " ".join(["Well", *w, "now."]))


@pytest.mark.parametrize("name", WRITERS)
@given(st.lists(st.tuples(st.sampled_from(SPEAKERS), SPEECH), min_size=3, max_size=6))
def test_what_is_written_is_read_back(name, turns):
    cues = [Cue(*turn, 5.0 * n, 5.0 * n + 4) for n, turn in enumerate(turns)]
    (recording,) = parse_recordings(WRITERS[name](cues), name)
    assert " ".join(cue.text for cue in recording.cues) == " ".join(cue.text for cue in cues)
    assert len({cue.speaker for cue in recording.cues}) == len({cue.speaker for cue in cues})

import json
from pathlib import Path

import pytest

from streams.transcripts import ReadError, ReadOptions, parse_recordings, read_recordings

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
TEXTS = [name for name in EXPECTED if not name.endswith((".docx", "utf16.txt"))]
MISREAD = Path(__file__).parent / "misread"
READINGS = json.loads((MISREAD / "expected.json").read_text("utf-8"))
# These few are refused until they are given the option that their error names.
NEEDED = {
    "numbered_speaker_ids.csv": {"speaker_pattern": r"\.(\w+)\."},
    "pipes_no_header.txt": {"text_column": "2", "speaker_column": "1"},
}

RESAVED = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n\n" + text.replace("\n", " \n") + "\n\n").encode(),
    "trimmed": lambda text: "\n".join(map(str.strip, text.strip().split("\n"))).encode(),
    "double spaced": lambda text: text.replace("\n", "\n\n").encode(),
}


def cues(recordings):
    (recording,) = recordings
    return [[cue.speaker, cue.text, cue.start] for cue in recording.cues]


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name):
    assert cues(read_recordings(SAMPLES / name)) == EXPECTED[name]


@pytest.mark.parametrize("way", RESAVED)
def test_samples_read_the_same_saved_another_way_under_any_name(way):
    for name in TEXTS:
        if way == "double spaced" and name == "generic_features.vtt":
            continue  # blank lines are all that tell its ids and styles from speech
        data = RESAVED[way]((SAMPLES / name).read_text("utf-8-sig"))
        assert cues(parse_recordings(data, "file.dat")) == EXPECTED[name], name


def assert_reading(name, data):
    expected = READINGS[name]
    if name in NEEDED or not expected["turns"]:
        with pytest.raises(ReadError) as caught:
            parse_recordings(data, "file.dat")
        assert caught.value.option == next(iter(NEEDED.get(name, [None])))
    if expected["turns"]:
        recordings = parse_recordings(data, "file.dat", ReadOptions(**NEEDED.get(name, {})))
        said = [cue for recording in recordings for cue in recording.cues]
        assert [[cue.speaker, cue.text] for cue in said] == expected["turns"]
        assert len(recordings) == expected.get("conversations", 1)
        if "starts" in expected:
            assert [cue.start for cue in said] == expected["starts"]


@pytest.mark.parametrize("name", READINGS)
def test_a_layout_that_is_easily_misread(name):
    assert_reading(name, (MISREAD / name).read_bytes())
    for way in () if name.endswith(".docx") else RESAVED:
        assert_reading(name, RESAVED[way]((MISREAD / name).read_text("utf-8")))

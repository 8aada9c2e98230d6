import json
from pathlib import Path

import pytest

from streams.transcripts import parse_recordings, read_recordings

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
TEXTS = [name for name in EXPECTED if not name.endswith((".docx", "utf16.txt"))]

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

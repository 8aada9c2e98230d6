import filecmp
import json
import subprocess
import sys

import numpy as np
import pytest

from assistant.errors import InputError
from tests.streams.audio.speech import RATE, audio_settings, tracks
from tests.support import need_module

need_module("faster_whisper")

from streams.audio.models import download, hallucinations  # noqa: E402
from streams.audio.models.loading import load  # noqa: E402
from streams.audio.models.whisper import Request  # noqa: E402


def line(voice, start=0):
    """The first four seconds of a voice, from a time on."""
    sound = tracks()[voice][RATE * start :]
    return sound[np.argmax(np.abs(sound) > 0.01) - 1600 :][: round(3.9 * RATE)].astype(np.float32)


def test_the_conversion_is_the_official_one(tmp_path):
    need_module("transformers")
    from ctranslate2.converters import TransformersConverter

    official = tmp_path / "official"
    published = download.published_whisper("tiny", print)
    TransformersConverter(str(published)).convert(str(official), quantization="int8")
    ours = download.speech_model("tiny", print)
    assert filecmp.cmp(ours / "model.bin", official / "model.bin", shallow=False)
    assert filecmp.cmp(ours / "vocabulary.json", official / "vocabulary.json", shallow=False)
    made, wanted = (json.loads((each / "config.json").read_bytes()) for each in (ours, official))
    for key in ("alignment_heads", "lang_ids", "suppress_ids", "suppress_ids_begin"):
        assert made[key] == wanted[key]


def test_a_download_reports_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    steps = []
    folder = download.published_whisper("tiny", steps.append)
    size = (folder / "model.safetensors").stat().st_size
    assert folder.is_relative_to(tmp_path)
    assert steps[-1] == ("Downloading the speech model", size, size)
    assert {step.total for step in steps} == {size}


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "file")
    with pytest.raises(InputError, match=r"cannot save the speech model: .*file"):
        download.speech_model("tiny", print)


def test_words_come_with_their_times_and_language(models):
    [heard] = models.words([Request(line(0), timed=True)])
    assert heard.text.lower().startswith("good morning")
    assert heard.language == "en"
    assert "".join(word.text for word in heard.words).strip() == heard.text
    starts = [word.start for word in heard.words]
    assert starts == sorted(starts)
    assert 2.5 < starts[-1] < 3.9


def test_a_batch_gives_each_its_own_words(models):
    requests = [Request(line(1), "en"), Request(line(0)[: RATE * 3 // 2], "en")]
    budget, greeting = (heard.text.lower() for heard in models.words(requests))
    assert "enough money" in budget
    assert "morning" in greeting


def test_voiceprints_tell_voices_apart(models):
    first, again, other = map(models.voice, (line(0), line(0, 12), line(1)))
    assert first @ again > 0.6 > 0.4 > first @ other


@pytest.mark.parametrize(
    ("text", "seconds", "cut_off", "kept"),
    [
        ("No, no, no. Not that one.", 2, False, "No, no, no. Not that one."),
        ("I will call her on Monday. I will call her on", 1.5, False, "I will call her on Monday."),
        ("我们明天开会。我们明天开会。我们明天", 2, True, "我们明天开会。"),
        ("Well then " + "ha " * 40, 3, True, "Well then ha"),
        ("words that run on until the limit with no loop in them", 1, True, None),
    ],
)
def test_what_whisper_repeats_is_dropped(text, seconds, cut_off, kept):
    assert hallucinations.believable(text, seconds, -0.3, 0.0, cut_off) == kept


def test_a_wrong_speech_model_or_language_is_named(tmp_path):
    for changes, cause in [
        ({"speech_model": "huge"}, "is not tiny, base, small"),
        ({"language": "xx"}, "no language 'xx'"),
    ]:
        with pytest.raises(InputError, match=cause):
            load(audio_settings(**changes), print)


def test_a_wrong_voice_model_leaves_the_words(tmp_path):
    (tmp_path / "voice.onnx").write_text("not a model")
    loaded = load(audio_settings(voice_model=tmp_path / "voice.onnx"), print)
    assert loaded.voice is None
    assert "not an ONNX voice model" in loaded.no_voices


def test_a_server_imports_nothing_for_recognition():
    heavy = {"av", "ctranslate2", "faster_whisper", "kaldi_native_fbank", "sounddevice"}
    program = "import sys, streams.server.app, streams.audio.recording; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "streams.audio.service" in loaded
    assert not heavy.intersection(loaded)

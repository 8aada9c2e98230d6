import pytest

from tests.streams.audio.speech import audio_settings
from tests.support import need_module


@pytest.fixture(scope="session")
def models():
    need_module("faster_whisper")
    from streams.audio.models.loading import load
    from streams.audio.pipeline import Models

    loaded = load(audio_settings(), lambda progress: None)
    return Models(loaded.words, loaded.voice)

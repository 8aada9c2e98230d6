"""The models that settings ask for, ready to run."""

from typing import NamedTuple

from joblib import cpu_count

from assistant.errors import InputError
from streams.audio.models import download
from streams.audio.models.voiceprints import VoiceModel
from streams.audio.models.whisper import Whisper
from streams.audio.settings import AudioSettings, Progress, Report


class LoadedModels(NamedTuple):
    """Without a voice model, `no_voices` says why, and how to get one."""

    words: Whisper
    voice: VoiceModel | None = None
    no_voices: str | None = None


def load(settings: AudioSettings, report: Report, voices: bool = True) -> LoadedModels:
    threads = min(8, cpu_count(only_physical_cores=True))
    folder = download.speech_model(settings.speech_model, report)
    report(Progress("Loading the speech model"))
    words = Whisper(folder, threads)
    if settings.language and not words.knows(settings.language):
        raise InputError("no_model", f"the speech model has no language {settings.language!r}")
    if not voices:
        return LoadedModels(words)
    try:
        path = settings.voice_model or download.voice_model(report)
        return LoadedModels(words, VoiceModel(path, min(2, threads)))
    except InputError as error:
        return LoadedModels(words, None, f"Voices cannot be told apart. {error}")

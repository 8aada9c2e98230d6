"""An invented conversation, spoken by Piper's voices, for tests that need real sound."""

import hashlib
import wave
from functools import cache

import numpy as np
from filelock import FileLock

from streams.audio.settings import RATE, AudioSettings
from tests.streams.audio.voice_model import voice_model
from tests.support import need_module

_VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_GB/cori/high/en_GB-cori-high",
)
SCRIPT = [
    (0, "Good morning everyone. Today we have to plan the new garden."),
    (1, "I looked at the budget last night. We have enough money for the trees."),
    (2, "That is good to hear. I am still worried about the water."),
    (0, "The school has a large tank. We could ask them to share it."),
    (1, "I know the head teacher. I will call her on Monday."),
    (2, "Thank you very much. Then I can order the seeds this week."),
    (0, "We also need a fence. The rabbits ate everything last year."),
    (1, "My brother has some wood. He can bring it in his truck."),
    (2, "The children want to paint it. They would like it to be yellow."),
    (0, "That sounds lovely. Who is going to write the letter?"),
    (1, "I can write it tomorrow. Please send me the addresses."),
    (2, "You will have them tonight. Let us meet again on Friday."),
    (0, "Friday is fine for me. I will bring coffee and a cake."),
]
PAUSE = 0.7


def audio_settings(**changes):
    return AudioSettings(**{"speech_model": "tiny", "voice_model": voice_model(), **changes})


def audio_flags():
    return ["--speech-model", "tiny", "--voice-model", str(voice_model())]


def conversation_wav(voices=3):
    """About a minute at a shared microphone, with 26 sentences."""
    return _cached(f"shared-{voices}.wav", lambda path: write_wav(path, tracks(voices).sum(0)))


def own_wav(index, voices=3):
    """The conversation at one person's microphone, with the others 12 dB down."""
    sound = own_microphone(tracks(voices), index)
    return _cached(f"own-{index}-{voices}.wav", lambda path: write_wav(path, sound))


def own_microphone(clean, index):
    return 0.25 * clean.sum(0) + 0.75 * clean[index]


@cache
def tracks(voices=3, lines=None):
    """Each person's speech alone, over the faint noise of a room."""
    spoken = _lines(voices)[:lines]
    sound = np.zeros((voices, sum(map(len, spoken)) + round(RATE * PAUSE) * (len(spoken) + 1)))
    at = 0
    for (voice, _), line in zip(SCRIPT, spoken, strict=False):
        at += round(RATE * PAUSE)
        sound[voice % voices, at : at + len(line)] = line
        at += len(line)
    return sound + np.random.default_rng(0).normal(0, 2e-4, sound.shape)


def pcm(sound):
    return (np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes()


def write_wav(path, sound, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(pcm(sound))
    return path


def _lines(voices):
    def speak(path):
        from huggingface_hub import hf_hub_download
        from scipy.signal import resample_poly

        piper = need_module("piper")
        models = []
        for name in _VOICES[:voices]:
            hf_hub_download("rhasspy/piper-voices", f"{name}.onnx.json")
            models.append(
                piper.PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{name}.onnx"))
            )
        steady = piper.SynthesisConfig(noise_scale=0, noise_w_scale=0)  # the same sound each time
        lines = []
        for voice, text in SCRIPT:
            parts = list(models[voice % voices].synthesize(text, steady))
            sound = np.concatenate([part.audio_float_array for part in parts])
            lines.append(0.4 * resample_poly(sound, RATE, parts[0].sample_rate))
        with path.open("wb") as file:
            np.savez(file, *lines)

    with np.load(_cached(f"lines-{voices}.npz", speak)) as lines:
        return list(lines.values())


def _cached(name, make):
    need_module("faster_whisper")
    from streams.audio.models.download import cache_folder

    path = cache_folder() / "tests" / hashlib.sha256(repr(SCRIPT).encode()).hexdigest()[:8] / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            make(path.with_suffix(".draft"))
            path.with_suffix(".draft").rename(path)
    return path


def who_said(utterances, lines=None):
    """For each line of the script, the speakers of the utterances that lie within it."""
    at, speakers = 0, []
    for line in _lines(3)[:lines]:
        start, at = at + PAUSE, at + PAUSE + len(line) / RATE
        inside = [u for u in utterances if start < (u.start + u.end) / 2 < at]
        speakers.append({utterance.speaker for utterance in inside})
    return speakers


def errors(utterances, lines=None):
    """The share of the script's words that were heard wrongly, missed or added."""
    from streams.audio.evaluation.scoring import word_errors

    return word_errors([text for _, text in SCRIPT[:lines]], [u.text for u in utterances])

"""Meetings made of read voices, laid out with AMI's turn-taking, in a simulated room."""

import csv
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.signal import oaconvolve

from assistant.errors import InputError
from assistant.messages import Utterance
from streams.audio.decoding import read_samples
from streams.audio.models import download
from streams.audio.models.whisper import Whisper
from streams.audio.settings import RATE

Sound = NDArray[np.float64]

BLEED_DB = -12
_NOISE_DB = -30  # against speech
_REVERBERATION = 0.4  # seconds to fall by 60 dB


class Simulated(NamedTuple):
    """`voices` has each person's dry speech, by name."""

    turns: list[Utterance]
    voices: dict[str, Sound]
    seed: int


class Voices:
    """The corpus's readers. Every other one is held out: nothing was tuned on those."""

    def __init__(self, corpora: Path) -> None:
        self._corpora = corpora
        with (corpora / "audio/voices/transcripts.tsv").open(encoding="utf-8") as file:
            self._rows = list(csv.DictReader(file, delimiter="\t"))
        readers = sorted({row["speaker"] for row in self._rows}, key=int)
        self.tuning, self.held_out = readers[::2], readers[1::2]

    def meeting(self, readers: list[str], layout: str, start: float, seconds: float) -> Simulated:
        """Give the readers the acts of a stretch of the AMI meeting `layout`."""
        words = {reader: itertools.cycle(self._words(reader)) for reader in readers}
        voices = {reader: np.zeros(round(RATE * (seconds + 30))) for reader in readers}
        busy = dict.fromkeys(readers, 0.0)
        turns = []
        for reader, begins, ends in self._acts(readers, layout, start, seconds):
            begins = max(begins, busy[reader])
            if ends - begins < 0.2:
                continue
            said = [next(words[reader])]
            while sum(len(sound) for _, sound in said) / RATE < ends - begins - 0.2:
                said.append(next(words[reader]))
            sound = np.concatenate([sound for _, sound in said])
            voices[reader][round(RATE * begins) :][: len(sound)] += sound
            busy[reader] = begins + len(sound) / RATE
            text = " ".join(word for word, _ in said)
            turns.append(Utterance(reader, text, round(begins, 2), round(busy[reader], 2)))
        length = round(RATE * (max(busy.values()) + 1))
        return Simulated(turns, {name: v[:length] for name, v in voices.items()}, round(start))

    def _acts(
        self, readers: list[str], layout: str, start: float, seconds: float
    ) -> Iterator[tuple[str, float, float]]:
        """AMI has four people. Fewer readers play several parts, and more take turns at one."""
        lines = (self._corpora / "ami" / f"{layout}.jsonl").read_bytes().splitlines()
        acts = [act for act in map(json.loads, lines) if 0 < act["start"] - start < seconds]
        parts = sorted({act["speaker"] for act in acts})
        rng = np.random.default_rng(len(readers))
        playing: dict[str, tuple[str, float]] = {}
        for act in acts:
            reader, until = playing.get(act["speaker"], ("", -1.0))
            if act["start"] > until + 1:
                cast = readers[parts.index(act["speaker"]) % len(readers) :: len(parts)]
                reader = cast[rng.integers(len(cast))]
            playing[act["speaker"]] = reader, act["end"]
            yield reader, act["start"] - start, min(act["end"] - start, seconds + 20)

    def _words(self, reader: str) -> list[tuple[str, Sound]]:
        """The reader's words, cut apart where Whisper aligns the known text with the sound."""
        rows = [row for row in self._rows if row["speaker"] == reader]
        folder = self._corpora / "audio/voices" / reader
        sounds = [read_samples(folder / f"{row['id']}.opus") for row in rows]
        saved = download.cache_folder() / "evaluation" / f"word-times-{reader}.json"
        if not saved.exists():
            model = Whisper(download.speech_model("base", lambda progress: None), threads=1)
            found = [
                model.align(sound, row["text"].lower()) if len(sound) < 27 * RATE else []
                for row, sound in zip(rows, sounds, strict=True)
            ]
            saved.parent.mkdir(exist_ok=True)
            saved.write_bytes(msgspec.json.encode(found))
        loudness = np.concatenate(sounds).std()
        words = []
        for sound, timed in zip(sounds, json.loads(saved.read_bytes()), strict=True):
            power = np.convolve(
                (sound[: len(sound) // 160 * 160] ** 2).reshape(-1, 160).sum(1), [1] * 3, "same"
            )
            loud = np.flatnonzero(power > power.max() / 300)
            near = [max(0, round(100 * start) - 8) for _, start in timed[1:]]
            inner = [at + int(power[at : at + 17].argmin()) for at in near]
            cuts = np.maximum.accumulate([max(0, loud[0] - 5), *inner, loud[-1] + 8]) * 160
            for (text, _), (first, last) in zip(timed, itertools.pairwise(cuts), strict=False):
                words.append((text.strip(), sound[first:last] * (0.05 / loudness)))
        return words


def shared_microphone(meeting: Simulated) -> Sound:
    """What a microphone on the table hears. People differ in loudness by up to 8 dB."""
    rng = np.random.default_rng(meeting.seed)
    responses = _responses(len(meeting.voices), rng)[0]
    sound: Sound = sum(  # type: ignore[assignment]
        _through(voice, response, rng.uniform(-4, 4))
        for voice, response in zip(meeting.voices.values(), responses, strict=True)
    )
    return sound + _noise(len(sound), _NOISE_DB + 5, rng)


def own_microphones(meeting: Simulated) -> dict[str, Sound]:
    """What each person's device hears: with its own gain, noise, start and rate."""
    rng = np.random.default_rng(meeting.seed)
    heard = {}
    for name, row in zip(meeting.voices, _responses(len(meeting.voices), rng)[1:], strict=True):
        sound: Sound = sum(  # type: ignore[assignment]
            _through(voice, response, 0 if other == name else BLEED_DB)
            for (other, voice), response in zip(meeting.voices.items(), row, strict=True)
        )
        sound += _noise(len(sound), _NOISE_DB + rng.uniform(-5, 5), rng)
        places = np.arange(len(sound)) * (1 + rng.uniform(-2e-4, 2e-4)) + RATE * rng.uniform(
            -0.3, 0.3
        )
        nearest = np.clip(np.rint(places).astype(int), 0, len(sound) - 1)
        heard[name] = sound[nearest] * 10 ** (rng.uniform(-18, 2) / 20)
    return heard


def no_speech(seconds: float) -> Sound:
    """A third each of silence, mains hum and typing."""
    rng = np.random.default_rng(0)
    part = round(RATE * seconds / 3)
    times = np.arange(part) / RATE
    hum = sum(0.02 / k * np.sin(2 * np.pi * 50 * k * times) for k in range(1, 8))
    typing = np.zeros(part + RATE)
    for at in np.cumsum(rng.gamma(2, 0.1, part // 1000)):
        if at < seconds / 3:
            ring = np.sin(2 * np.pi * rng.uniform(300, 2500) * times[:800]) + rng.normal(0, 1, 800)
            typing[round(RATE * at) :][:800] += (
                rng.uniform(0.03, 0.2) * ring * np.exp(-150 * times[:800])
            )
    sound = np.concatenate([np.zeros(part), hum, typing[:part]])
    sound[part // 2 :] += _noise(len(sound) - part // 2, _NOISE_DB, rng)
    return sound


def pcm(sound: NDArray[Any]) -> bytes:
    data: bytes = (np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes()
    return data


def _responses(people: int, rng: np.random.Generator) -> list[list[Sound]]:
    """From each mouth to the table's microphone, and then to each person's own."""
    try:
        import pyroomacoustics
    except ImportError:
        raise InputError(
            "no_extra", "simulating a room needs `pip install pyroomacoustics`"
        ) from None

    size = np.array([6.0, 5.0, 2.8]) + rng.uniform(-0.4, 0.4, 3)
    absorption, _ = pyroomacoustics.inverse_sabine(_REVERBERATION, size)
    walls = pyroomacoustics.Material(absorption)
    room = pyroomacoustics.ShoeBox(size, fs=RATE, materials=walls, max_order=24)
    table = np.array([size[0] / 2 + 0.2, size[1] / 2 - 0.1, 0.8])
    room.add_microphone(table)
    for angle in 2 * np.pi * np.arange(people) / people:
        outwards = np.array([np.cos(angle), np.sin(angle), 0])
        seat = table + outwards * rng.uniform(1.0, 1.5)
        room.add_source(seat + np.array([0, 0, 0.4]))
        room.add_microphone(seat - 0.2 * outwards + np.array([0, 0, 0.2]))
    room.compute_rir()
    responses: list[list[Sound]] = room.rir
    return responses


def _through(voice: Sound, response: Sound, decibels: float) -> Sound:
    sound: Sound = oaconvolve(voice.astype(np.float32), response.astype(np.float32))[: len(voice)]
    return sound * float(10 ** (decibels / 20) * voice.std() / (sound.std() + 1e-12))


def _noise(length: int, decibels: float, rng: np.random.Generator) -> Sound:
    noise = np.convolve(rng.normal(0, 1, length), 0.8 ** np.arange(20), "same")
    return noise * float(0.05 * 10 ** (decibels / 20) / noise.std())

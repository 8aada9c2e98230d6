"""The pipeline with real models, on an invented conversation."""

import os
import subprocess

import numpy as np
import pytest

from tests.streams.audio.speech import (
    RATE,
    audio_settings,
    errors,
    own_microphone,
    pcm,
    tracks,
    who_said,
)
from tests.support import need_module, need_program

need_module("faster_whisper")

from streams.audio.decoding import read_samples  # noqa: E402
from streams.audio.evaluation import simulation  # noqa: E402
from streams.audio.evaluation.accuracy import listen  # noqa: E402
from streams.audio.evaluation.scoring import as_first_sent  # noqa: E402
from streams.audio.models.loading import load  # noqa: E402
from streams.audio.pipeline import Models, Pipeline  # noqa: E402
from streams.audio.pipeline.spans import cut  # noqa: E402
from streams.audio.pipeline.speakers import Speakers  # noqa: E402
from streams.audio.pipeline.track import Track  # noqa: E402
from streams.audio.transcriber import corrected  # noqa: E402

LINES = 6
NAMES = ("Ana", "Bo", "Cy")
IN_TURN = [{name} for name in NAMES] * 2


def later(sound, seconds):
    return np.concatenate([sound[: round(RATE * seconds)], sound])


def finish(pipeline):
    for track in pipeline.tracks:
        pipeline.halt(track)
    return pipeline.recognise(100) + pipeline.review(final=True)


def test_a_very_quiet_shared_microphone_gives_words_and_voices(models):
    heard = corrected(listen(models, {None: tracks(3, LINES).sum(0) / 100}))
    assert who_said(heard, LINES) == [{"Voice 1"}, {"Voice 2"}, {"Voice 3"}] * 2
    assert errors(heard, LINES) < 0.15


def test_voices_with_no_pause_between_them_are_parted(models):
    lines = [track[np.abs(track) > 0.002] for track in tracks(3, LINES)]
    sound = np.concatenate([lines[0][: 3 * RATE], lines[1][: 3 * RATE]])
    heard = corrected(listen(models, {None: sound}))
    assert (heard[0].speaker, heard[-1].speaker) == ("Voice 1", "Voice 2")
    assert abs(max(u.end for u in heard if u.speaker == "Voice 1") - 3) < 0.6


def test_bleed_counts_once_although_gains_and_clocks_differ(models):
    clean, noise = tracks(3, LINES), np.random.default_rng(1)
    sounds = {}
    # The first speaker's device is so quiet that the others hear her louder than it does.
    for index, (gain, delay) in enumerate([(0.1, 0.0), (1.0, 0.45), (0.6, 0.2)]):
        sound = later(gain * own_microphone(clean, index), delay)
        sounds[NAMES[index]] = sound + noise.normal(0, 3e-4, len(sound))
    heard = corrected(listen(models, sounds))
    assert who_said(heard, LINES) == IN_TURN
    assert errors(heard, LINES) < 0.15


def test_two_who_speak_at_once_are_both_heard(models):
    clean = tracks(3, LINES)[:2].copy()
    clean[1, 13 * RATE : 17 * RATE] += clean[1, round(4.7 * RATE) : round(8.7 * RATE)]
    heard = corrected(listen(models, {NAMES[i]: own_microphone(clean, i) for i in (0, 1)}))
    said = {name: " ".join(u.text for u in heard if u.speaker == name) for name in NAMES}
    assert (said["Bo"].count("enough money"), said["Ana"].count("enough money")) == (2, 0)
    assert (said["Ana"].count("school"), said["Bo"].count("school")) == (1, 0)


def test_sound_that_comes_late_takes_back_its_bleed(models):
    pipeline = Pipeline(models, Speakers(voices=True), "u")
    ana, bo = (pipeline.open(name, "microphone", 0) for name in NAMES[:2])
    clean = tracks(3, 2)
    ana.add(pcm(own_microphone(clean, 0)))
    pipeline.advance(stalled=[bo])
    early = pipeline.recognise()
    assert who_said(early, 2) == [{"Ana"}, {"Ana"}]
    bo.add(pcm(own_microphone(clean, 1)))
    assert who_said(corrected(early + finish(pipeline)), 2) == [{"Ana"}, {"Bo"}]


def test_a_calls_echo_is_never_given_to_the_host(models):
    clean = tracks(3, LINES)
    call = clean[1] + clean[2]
    pipeline = Pipeline(models, Speakers(voices=True), "u")
    pipeline.open(None, "tab", 0).add(pcm(0.2 * call))
    pipeline.open("Ana", "microphone", 0).add(pcm(clean[0] + 0.6 * later(call, 0.1)[: len(call)]))
    assert who_said(corrected(finish(pipeline)), LINES) == [{"Ana"}, {"Voice 1"}, {"Voice 2"}] * 2


def test_without_a_voice_model_a_tap_holds_until_the_next(models):
    pipeline = Pipeline(models._replace(voice=None), Speakers(voices=False), "u")
    pipeline.open(None, "microphone", 0).add(pcm(tracks(3, 5).sum(0)))
    for name, at in (("Bo", 6), ("Ana", 14), (None, 17.2)):
        pipeline.speakers.tap(name, at)
    assert who_said(corrected(finish(pipeline)), 5) == [{None}, {"Bo"}, {"Bo"}, {"Ana"}, {None}]


def test_working_ahead_changes_nothing(models):
    sound, results = pcm(tracks(3, 3).sum(0)), []
    for ahead in (False, True):
        pipeline = Pipeline(models, Speakers(voices=True), "u")
        track, messages = pipeline.open(None, "microphone", 0), []
        for start in range(0, len(sound), 3200):
            track.add(sound[start : start + 3200])
            pipeline.advance()
            messages += pipeline.recognise()
            while ahead and pipeline.work_ahead():
                pass
        results.append([(u.speaker, u.text) for u in corrected(messages + finish(pipeline))])
    assert results[0] == results[1]


def test_french_is_detected_and_not_translated(tmp_path):
    text = (
        "Oui. <break time='900ms'/> Bonjour à tous. Nous allons parler du budget de la semaine. "
        "<break time='900ms'/> Je pense que nous devons regarder les chiffres du mois dernier."
    )
    speak = [need_program("espeak-ng"), "-v", "fr", "-s", "150", "-m", "-w", tmp_path / "fr.wav"]
    subprocess.run([*speak, text], check=True)
    loaded = load(audio_settings(speech_model="small"), print, voices=False)
    pipeline = Pipeline(Models(loaded.words, None), Speakers(voices=False), "u")
    pipeline.open("Ana", "microphone", 0).add(pcm(read_samples(tmp_path / "fr.wav")))
    said = " ".join(utterance.text for utterance in finish(pipeline))
    assert pipeline.languages.leading == "fr"
    assert "Bonjour" in said
    assert "Je pense" in said


def test_silence_hum_and_typing_give_nothing(models):
    seconds = 600 if os.environ.get("MEETING_LONG_TESTS") else 90
    assert as_first_sent(listen(models, {None: simulation.no_speech(seconds)})) == []


def test_the_size_of_frames_does_not_matter():
    sound = pcm(tracks(3, 2).sum(0))
    whole, pieces = Track(None, "microphone", 0), Track(None, "microphone", 0)
    whole.add(sound)
    for start in range(0, len(sound), 777):
        pieces.add(sound[start : start + 777])
    assert pieces.speech.read(0, pieces.end) == pytest.approx(
        whole.speech.read(0, whole.end), abs=1e-3
    )


@pytest.mark.parametrize("seed", range(20))
def test_spans_are_in_order_bounded_and_cover_all_long_speech(seed):
    rng = np.random.default_rng(seed)
    speech = np.repeat(np.arange(40) % 2, rng.integers(1, [40, 600] * 20)).astype(np.float32)
    spans, decided = [], 0
    for end in [*range(7, len(speech), 7), len(speech)]:
        found = cut(speech[decided:end], speech[decided:end], final=end == len(speech))
        spans += [(decided + start, decided + stop) for start, stop in found.closed]
        decided += found.decided
    edges = np.ravel(spans)
    assert (np.diff(edges) >= 0).all()
    assert np.diff(spans).max() < 13 * 31.25
    assert sum(speech[start:stop].sum() for start, stop in spans) > 0.99 * speech.sum()

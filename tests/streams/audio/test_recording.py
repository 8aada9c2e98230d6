import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from assistant.errors import InputError
from streams.audio import recording
from streams.audio.recording import group_recordings, participant_files, transcribe
from tests.streams.audio.speech import (
    RATE,
    audio_settings,
    errors,
    own_microphone,
    tracks,
    who_said,
    write_wav,
)
from tests.support import need_module, run_command

need_module("faster_whisper")

import av  # noqa: E402
from scipy.signal import resample_poly  # noqa: E402

from streams.audio.decoding import read_samples  # noqa: E402

CODECS = {
    "wav": "pcm_s24le",
    "mp3": "mp3",
    "m4a": "aac",
    "mp4": "aac",
    "webm": "libopus",
    "opus": "libopus",
}


def encode(path, sound, rate=48_000):
    """As programs save them: in stereo, and in an mp4 or webm after a picture."""
    with av.open(str(path), "w") as file:
        video = path.suffix in (".mp4", ".webm")
        picture = video and file.add_stream("mpeg4" if path.suffix == ".mp4" else "libvpx", 1)
        stream = sound is not None and file.add_stream(
            CODECS[path.suffix[1:]], rate, layout="stereo"
        )
        if picture:
            picture.width = picture.height = 16
            file.mux(picture.encode(av.VideoFrame(16, 16, "yuv420p")) + picture.encode())
        if stream:
            both = np.tile(resample_poly(sound, rate, RATE), (2, 1)).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(both, "fltp", "stereo")
            frame.rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
            file.mux(stream.encode(frame) + stream.encode())
    return path


@pytest.mark.parametrize("suffix", CODECS)
def test_every_format_gives_the_same_sound(tmp_path, suffix):
    sound = tracks(3, 1).sum(0)
    read = read_samples(encode(tmp_path / f"call.{suffix}", sound))
    assert abs(len(read) - len(sound)) < RATE / 10
    envelopes = (np.abs(each[: 4 * RATE]).reshape(40, -1).mean(1) for each in (read, sound))
    assert np.corrcoef(*envelopes)[0, 1] > 0.95


def test_a_title_in_a_windows_code_page_does_not_matter(tmp_path):
    path = write_wav(tmp_path / "call.wav", np.zeros(RATE))
    wav, tags = path.read_bytes(), b"LIST\x14\0\0\0INFOINAM\x08\0\0\0R\xe9union\0"
    path.write_bytes(wav[:36] + tags + wav[36:])
    assert len(read_samples(path)) == RATE


def test_a_telephones_recording_is_heard_with_progress(tmp_path):
    path = write_wav(tmp_path / "upload", resample_poly(tracks(3, 6).sum(0), 1, 2), 8000)
    steps = []
    heard = transcribe([path], audio_settings(), progress=steps.append)
    assert who_said(heard, 6) == [{"Voice 1"}, {"Voice 2"}, {"Voice 3"}] * 2
    assert errors(heard, 6) < 0.2
    assert len({utterance.id for utterance in heard}) == len(heard)
    assert steps


def test_a_head_count_bounds_the_voices(tmp_path):
    path, settings = write_wav(tmp_path / "call.wav", tracks(3, 6).sum(0)), audio_settings()
    models = "--speech-model", settings.speech_model, "--voice-model", settings.voice_model
    lines = run_command("convert", path, "--people", "2", *models).stdout.splitlines()
    said = [line for line in map(json.loads, lines) if "text" in line]
    assert {line["speaker"] for line in said} == {"Voice 1", "Voice 2"}


def test_without_a_voice_model_the_words_come_and_progress_says_so(tmp_path):
    (tmp_path / "voice.onnx").touch()
    path = write_wav(tmp_path / "call.wav", tracks(3, 2).sum(0))
    settings, steps, notes = audio_settings(voice_model=tmp_path / "voice.onnx"), [], []
    heard = transcribe([path], settings, progress=steps.append, note=notes.append)
    assert errors(heard, 2) < 0.15
    assert {utterance.speaker for utterance in heard} == {None}
    assert "without a voice model" in steps[-1].what
    assert "not an ONNX voice model" in notes[0]


def test_zooms_file_for_each_participant_gives_the_names(tmp_path):
    folder = tmp_path / "Audio Record"
    folder.mkdir()
    for index, name in enumerate(["AnaLima1", "Bo2", "ÉmileZola3"]):
        encode(folder / f"audio{name}1234567890.m4a", own_microphone(tracks(3, 3), index), 32_000)
    heard = transcribe(participant_files(tmp_path), audio_settings())
    assert who_said(heard, 3) == [{"Ana Lima"}, {"Bo"}, {"Émile Zola"}]


def test_only_participants_files_are_grouped():
    names = (
        "a/audioAna11234567890.m4a a/audio1234567890.m4a a/audio_only.m4a a/audioBo21234567890.m4a"
    )
    ana, mixed, older, bo = paths = list(map(Path, names.split()))
    assert group_recordings(paths) == [[ana, bo], [mixed], [older]]


def test_a_recording_that_was_cut_short_keeps_what_came(tmp_path):
    path = encode(tmp_path / "call.mp3", tracks(3, 2).sum(0))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 4 < len(read_samples(path)) / RATE < 5


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "damaged_recording"),
        (np.random.default_rng(0).bytes(5000), "damaged_recording"),
        (b"ffconcat version 1.0\nfile other.wav\n", "damaged_recording"),
        (None, "no_sound"),
    ],
    ids=["empty", "noise", "playlist", "video"],
)
def test_a_file_with_no_sound_to_read_is_refused(tmp_path, content, code):
    write_wav(tmp_path / "other.wav", np.zeros(RATE))
    path = encode(tmp_path / "call.mp4", None)
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError) as refusal:
        read_samples(path)
    assert refusal.value.code == code


def test_a_silent_recording_is_refused(tmp_path):
    with pytest.raises(InputError, match="no speech was heard"):
        transcribe([write_wav(tmp_path / "call.wav", np.zeros(5 * RATE))], audio_settings())


def test_too_large_a_recording_is_refused_unread(tmp_path):
    with (tmp_path / "call.wav").open("wb") as file:
        file.truncate(recording.MAX_RECORDING_BYTES + 1)
    with pytest.raises(InputError, match="up to 4 GB"):
        transcribe([tmp_path / "call.wav"])

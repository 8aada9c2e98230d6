"""`listen`, with a real PortAudio whose ALSA input is a file."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.streams.audio.speech import audio_flags, pcm, tracks
from tests.streams.servers import Address, ServerProcess, free_port, wait_until
from tests.support import COMMAND, need, need_module, run_command


@pytest.fixture
def sound_card(tmp_path):
    """The environment of a computer whose input `call` plays a line, and then nothing."""
    need(sys.platform == "linux", "a file can stand in for a microphone only with ALSA")
    need_module("faster_whisper")
    import fcntl

    from scipy.signal import resample_poly

    sound = resample_poly(tracks(3, 1).sum(0), 44_100, 16_000).repeat(2)
    os.mkfifo(tmp_path / "sound")
    (tmp_path / "alsa.conf").write_text(
        f'pcm.call {{ type file; slave.pcm {{ type null }}; file "/dev/null"; '
        f'infile "{tmp_path / "sound"}" }}\n'
    )
    # The device has no clock, so the pipe sets the pace: the speech at once, then slow silence.
    pipe = os.open(tmp_path / "sound", os.O_RDWR | os.O_NONBLOCK)
    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    os.write(pipe, pcm(sound))
    finished = threading.Event()

    def trickle():
        while not finished.wait(0.05):
            with contextlib.suppress(BlockingIOError):
                os.write(pipe, bytes(4096))

    feeder = threading.Thread(target=trickle)
    feeder.start()
    yield os.environ | {"ALSA_CONFIG_PATH": f"/usr/share/alsa/alsa.conf:{tmp_path}/alsa.conf"}
    finished.set()
    feeder.join()
    os.close(pipe)


def test_inputs_are_listed_and_a_wrong_one_is_refused(sound_card):
    assert " call" in run_command("listen", "--list-devices", env=sound_card).stdout
    refused = run_command("listen", "--device", "tuba", env=sound_card)
    assert refused.returncode == 1
    assert "no single input is called 'tuba'" in refused.stderr


def test_a_missing_speech_model_is_said_once(sound_card, tmp_path):
    given = ["--device", "call", "--no-browser", "--speech-model", "huge", "--data", tmp_path]
    result = run_command("listen", *given, "--url", f"127.0.0.1:{free_port()}", env=sound_card)
    assert result.returncode == 1
    assert result.stderr.count("'huge' is not tiny, base, small") == 1


def test_it_serves_listens_and_ends_the_meeting_when_interrupted(sound_card, tmp_path):
    given = ["--device", "call", "--speaker", "Ana", "--title", "Garden", "--no-browser"]
    given += ["--url", f"ws://127.0.0.1:{free_port()}", "--data", tmp_path / "data", *audio_flags()]
    output = tmp_path / "output"
    with output.open("w") as file:
        process = subprocess.Popen(
            [*COMMAND, "listen", *given], env=sound_card, stdout=file, stderr=file
        )
    try:
        wait_until(lambda: "new garden" in output.read_text() or process.poll() is not None, 180)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0, output.read_text()
    finally:
        process.kill()
    with ServerProcess(tmp_path) as server:
        [meeting] = json.loads(server.get("/v1/meetings")[2])["meetings"]
    assert (meeting["title"], meeting["ended"], meeting["speakers"]) == ("Garden", True, ["Ana"])


def test_without_portaudio_it_leaves_the_listening_to_the_page(tmp_path):
    need_module("faster_whisper")
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    bare = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    assert "libportaudio2" in run_command("listen", "--device", "1", env=bare).stderr

    server = Address(f"http://127.0.0.1:{free_port()}")
    given = ["--no-browser", "--url", server.url, "--data", tmp_path / "data"]
    with subprocess.Popen(
        [*COMMAND, "listen", *given], env=bare, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any("Press Listen on the dashboard" in line for line in process.stderr)
            [meeting] = json.loads(server.get("/v1/meetings")[2])["meetings"]
            assert not meeting["ended"]
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert "ended" in run_command("meetings", "list", "--data", tmp_path / "data").stdout

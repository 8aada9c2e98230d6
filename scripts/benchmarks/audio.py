"""Speech recognition: its speed, its delay, and how many microphones it keeps up with.

The voice model is the default one, or the file that MEETING_ASSISTANT_VOICE_MODEL names.
"""

import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path

from faster_whisper import WhisperModel

from assistant.messages import End
from scripts.benchmarks.table import Row, corpora, show
from streams.audio.evaluation import simulation
from streams.audio.evaluation.accuracy import FOUR, TWO, held_out_meeting
from streams.audio.evaluation.excerpts import real_meetings
from streams.audio.evaluation.scoring import word_errors
from streams.audio.models import download
from streams.audio.models.whisper import Request, Whisper
from streams.audio.pipeline import Pipeline
from streams.audio.protocol import AudioQuery, Status
from streams.audio.sender import AudioSender
from streams.audio.settings import BYTES_PER_SECOND, RATE, AudioSettings
from streams.client.connector import Connector
from tests.streams.audio.voice_model import voice_model
from tests.streams.servers import ServerProcess

MODEL = os.environ.get("MEETING_ASSISTANT_SPEECH_MODEL", AudioSettings.speech_model)
SCALE = float(os.environ.get("BENCHMARK_SCALE", "1"))  # of each stretch of sound
FRAME_BYTES = BYTES_PER_SECOND // 10
PAUSE = 0.5


def segments(sound):
    pipeline = Pipeline(None, None, "")
    track = pipeline.open(None, "microphone", 0)
    track.add(simulation.pcm(sound))
    pipeline.halt(track)
    return [segment.samples for segment in pipeline.waiting]


def recognition():
    """The peer decodes greedily and without timestamps, which is its fastest."""
    folder, threads = download.speech_model(MODEL, lambda progress: None), os.cpu_count()
    ours = Whisper(folder, threads)
    peer = WhisperModel(str(folder), compute_type="int8", cpu_threads=threads)
    quickest = {"language": "en", "beam_size": 1, "without_timestamps": True, "temperature": 0}
    ways = {
        "peer": lambda parts: [
            " ".join(s.text for s in peer.transcribe(p, **quickest)[0]) for p in parts
        ],
        "live": lambda parts: [ours([Request(part, "en")])[0].text for part in parts],
        "recording": lambda parts: [r.text for r in ours([Request(part, "en") for part in parts])],
    }
    meeting = held_out_meeting(corpora(), TWO)
    own = sum(meeting.voices.values())
    wordy = sorted(
        real_meetings(corpora()),
        key=lambda case: -len(" ".join(t.text for t in case[0])) / len(case[1]),
    )
    early = [turn for turn in meeting.turns if turn.end < 60 * SCALE]
    cases = {
        "real": wordy[: max(1, round(5 * SCALE))],
        "read": [(early, own[: round(RATE * early[-1].end)])],
    }
    for name, chosen in cases.items():
        parts = [part for _, sound in chosen for part in segments(sound)]
        truth = [turn.text for turns, _ in chosen for turn in turns]
        took, errors = {}, {}
        for way, recognise in ways.items():
            start = time.perf_counter()
            errors[way] = 100 * word_errors(truth, recognise(parts))
            took[way] = (time.perf_counter() - start) / len(parts)
        for way, how in (("live", "one at a time"), ("recording", "in batches")):
            work = f"{len(parts)} segments of {name} speech, {how}"
            yield Row(f"{work}: each", took[way], "s", took["peer"], "faster-whisper")
            yield Row(f"{work}: word errors", errors[way], "%", errors["peer"], "faster-whisper")


async def play(server, meeting, sounds, seconds):
    """Send at the pace of life. Returns each utterance's start, end and arrival, and the lag."""
    senders = [AudioSender(Connector(server.url), meeting, AudioQuery(name)) for name in sounds]
    streams = [simulation.pcm(sound[: round(RATE * seconds)]) for sound in sounds.values()]
    statuses, heard, ready = [], [], asyncio.Event()

    def note(news):
        if isinstance(news, Status):
            statuses.append((time.perf_counter(), news))
            if news.state == "listening" and len(news.streams) == len(senders):
                ready.set()

    async def subscribe():
        async for event in server.client().events(meeting, types=["utterance"]):
            heard.append((event.start - early, event.end - early, time.perf_counter() - start))  # noqa: PERF401

    running = asyncio.gather(subscribe(), *(sender.run(note) for sender in senders))
    await ready.wait()
    start = time.perf_counter()
    early = start - statuses[0][0]  # the meeting's clock runs from the first connection
    for offset in range(0, len(streams[0]), FRAME_BYTES):
        await asyncio.sleep(start + (offset + FRAME_BYTES) / BYTES_PER_SECOND - time.perf_counter())
        for sender, pcm in zip(senders, streams, strict=True):
            sender.add(pcm[offset : offset + FRAME_BYTES])
    async with server.client().publisher(meeting) as publisher:
        await publisher.send(End())
    await running
    return heard, max(status.lag for _, status in statuses)


def delays(meeting, heard, seconds):
    """For each remark, the wait for the event with its end, and whether a pause follows it."""
    for turn in (turn for turn in meeting.turns if turn.end < seconds - 2):
        sound = abs(meeting.voices[turn.speaker][round(RATE * turn.start) : round(RATE * turn.end)])
        end = turn.start + (sound > sound.max() / 30).nonzero()[0][-1] / RATE  # of its last sound
        holding = [at for start, stop, at in heard if start < end - 0.3 < stop]
        talk = any(other.start < end + PAUSE and other.end > turn.end for other in meeting.turns)
        yield from [(max(holding) - end, not talk)] if holding else []


def median(waits):
    return statistics.median(waits) if waits else float("nan")


async def live(server):
    meeting = held_out_meeting(corpora(), FOUR)
    await play(server, "warm-up", {None: simulation.shared_microphone(meeting)}, 5)
    everyone = simulation.Voices(corpora())
    readers = everyone.held_out + everyone.tuning
    cases = [("one shared microphone", meeting, {None: simulation.shared_microphone(meeting)}, 50)]
    for people in (8, 16):
        meeting = everyone.meeting(readers[:people], "ES2013d", 1200, 35)
        cases.append(
            (f"{people} own microphones", meeting, simulation.own_microphones(meeting), 32)
        )

    rows = []
    for index, (name, meeting, sounds, seconds) in enumerate(cases):
        heard, lag = await play(server, f"m{index}", sounds, seconds * SCALE)
        waits = list(delays(meeting, heard, seconds * SCALE))
        before_pause = [wait for wait, pause in waits if pause]
        rows += [
            Row(
                f"End of a remark to its event, median, {name}",
                median([wait for wait, _ in waits]),
            ),
            Row(
                f"The same for the {len(before_pause)} of {len(waits)} that a pause follows",
                median(before_pause),
            ),
            Row(f"Most lag shown, {name}", lag, "whole seconds"),
        ]
    return rows


def rows():
    yield from recognition()
    voices = os.environ.get("MEETING_ASSISTANT_VOICE_MODEL") or voice_model()
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(Path(folder), "--speech-model", MODEL, "--voice-model", voices) as server,
    ):
        yield from asyncio.run(live(server))


if __name__ == "__main__":
    show(rows())

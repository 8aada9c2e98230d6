"""Reading a recording's sound a little at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from assistant.errors import InputError
from streams.audio.models.detector import Floats
from streams.audio.settings import BYTES_PER_SECOND, RATE

MAX_RECORDING_HOURS = 12
# Named, because other formats that FFmpeg knows are playlists, which open other files and URLs.
_FORMATS = "wav,w64,mp3,mov,matroska,ogg,flac,aac,aiff,asf,avi,caf"
_LONGEST_GAP = 0.25  # seconds without sound that are put down to rounding
_SECOND = bytes(BYTES_PER_SECOND)


class Decoder:
    """A file's first sound track as 16 kHz mono. `seconds` is 0 where the file does not say."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        self.decoded = 0  # bytes
        self.bad_packets = 0
        try:
            self._container = av.open(
                self._file, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore"
            )
        except (av.FFmpegError, OSError):
            self._file.close()
            raise _damaged() from None
        self.seconds = max(0, self._container.duration or 0) / av.time_base
        try:
            if not self._container.streams.audio:
                raise InputError("no_sound", "the recording has no sound track")
            _check_length(self.seconds)
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._container.close()
        self._file.close()

    def chunks(self, size: int) -> Iterator[bytes]:
        """PCM in pieces of `size` bytes. Stretches that are missing or damaged become silence."""
        held = bytearray()
        for pcm in self._pcm():
            self.decoded += len(pcm)
            _check_length(self.decoded / BYTES_PER_SECOND)
            held += pcm
            while len(held) >= size:
                yield bytes(held[:size])
                del held[:size]
        if not self.decoded and self.bad_packets:
            raise _damaged()
        yield bytes(held)

    def _pcm(self) -> Iterator[bytes]:
        resampler, form, origin = None, None, None
        for frame in self._frames():
            if form != (form := (frame.format.name, frame.layout.name, frame.rate)):
                resampler = av.AudioResampler("s16", "mono", RATE)
            if frame.time is not None:
                origin = frame.time if origin is None else origin
                _check_length(frame.time - origin)
                gap = frame.time - origin - self.decoded / BYTES_PER_SECOND
                if gap > _LONGEST_GAP:
                    yield from [_SECOND] * int(gap) + [bytes(2 * int(gap % 1 * RATE))]
            assert resampler
            frame.pts = None
            for part in resampler.resample(frame):
                yield bytes(part.planes[0])[: 2 * part.samples]

    def _frames(self) -> Iterator[Any]:
        try:
            for packet in self._container.demux(self._container.streams.audio[0]):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.bad_packets += 1
        except av.FFmpegError:  # cut short, as by a crash while recording: what came is still good
            self.bad_packets += 1


def read_samples(path: Path) -> Floats:
    """All of a short file."""
    decoder = Decoder(path)
    try:
        pcm = np.frombuffer(b"".join(decoder.chunks(1 << 20)), "<i2")
        return np.asarray(pcm / 32768, np.float32)
    finally:
        decoder.close()


def _check_length(seconds: float) -> None:
    if seconds > 3600 * MAX_RECORDING_HOURS:
        raise InputError(
            "recording_too_large", f"the recording is over {MAX_RECORDING_HOURS} hours long"
        )


def _damaged() -> InputError:
    return InputError("damaged_recording", "the file is damaged, or is not audio or video")

"""One stream of sound on the meeting's clock, with what is measured of each frame."""

import numpy as np

from streams.audio.models.detector import FRAME, FRAMES_PER_SECOND, Detector, Floats, frames
from streams.audio.protocol import Source
from streams.audio.settings import RATE

SILENT = -90.0  # dB below full scale: the level of one bit
KEPT = frames(300)  # of levels, so that sound which arrives late can be compared with them

_BAND_EDGES = np.array([150, 320, 520, 780, 1150, 1650, 2300, 3100, 4000]) * FRAME // RATE
_TAPER = np.hanning(FRAME).astype(np.float32)
_TARGET, _MOST_GAIN, _RECOVERY = -16.0, 45.0, 2 / FRAMES_PER_SECOND  # dB, and dB a frame


class Buffer:
    """The latest rows of a growing array, by their place in the whole. Others read as `blank`."""

    def __init__(self, blank: float, *shape: int) -> None:
        self._blank = blank
        self._rows: Floats = np.empty((0, *shape), np.float32)
        self.start = 0

    @property
    def end(self) -> int:
        return self.start + len(self._rows)

    def append(self, rows: Floats) -> None:
        self._rows = np.concatenate([self._rows, rows], dtype=np.float32)

    def keep(self, start: int, end: int | None = None) -> None:
        """Forget what is before `start`, and fill up to `end` with blanks."""
        start = max(start, self.start)
        self._rows, self.start = self.read(start, max(start, end or self.end)), start

    def read(self, start: int, end: int) -> Floats:
        if self.start <= start <= end <= self.end:
            return self._rows[start - self.start : end - self.start]
        rows = np.full((end - start, *self._rows.shape[1:]), self._blank, np.float32)
        first, last = max(start, self.start), min(end, self.end)
        if first < last:
            rows[first - start : last - start] = self.read(first, last)
        return rows


class Track:
    """Places are counted in frames from the meeting's start. No `speaker` is a shared stream."""

    def __init__(self, speaker: str | None, source: Source, start: int) -> None:
        self.speaker = speaker
        self.source = source
        self.sound = Buffer(0, FRAME)
        self.speech = Buffer(0)  # the detector's probability
        self.level = Buffer(SILENT)  # in dB, before any gain
        self.bands = Buffer(SILENT, len(_BAND_EDGES) - 1)
        self.floor = SILENT  # the level of the background
        self.decided = start  # all before this has been cut into segments, or was not speech
        self.flowing = True  # more sound is expected to follow on from this
        self._detector = Detector()
        self._peak = SILENT
        self._rest = b""
        self.skip_to(start)

    @property
    def end(self) -> int:
        return self.speech.end

    def add(self, pcm: bytes) -> None:
        pcm = self._rest + pcm
        whole = len(pcm) // (2 * FRAME)
        self._rest = pcm[2 * FRAME * whole :]
        if not whole:
            return
        rows = np.frombuffer(pcm, "<i2", whole * FRAME).reshape(whole, FRAME) / np.float32(32768)
        centred = rows - rows.mean(1, keepdims=True)
        power = np.abs(np.fft.rfft(centred * _TAPER)) ** 2 / (FRAME * FRAME * 3 / 16)
        bands = np.add.reduceat(power, _BAND_EDGES, axis=1)[:, :-1]
        level = _decibels(bands.sum(1))
        self.sound.append(rows)
        self.bands.append(_decibels(bands))
        self.level.append(level)
        self.speech.append(self._detector(np.clip(centred * self._gain(level)[:, None], -1, 1)))
        if self.end < self.level.start + frames(5) or self.end % frames(1) < whole:
            self._tidy()

    def skip_to(self, place: int) -> None:
        """Nothing was sent until then."""
        if place > self.end:
            fresh = self.end == self.level.start
            for buffer in (self.speech, self.level, self.bands):
                buffer.keep(place if fresh else place - KEPT, place)
            self.sound.keep(place)
            self.decided = place

    def samples(self, start: int, end: int) -> Floats:
        """A copy of the sound, brought to a steady loudness."""
        sound = self.sound.read(start, end).ravel()
        sound = sound - sound.mean()
        steady: Floats = sound * np.float32(0.5 / max(np.quantile(np.abs(sound[::4]), 0.999), 1e-4))
        return steady

    def _gain(self, level: Floats) -> Floats:
        """The detector misses quiet speech. Gain falls at once, and recovers slowly."""
        recovery = _RECOVERY * np.arange(1, len(level) + 1)
        peaks = np.maximum.accumulate(np.maximum(level + recovery, self._peak)) - recovery
        self._peak = peaks[-1]
        gain: Floats = (10 ** (np.clip(_TARGET - peaks, 0, _MOST_GAIN) / 20)).astype(np.float32)
        return gain

    def _tidy(self) -> None:
        recent = self.level.read(max(self.level.start, self.end - frames(30)), self.end)
        heard = recent[recent > SILENT]
        self.floor = float(np.quantile(heard, 0.05)) if 2 * len(heard) > len(recent) else SILENT
        self.sound.keep(self.decided - frames(1))
        for buffer in (self.speech, self.level, self.bands):
            buffer.keep(self.decided - KEPT)


def _decibels(power: Floats) -> Floats:
    return np.asarray(np.maximum(10 * np.log10(power + 1e-12), SILENT), np.float32)

"""One meeting's sound turned into messages. It is synchronous and reads no clock."""

import itertools
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.messages import Correct, Message, Retract, Utterance
from streams.audio.models.detector import FRAMES_PER_SECOND, Floats, frames
from streams.audio.models.whisper import Recognised, Request
from streams.audio.pipeline import pieces
from streams.audio.pipeline.bleed import Bleed
from streams.audio.pipeline.languages import Languages
from streams.audio.pipeline.pieces import Piece
from streams.audio.pipeline.spans import Span, cut
from streams.audio.pipeline.speakers import Speakers
from streams.audio.pipeline.track import KEPT, Track
from streams.audio.protocol import Source
from streams.audio.settings import RATE

_REVIEW_EVERY, _REVIEW_RECENT, _REVIEW_ALL = frames(3), frames(20), frames(40)


class Models(NamedTuple):
    words: Callable[[Sequence[Request]], list[Recognised]]
    voice: Callable[[Floats], Floats] | None


@dataclass(eq=False)
class Segment:
    """Speech to recognise. `pieces` is None until that is done."""

    track: Track
    span: Span
    samples: Floats
    windows: list[Floats] = field(default_factory=list)
    pieces: list[Piece] | None = None

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


@dataclass
class _Said:
    track: Track
    span: Span
    utterances: list[str]


class Pipeline:
    """Call `advance` after adding sound, and `recognise` while segments are `waiting`."""

    def __init__(
        self, models: Models, speakers: Speakers, prefix: str, language: str | None = None
    ) -> None:
        self.speakers = speakers
        self.language = language
        self.languages = Languages()
        self.waiting: deque[Segment] = deque()
        self.tracks: list[Track] = []
        self._models = models
        self._ids = (f"{prefix}{number}" for number in itertools.count(1))
        self._bleed = Bleed()
        self._under_way: dict[Track, tuple[Segment, bool]] = {}
        self._said: deque[_Said] = deque()
        self._reviewed = 0

    def open(self, speaker: str | None, source: Source, start: float) -> Track:
        self.tracks.append(Track(speaker, source, frames(start)))
        return self.tracks[-1]

    def halt(self, track: Track) -> None:
        """The sound stops here, for now or for good."""
        track.flowing = False
        self.advance()

    def resume(self, track: Track, at: float) -> None:
        self.halt(track)
        track.skip_to(frames(at))
        track.flowing = True
        self._bleed.restart_clock(track)

    def advance(self, stalled: Collection[Track] = ()) -> None:
        """Cut off the speech that is over. Tracks wait for each other, but not for the stalled."""
        self._bleed.learn(self.tracks)
        awaited = [track for track in self.tracks if track.flowing and track not in stalled]
        found: list[Segment] = []
        for track in self.tracks:
            lags = self._bleed.lags(track)
            ends = [other.end - lags.get(other, 0) for other in awaited if other is not track]
            end = min([track.end, *ends]) if track.flowing else track.end
            if end > track.decided:
                found += self._cut(track, end)
        self.waiting += sorted(found, key=lambda segment: segment.span.end)

    def recognise(self, most: int = 16) -> list[Message]:
        segments = [self.waiting.popleft() for _ in range(min(most, len(self.waiting)))]
        self._analyse([segment for segment in segments if segment.pieces is None])
        messages: list[Message] = [m for segment in segments for m in self._utterances(segment)]
        return messages + self.review()

    def work_ahead(self) -> bool:
        """Use spare time for one step on speech that is not over yet. False if there is none."""
        for segment, paused in self._under_way.values():
            if paused and segment.pieces is None:
                if not self._bleed.nearer(segment.track, segment.span):
                    self._analyse([segment])
                    return True
            elif self._add_window(segment):
                return True
        return False

    def review(self, final: bool = False) -> list[Message]:
        """Corrections to earlier utterances, from what has been learnt since."""
        now = max((track.end for track in self.tracks), default=0)
        messages: list[Message] = []
        if not self.waiting and (final or now >= self._reviewed + _REVIEW_EVERY):
            everything = (
                final or now < _REVIEW_ALL or now // _REVIEW_ALL > self._reviewed // _REVIEW_ALL
            )
            self._reviewed = now
            while self._said and self._said[0].span.start < now - KEPT:
                self._said.popleft()
            messages += self._review_bleed(0 if everything else now - _REVIEW_RECENT, final)
        busy = bool(self.waiting or any(not track.speaker for track in self._under_way))
        return [*messages, *self.speakers.corrections(now / FRAMES_PER_SECOND, busy, final)]

    def _cut(self, track: Track, end: int) -> Iterator[Segment]:
        start = track.decided
        speech = self._bleed.own_speech(track, start, end)
        closed, decided, under_way, paused = cut(
            speech, track.level.read(start, end), not track.flowing
        )
        track.decided = start + decided
        begun, _ = self._under_way.pop(track, (None, False))

        def segment(relative: Span) -> Segment:
            span = Span(start + relative.start, start + relative.end)
            if begun and begun.span == span:
                return begun
            fresh = Segment(track, span, track.samples(*span))
            if begun and begun.span.start == span.start:
                fresh.windows = begun.windows[: pieces.window_count(fresh.seconds)]
            return fresh

        for relative in closed:
            if not self._bleed.nearer(track, Span(start + relative.start, start + relative.end)):
                yield segment(relative)
        if under_way:
            self._under_way[track] = segment(under_way), paused

    def _add_window(self, segment: Segment) -> bool:
        done = len(segment.windows)
        wanted = pieces.window_count(segment.seconds)
        if segment.track.speaker or not self._models.voice or done >= wanted:
            return False
        window = segment.samples[round(RATE * pieces.HOP * done) :][: round(RATE * pieces.WINDOW)]
        segment.windows.append(self._models.voice(window))
        return True

    def _analyse(self, segments: list[Segment]) -> None:
        while len(segments) > 1 and not (self.language or self.languages.settled):
            longest, *segments = sorted(segments, key=lambda segment: -segment.seconds)
            self._analyse([longest])  # first, as it says most about the others' language
        results = self._models.words([self._request(segment) for segment in segments])
        for segment, heard in zip(segments, results, strict=True):
            segment.pieces = self._pieces(segment, heard) if heard.text else []

    def _request(self, segment: Segment) -> Request:
        seconds = segment.seconds
        language = self.language or self.languages.choice(seconds)
        timed = bool(self._models.voice) and not segment.track.speaker and seconds > 1
        return Request(segment.samples, language, timed, self.languages.odds(seconds))

    def _pieces(self, segment: Segment, heard: Recognised) -> list[Piece]:
        self.languages.add(heard.certainty, segment.seconds)
        if segment.track.speaker or not self._models.voice:
            return [Piece(heard.text, 0, segment.seconds)]
        while self._add_window(segment):
            pass
        return pieces.divide(heard, segment.samples, segment.windows, self._models.voice)

    def _utterances(self, segment: Segment) -> Iterator[Utterance]:
        offset = segment.span.start / FRAMES_PER_SECOND
        utterances = [
            Utterance(
                segment.track.speaker,
                piece.text,
                round(offset + piece.start, 2),
                round(offset + piece.end, 2),
                id=next(self._ids),
            )
            for piece in segment.pieces or ()
        ]
        if not segment.track.speaker and utterances:
            self.speakers.name(utterances, [piece.voiceprint for piece in segment.pieces or ()])
        if utterances:
            self._said.append(_Said(segment.track, segment.span, [str(u.id) for u in utterances]))
        yield from utterances

    def _review_bleed(self, since: int, final: bool) -> Iterator[Message]:
        """Bleed gets through while the gains are unknown, or the speaker's own sound is late."""
        for said in [said for said in self._said if said.span.end > since]:
            nearer = self._bleed.nearer(said.track, said.span)
            if nearer is None:
                continue
            lag = self._bleed.lags(said.track)[nearer]
            span = Span(said.span.start + lag, said.span.end + lag)
            if nearer.decided < span.end and not final:
                continue
            twice = sum(
                max(0, min(span.end, other.span.end) - max(span.start, other.span.start))
                for other in self._said
                if other.track is nearer
            )
            ours = [id_ for id_ in said.utterances if self.speakers.release(id_)]
            if 2 * twice > span.end - span.start:
                self._said.remove(said)
                yield from map(Retract, ours)
            else:
                said.track, said.span = nearer, span
                yield from (Correct(id_, speaker=nearer.speaker, by_label=True) for id_ in ours)

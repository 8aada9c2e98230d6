"""A document's turns while their lines are being gathered, and their times as seconds."""

from dataclasses import dataclass

from streams.transcripts.clock import from_earliest, is_time_of_day, past_midnight, seconds
from streams.transcripts.transcript import Cue


@dataclass(slots=True)
class Turn:
    place: int
    speaker: str | None
    lines: list[str]
    start: str | None = None  # as written
    end: str | None = None
    wall_clock: bool = False  # known to be a time of day, whatever it looks like


def cues_of(turns: list[Turn]) -> list[Cue]:
    """Times of day count from the first cue."""
    turns = [turn for turn in turns if any(turn.lines)]
    stamps = [stamp for turn in turns for stamp in (turn.start, turn.end)]
    first = next(filter(None, stamps), None)
    dated = any(turn.wall_clock for turn in turns)
    times = [seconds(stamp, hours_first=dated) if stamp else None for stamp in stamps]
    if first and (dated or is_time_of_day(first)):
        times = from_earliest(past_midnight(times))
    return [
        Cue(turn.place, turn.speaker, " ".join(filter(None, turn.lines)), start, end)
        for turn, start, end in zip(turns, times[::2], times[1::2], strict=True)
    ]

"""Model-made labels of some of the public calls: where chapters begin, and who spoke at length.

They hold times and classes only. docs/alerts.md says how they were made.
"""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

TUNING, SCORING = "tuning", "scoring"  # no series is in both


class Stretch(NamedTuple):
    """At least 150 seconds in which one person had about 80% of the words."""

    start: float  # of that person's first utterance in it
    end: float
    kind: Literal["invited", "chair", "uninvited"]


class CallLabels(msgspec.Struct):
    call: str
    use: str
    chapters: list[float]  # when each but the first begins
    stretches: list[Stretch]


@cache
def call_labels() -> dict[str, CallLabels]:
    lines = Path(__file__).with_suffix(".jsonl").read_bytes()
    return {each.call: each for each in msgspec.json.Decoder(CallLabels).decode_lines(lines)}

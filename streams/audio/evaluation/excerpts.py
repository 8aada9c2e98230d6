"""Real meetings: the first half minute of AMI recordings, with what was said."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from assistant.messages import Utterance
from streams.audio.decoding import read_samples
from streams.audio.models.detector import Floats
from streams.audio.settings import RATE


def real_meetings(corpora: Path) -> Iterator[tuple[list[Utterance], Floats]]:
    """The turns and sound of each group, with its excerpts joined."""
    paths = sorted((corpora / "audio/ami").glob("*.opus"))
    for _, group in groupby(paths, key=lambda path: path.name[:6]):
        turns, sound = [], np.empty(0, np.float32)
        for path in group:
            offset = len(sound) / RATE
            rows = map(json.loads, path.with_suffix(".jsonl").read_bytes().splitlines())
            turns += [
                Utterance(row["speaker"], row["text"], offset + row["start"], offset + row["end"])
                for row in rows
                if row["text"]
            ]
            sound = np.concatenate([sound, read_samples(path)])
        yield turns, sound

"""Reading transcripts and forming acts: speed, growth with size, and how soon a refusal comes."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

import numpy as np

from assistant.errors import InputError
from assistant.evaluation.ami import AmiArchive
from assistant.messages import Utterance
from assistant.speech.acts import ActSplitter
from scripts.benchmarks.table import Row, corpora, seconds, show
from scripts.score_acts import as_event
from streams.transcripts import (
    MAX_FILE_BYTES,
    parse_recordings,
    read_recordings,
    read_table,
    transcript_files,
)
from tests.streams.one_meeting import Cue
from tests.streams.transcripts.writers import WRITERS, docx

_FORMATS = (
    "zoom.vtt", "teams.vtt", "otter.txt", "leading_time.txt", "teams.docx",
    "whisperx.json", "deepgram.json", "table.csv", "toolkit.xlsx", "messages.jsonl",
)  # fmt: skip


def measure() -> Iterator[Row]:
    segments = AmiArchive(corpora() / "ami_public_manual_1.6.2.zip").read("TS3005d").segments
    growth = {}
    for name in _FORMATS:
        small, large = (WRITERS[name](_cues(segments, count)) for count in (2_000, 20_000))
        parse_recordings(small, name)  # imports what the format needs
        took = [seconds(partial(parse_recordings, data, name), 3) for data in (small, large)]
        growth[name] = took[1] / took[0]
        peer, peer_name = _peer(name, small)
        yield Row(
            f"Read 2,000 utterances: {name}", took[0], "s", peer and seconds(peer, 3), peer_name
        )
    worst = max(growth, key=growth.__getitem__)
    yield Row(f"Time for ten times the utterances, at worst ({worst})", growth[worst], "times")

    calls = corpora() / "calls"
    files = transcript_files(calls)
    took_all = seconds(lambda: [read_recordings(file, within=calls) for file in files])
    yield Row("Read a real call with its chat", took_all / len(files), "s")

    rows = [
        (n // 43, cue.speaker, cue.text, cue.start) for n, cue in enumerate(_cues(segments, 15_000))
    ]
    split_up = partial(read_table, ["conversation_num", "speaker", "message", "start"], rows)
    yield Row("Read a table of 350 conversations and 15,000 rows", seconds(split_up, 3), "s")

    hostile = (b" " * (MAX_FILE_BYTES + 1), b"[" * 10**6, docx("<w:p>" * 10**6))
    slowest = max(seconds(partial(_refuse, data)) for data in hostile)
    yield Row("Refuse an oversized or deeply nested file, at worst", slowest)

    events = [as_event(segment, segment.text) for segment in segments]
    vector = np.zeros(1, np.float32)

    def split() -> None:
        splitter = ActSplitter()
        for event in events:
            splitter.split(event, vector, whole=False)

    yield Row("Form acts from an AMI segment", seconds(split, 5) / len(events) * 1e6, "µs")


def _cues(segments: list[Utterance], count: int) -> list[Cue]:
    spoken = (segments[n % len(segments)] for n in range(count))
    return [Cue(f"Speaker {s.speaker}", s.text, 3.0 * n, 3.0 * n + 2) for n, s in enumerate(spoken)]


def _peer(name: str, data: bytes) -> tuple[Callable[[], object] | None, str]:
    """A library that only loads the file, without finding speakers or checking times."""
    if name.endswith(".xlsx") and find_spec("openpyxl"):
        from openpyxl import load_workbook

        def load() -> object:
            return list(load_workbook(io.BytesIO(data), read_only=True).active.values)

        return load, "openpyxl, cells only"
    return None, ""


def _refuse(data: bytes) -> None:
    with suppress(InputError):
        parse_recordings(data, "hostile")
        raise AssertionError("the file was not refused")


if __name__ == "__main__":
    show(measure())

"""Analysing many meetings with no server, beside their embedding alone, and the series' page."""

import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from assistant.messages import text_of
from assistant.series.meetings import SeriesMeeting
from scripts.benchmarks.live import recorded
from scripts.benchmarks.table import Row, corpora, seconds, show
from streams.report.series import series_report
from streams.transcripts import read_recordings

CALLS, CONVERSATIONS, UTTERANCES = 100, 350, 15_000

# Each is timed in a process of its own, so that neither finds the other's vectors in the cache.
_EMBED = """
import sys, time
from assistant.encoders import load_encoder
texts, encoder = open(sys.argv[1], encoding="utf-8").read().split("\\0"), load_encoder()
start = time.perf_counter()
for first in range(0, len(texts), 4096):
    encoder.encode(texts[first : first + 4096])
print(time.perf_counter() - start)
"""
_FRAME = """
import resource, sys, time, pandas
from streams.tables import analyze
frame = pandas.read_csv(sys.argv[1], keep_default_na=False)
analyze(frame.head(25), progress=False)
start = time.perf_counter()
analyze(frame, progress=False)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from _folder(Path(scratch))
        yield from _frame(Path(scratch))
    yield _series()


def _python(script: str, path: Path) -> list[float]:
    return list(map(float, subprocess.check_output([sys.executable, "-c", script, path]).split()))


def _embedding(texts: list[str], scratch: Path) -> float:
    (file := scratch / "texts").write_text("\0".join(texts), "utf-8")
    return _python(_EMBED, file)[0]


def _folder(scratch: Path) -> Iterator[Row]:
    texts = []
    for call in sorted(corpora().glob("calls/*/*/"))[-CALLS:]:
        shutil.copytree(call, scratch / "calls" / call.parent.name / call.name)
        [recording] = read_recordings(call / "transcript.vtt")
        texts += filter(None, map(text_of, recording.messages))
    command = [sys.executable, "-m", "streams", "analyze", scratch / "calls"]
    command += ["--format", "html", "-o", scratch / "reports"]
    yield Row(
        f"`analyze` of {CALLS} calls ({len(texts):,} utterances) to reports, whole process",
        seconds(lambda: subprocess.run(command, check=True, capture_output=True)),
        peer=_embedding(texts, scratch),
        peer_name="their embedding alone",
    )


def _frame(scratch: Path) -> Iterator[Row]:
    import pandas as pd

    names = (f"cabnc/{path.stem}" for path in sorted(corpora().glob("cabnc/*.jsonl")))
    speech = list(islice(chain.from_iterable(map(recorded, names)), UTTERANCES))
    rows = [
        (number * CONVERSATIONS // len(speech), said.speaker, said.text)
        for number, said in enumerate(speech)
    ]
    frame = pd.DataFrame(rows, columns=["conversation_num", "speaker_nickname", "message"])
    frame.to_csv(file := scratch / "study.csv", index=False)
    time, memory = _python(_FRAME, file)
    yield Row(
        f"A frame of {CONVERSATIONS} conversations and {len(rows):,} utterances to seven tables",
        time,
        peer=_embedding(list(frame.message), scratch),
        peer_name="their embedding alone",
    )
    yield Row("The most memory that this takes, pandas and the model included", memory, "MB")


def _series() -> Row:
    rng = random.Random(0)
    people = [f"Person {number}" for number in range(400)]
    meetings = [
        SeriesMeeting(f"Call {n}", None, 3600, words, set())
        for n in range(200)
        if (words := {name: rng.randrange(900) for name in rng.sample(people, 40)})
    ]
    time = seconds(lambda: series_report("Calls", meetings), 3)
    return Row("Writing the page of a series of 200 meetings and 400 people", time)


if __name__ == "__main__":
    show(measure())

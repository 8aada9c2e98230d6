"""What the benchmarks of a running server share."""

import asyncio
import os
import statistics
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import psutil

from assistant.messages import Utterance
from scripts.benchmarks.table import Row, corpora
from tests.streams.servers import ServerProcess
from tests.support import read_jsonl


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder on a real disk: where /tmp is memory, a sync would cost nothing."""
    with TemporaryDirectory(dir=Path.home(), prefix=".meeting-benchmark-") as folder:
        yield Path(folder)


def released_python(code: str) -> list[str] | None:
    """A command that runs code in the checkout that MEETING_RELEASED names, if it names one."""
    if not (checkout := os.environ.get("MEETING_RELEASED")):
        return None
    return [sys.executable, "-B", "-c", f"import sys; sys.path.insert(0, {checkout!r}); {code}"]


def released_server(folder: Path) -> ServerProcess | None:
    program = released_python("from streams.cli import main; main()")
    return ServerProcess(folder, program=program) if program else None


def recorded(*names: str) -> list[Utterance]:
    return [said for name in names for said in read_jsonl(corpora() / f"{name}.jsonl")]


def first_seen(utterances: Sequence[Utterance]) -> list[Utterance]:
    return list({said.text.lower(): said for said in utterances}.values())


def megabytes(server: ServerProcess) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


async def round_trip(
    sender: ServerProcess,
    meeting: str,
    utterances: Sequence[Utterance],
    receiver: ServerProcess | None = None,
) -> float:
    """The median time from sending an utterance to a subscriber's having its event."""
    path, times = f"/v1/meetings/{meeting}", []
    async with (
        (receiver or sender).socket(f"{path}/events?types=utterance") as subscriber,
        sender.socket(f"{path}/ingest") as publisher,
    ):
        for frame in map(msgspec.json.encode, utterances):
            began = time.perf_counter()
            await publisher.send(frame, text=True)
            await subscriber.recv()
            times.append(time.perf_counter() - began)
            await publisher.recv()
    return statistics.median(times)


def rows_of(rows: AsyncIterator[Row]) -> Iterator[Row]:
    async def step() -> Row | None:
        return await anext(rows, None)

    with asyncio.Runner() as runner:
        while row := runner.run(step()):
            yield row

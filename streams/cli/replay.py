"""`replay`: stream a recording to a server."""

import math
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.errors import InputError
from assistant.messages import End, Message
from streams.cli.inputs import Failures, Inputs, input_options
from streams.cli.options import client_options
from streams.transcripts import ReadOptions, Recording, stream_messages

if TYPE_CHECKING:
    from streams.client import Client, Publisher

_PATIENCE_SECONDS = 60


class Speed(click.ParamType[float]):
    name = "N|max"

    def convert(self, value: Any, param: Any, ctx: Any) -> float:
        try:
            speed = math.inf if str(value).lower() == "max" else float(str(value).rstrip("xX"))
        except ValueError:
            speed = math.nan
        if not speed > 0:
            self.fail("give a number above 0, or `max`", param, ctx)
        return speed


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--meeting", metavar="ID", help="[default: the file's name]")
@click.option("--speed", type=Speed(), default=1, show_default=True, help="A factor, or `max`.")
@client_options
@input_options
def replay(
    file: Path,
    meeting: str | None,
    speed: float,
    url: str,
    token: str | None,
    read_options: ReadOptions,
) -> None:
    """Stream a recording to a server, at its own pace or faster.

    Run again after an interruption, it counts nothing twice. `-` passes on JSONL from standard
    input as it arrives.
    """
    import asyncio

    from streams.client import Client

    client = Client(url, token, patience=_PATIENCE_SECONDS)
    if str(file) == "-" and read_options == ReadOptions():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a waiting read cannot be cancelled
        asyncio.run(_pass_on(client, meeting or "stdin"))
        return
    with Inputs([file], read_options) as inputs:
        recordings = list(inputs)
        if meeting and len(recordings) > 1:
            raise click.UsageError("the file holds several conversations: add --conversation")
        for recording in recordings:
            asyncio.run(_play(client, meeting or recording.id, recording, speed))


async def _play(client: "Client", meeting: str, recording: Recording, speed: float) -> None:
    from streams.client.replay import replay_messages

    async with _publishing(client, meeting) as publisher:
        await replay_messages(publisher, recording.messages, speed)


async def _pass_on(client: "Client", meeting: str) -> None:
    import asyncio

    from streams.client import ClientError

    with Failures() as failures:
        messages = stream_messages(sys.stdin.buffer, on_error=failures.fail)
        async with _publishing(client, meeting) as publisher:
            message: Message | None = None
            while not isinstance(message, End):
                message = await asyncio.to_thread(lambda: next(messages, End()))
                try:
                    await publisher.send(message)
                    await publisher.flush()
                except ClientError as error:
                    if publisher.failed or error.code == "meeting_ended":
                        raise
                    failures.fail(error)  # one bad line does not end a live feed


@asynccontextmanager
async def _publishing(client: "Client", meeting: str) -> AsyncIterator["Publisher"]:
    async with client.publisher(meeting) as publisher:
        if publisher.already_ended:
            raise InputError(
                "meeting_ended",
                f"meeting {meeting} has already ended, so nothing was sent: "
                "choose another id with --meeting, or delete it first",
            )
        click.echo(f"Streaming into meeting {meeting}.", err=True)
        yield publisher
    click.echo(f"Done: {publisher.acknowledged:,} messages are stored.", err=True)

"""`replay`: stream a recording to a server."""

import math
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec import UNSET
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import Describe, End, Message
from streams.cli.inputs import Failures, Inputs, input_options
from streams.cli.options import client_options
from streams.cli.streaming import announce, without_blocking
from streams.terminal import tell
from streams.transcripts import ReadOptions, stream_messages

if TYPE_CHECKING:
    from streams.client import Client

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
@click.option("--keep-open", is_flag=True, help="Do not end the meeting afterwards.")
@click.option("--append", is_flag=True, help="With `-`: add to the meeting, whatever it holds.")
@client_options
@input_options
def replay(
    file: Path,
    meeting: str | None,
    speed: float,
    keep_open: bool,
    append: bool,
    url: str,
    token: str | None,
    read_options: ReadOptions,
) -> None:
    """Stream a transcript or recording to a server, at its own pace or faster.

    Run again after an interruption, it goes on and counts nothing twice. Where the id belongs to
    another meeting, it takes a free one and prints it. `-` passes on JSONL from standard input as
    it arrives.
    """
    import asyncio

    from streams.client import Client
    from streams.client.replay import Replay

    client = Client(url, token, patience=_PATIENCE_SECONDS)
    language = read_options.language
    if str(file) == "-" and read_options == ReadOptions(language=language):
        with Failures() as failures:
            messages = _standard_input(failures, language, end=not keep_open)
            wanted = meeting or "stdin"
            if append:
                _done(asyncio.run(_append(client, wanted, messages, failures)))
            else:
                sender = Replay(client, wanted, announce, named=bool(meeting))
                _done(asyncio.run(sender.pass_on(messages, failures.fail)))
        return
    if append:
        raise click.UsageError("--append is for JSONL on standard input (`-`)")
    with Inputs([file], read_options) as inputs:
        recordings = list(inputs)
        if meeting and len(recordings) > 1:
            raise click.UsageError("the file holds several conversations: add --conversation")
        for recording in recordings:
            sender = Replay(client, meeting or recording.id, announce, named=bool(meeting))
            _done(asyncio.run(sender.play(recording.messages, speed, end=not keep_open)))


async def _standard_input(
    failures: Failures, language: str | None, *, end: bool
) -> AsyncIterator[Message]:
    is_first, ending = True, End()
    async for message in without_blocking(
        stream_messages(sys.stdin.buffer, on_error=failures.fail)
    ):
        if isinstance(message, End):
            ending = message
            break
        if language and isinstance(message, Describe):
            message = replace(message, language=UNSET)
        if language and is_first:
            yield Describe(language=language)
        is_first = False
        yield message
    if is_first and failures.failures:
        raise InputError(
            "invalid_message", "no line was JSONL: name the format with --input-format"
        )
    if end:
        yield ending


async def _append(
    client: "Client", meeting: str, messages: AsyncIterator[Message], failures: Failures
) -> int:
    from streams.client.replay import send_each

    async with client.publisher(meeting) as publisher:
        publisher.check_open()
        announce(meeting)
        return await send_each(publisher, messages, failures.fail)


def _done(stored: int) -> None:
    tell(f"Done: {stored:,} messages are stored.")

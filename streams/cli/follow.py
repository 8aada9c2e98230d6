"""`follow`: take a meeting from a live transcription service."""

import sys
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from assistant.errors import InputError
from assistant.fields import check_meeting_id, clean_language, parse_json
from streams.cli.inputs import Failures
from streams.cli.options import client_options, setting, together
from streams.cli.streaming import announce, without_blocking
from streams.terminal import tell
from streams.transcripts.jsonl import bounded_lines
from streams.transcripts.naming import meeting_id

_destination = together(
    click.option("--meeting", metavar="ID", help="The meeting's id."),
    click.option("--room", metavar="NAME", help="A recurring room: each call gets a dated id."),
    click.option("--language", metavar="CODE", help="Overrules the detected language."),
    client_options,
)


@click.group()
def follow() -> None:
    """Take a meeting from a live transcription service, or from a caption file.

    Zoom's streams, Recall.ai and Jitsi reach the server by themselves, and need no command.
    """


@follow.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--keep-open", is_flag=True, help="Do not end the meeting on Ctrl-C.")
@_destination
def captions(file: Path, keep_open: bool, **destination: Any) -> None:
    """Follow a caption file while its program keeps saving it, until Ctrl-C.

    New lines become speech, and lines that the program revises become corrections.
    """
    if not file.parent.is_dir():
        raise InputError("not_found", f"there is no folder {file.parent}")
    if not file.exists():
        tell(f"Waiting for {file} to be saved.")
    _run(
        "captions", partial(_caption_file, file, then_end=not keep_open), "captions", **destination
    )


@follow.command()
@click.argument("call", metavar="PLATFORM/ID")
@setting("--vexa-url", default="http://localhost:18056", help="Vexa's gateway.")
@setting("--vexa-key", required=True, metavar="KEY", help="Or set MEETING_ASSISTANT_VEXA_KEY.")
@_destination
def vexa(call: str, vexa_url: str, vexa_key: str, **destination: Any) -> None:
    """Follow a call that a Vexa bot is in, such as google_meet/abc-defg-hij.

    The call's id names the room, unless --meeting or --room is given.
    """
    from streams.client.vexa import VexaCall

    followed = VexaCall(vexa_url, vexa_key, call)
    _run("vexa", followed.frames, meeting_id(call.partition("/")[2]), **destination)


def _piped(source: str, service: str) -> None:
    @follow.command(source, help=f"Read {service}'s messages from standard input, one a line.")
    @click.option("--keep-open", is_flag=True, help="Do not end the meeting with the input.")
    @_destination
    def command(keep_open: bool, **destination: Any) -> None:
        _run(source, partial(_standard_input, then_end=not keep_open), source, **destination)


_piped("deepgram", "Deepgram")
_piped("assemblyai", "AssemblyAI")


def _run(
    source: str,
    frames: Callable[[Callable[[str], None]], AsyncIterator[object]],
    usual_room: str,
    *,
    meeting: str | None,
    room: str | None,
    language: str | None,
    url: str,
    token: str | None,
) -> None:
    import asyncio

    from streams.client.connector import Connector
    from streams.client.relay import relay_all

    if meeting and room:
        raise click.UsageError("give --meeting or --room, not both")
    kind, name = ("meetings", meeting) if meeting else ("rooms", room or usual_room)
    path = f"/v1/{kind}/{check_meeting_id(name)}/sources/{source}?acks"
    path += f"&language={clean_language(language)}" if language else ""
    with Failures() as failures:
        connector = Connector(url, token)
        asyncio.run(relay_all(connector, path, frames(failures.fail), announce, failures.fail))


async def _caption_file(
    file: Path, fail: Callable[[str], None], *, then_end: bool
) -> AsyncIterator[object]:
    import asyncio
    import signal

    from streams.client.captions import caption_frames

    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def interrupted(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second one does not wait for the server
        loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGINT, interrupted)
    async for frame in caption_frames(file, stop, fail):
        yield frame
    if then_end:
        yield {"type": "end"}


async def _standard_input(fail: Callable[[str], None], *, then_end: bool) -> AsyncIterator[object]:
    from streams.sources.translators.frames import recogniser_error

    broken_off = False  # by a failure of the recogniser, with no speech since
    async for number, line in without_blocking(enumerate(bounded_lines(sys.stdin.buffer), 1)):
        if not line.strip():
            continue
        try:
            frame = parse_json(line)
        except InputError as error:
            fail(f"line {number}: {error}")
            continue
        if failure := recogniser_error(frame):
            fail(f"line {number}: {failure}")
            broken_off = True
        elif isinstance(frame, dict) and frame.get("type") in ("Results", "Turn"):
            broken_off = False
        yield frame
    if broken_off:
        tell("The meeting stays open: run the command again to go on with it.")
    elif then_end:
        yield {"type": "end"}

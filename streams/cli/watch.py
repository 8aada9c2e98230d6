"""`watch`: follow a meeting in the terminal."""

from typing import TYPE_CHECKING

import click

from assistant.fields import check_meeting_id
from streams.cli.options import client_options

if TYPE_CHECKING:
    from rich.console import Console

    from assistant.state import History
    from streams.client import Client

_FRAME_SECONDS = 0.2
_LINES_KEPT = 100


@click.command()
@click.argument("meeting")
@client_options
def watch(meeting: str, url: str, token: str | None) -> None:
    """Follow a meeting in the terminal.

    It may be yet to begin, or over. Into a pipe or a file, each event is printed as one line.
    """
    import asyncio
    from contextlib import suppress

    from rich.console import Console

    from streams.client import Client

    console = Console()
    follow = _on_screen if console.is_interactive else _line_by_line
    with suppress(KeyboardInterrupt):
        asyncio.run(follow(Client(url, token), check_meeting_id(meeting), console))


async def _on_screen(client: "Client", meeting: str, console: "Console") -> None:
    import asyncio

    from rich.live import Live

    from streams.client import ClientError
    from streams.protocol import PASSING_ERRORS
    from streams.report.live import LiveView
    from streams.report.summary import summary

    view = LiveView(meeting)

    def on_connection(connected: bool) -> None:
        view.connected = connected

    changed = asyncio.Event()

    async def listen() -> None:
        async for _ in client.events(meeting, after=0, on_connection=on_connection):
            changed.set()

    async def fetch() -> None:
        try:
            view.state = state = await client.state(meeting)
            if state:
                latest = max(0, state.utterances - _LINES_KEPT)
                history = await _history(client, meeting, latest, state.windows)
                view.lines = history.lines if history else ()
        except ClientError as error:
            if error.code not in ("unreachable", "refused", *PASSING_ERRORS):
                raise
            changed.set()  # try again: `listen` gives up if the server stays away

    # Drawn from the event loop and not from rich's thread, which would race with the fetching.
    with Live(view, console=console, screen=True, auto_refresh=False) as screen:
        listening = asyncio.create_task(listen())
        drawn = None
        while not listening.done():
            if changed.is_set() and view.connected:
                changed.clear()
                await fetch()
            if drawn != (shown := (view.state, view.connected, console.size)):
                drawn = shown
                screen.refresh()
            await asyncio.wait([listening], timeout=_FRAME_SECONDS)
    listening.result()
    if state := await client.state(meeting):
        console.print(summary(state, await _history(client, meeting), console.width))


async def _history(
    client: "Client", meeting: str, lines_from: int = 0, windows_from: int = 0
) -> "History | None":
    from streams.client import ClientError

    try:
        return await client.history(meeting, lines_from, windows_from)
    except ClientError as error:
        if error.code != "forbidden":  # as it is to a participant
            raise
        return None


async def _line_by_line(client: "Client", meeting: str, console: "Console") -> None:
    from streams.report.live import line

    was_connected = True

    def on_connection(connected: bool) -> None:
        nonlocal was_connected
        if connected != was_connected:
            click.echo("Connected." if connected else "No connection; trying again.", err=True)
        was_connected = connected

    async for event in client.events(meeting, after=0, on_connection=on_connection):
        console.print(line(event), soft_wrap=True)

"""`watch`: follow a meeting in the terminal."""

from typing import TYPE_CHECKING

import click

from assistant.messages import check_meeting_id
from streams.cli.options import client_options

if TYPE_CHECKING:
    from rich.console import Console

    from streams.client import Client

_FRAME_SECONDS = 0.1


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

    from streams.report.live import LiveView
    from streams.report.summary import summary

    view = LiveView(meeting)

    def on_connection(connected: bool) -> None:
        view.connected = connected

    async def listen() -> None:
        async for event in client.events(meeting, after=0, on_connection=on_connection):
            view.update(event)

    # Drawn from the event loop and not from rich's thread, which would race with `update`.
    with Live(view, console=console, screen=True, auto_refresh=False) as screen:
        listening = asyncio.create_task(listen())
        drawn = None
        while not listening.done():
            if drawn != (state := (view.seq, view.connected, console.size)):
                drawn = state
                screen.refresh()
            await asyncio.wait([listening], timeout=_FRAME_SECONDS)
    listening.result()
    console.print(summary(view.digest, console.width))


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

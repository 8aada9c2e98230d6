"""`demo`: serve, and replay an invented meeting."""

import socket
from pathlib import Path

import click

from streams.browser import open_page
from streams.cli.options import analysis_options, setting
from streams.cli.replay import Speed
from streams.demo import MEETING, SPEED
from streams.server.settings import Settings

_MEETING_ID = "invented-demo"


@click.command()
@setting("--port", type=click.IntRange(0, 65535), help="[default: 8765, or a free one if taken]")
@click.option("--speed", type=Speed(), default=SPEED, show_default=True, help="A factor, or `max`.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@analysis_options
def demo(
    port: int | None,
    speed: float,
    no_browser: bool,
    encoder: str | None,
    model: str | None,
    alerts: Path | None,
) -> None:
    """Serve, and replay an invented meeting. Nothing is kept afterwards."""
    import asyncio
    from tempfile import TemporaryDirectory

    from rich.console import Console

    from streams.client import Client
    from streams.client.replay import replay_messages
    from streams.report.live import line
    from streams.server.process import serve_until_stopped
    from streams.transcripts import read_recordings

    console = Console()
    [recording] = read_recordings(MEETING)

    async def show(client: Client) -> None:
        async for event in client.events(_MEETING_ID):
            console.print(line(event), soft_wrap=True)

    async def play(address: str) -> None:
        page = f"{address}/meetings/{_MEETING_ID}"
        click.echo(f"An invented meeting is playing at {page}\n")
        if not no_browser:
            open_page(page)
        client = Client(address)
        async with client.publisher(_MEETING_ID) as publisher:
            playing = replay_messages(publisher, recording.messages, speed)
            await asyncio.gather(playing, show(client))
        click.echo(f"\nThe meeting and its report stay at {page} until you press Ctrl-C.")

    click.echo("Warming up. The first run also downloads the model and compiles.", err=True)
    with TemporaryDirectory(prefix="meeting-assistant-") as data:
        settings = Settings(
            port=_usual_port() if port is None else port,
            data=Path(data),
            encoder=encoder,
            model=model,
            alerts=alerts,
        )
        serve_until_stopped(settings, play)


def _usual_port() -> int:
    try:
        socket.create_server((Settings.host, Settings.port)).close()
    except OSError:
        return 0
    return Settings.port

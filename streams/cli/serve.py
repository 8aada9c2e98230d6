"""`serve`: run the server."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from assistant.fields import clean_language
from streams.cli.listen import audio_options
from streams.cli.options import analysis_options, journal_options, setting
from streams.server.settings import Settings

_F = TypeVar("_F", bound=Callable[..., Any])
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _limit(flag: str, default: int, meaning: str) -> Callable[[_F], _F]:
    return setting(flag, type=click.IntRange(1), metavar="N", default=default, help=meaning)


def _seconds(flag: str, default: float, meaning: str) -> Callable[[_F], _F]:
    positive = click.FloatRange(0, min_open=True)
    return setting(flag, type=positive, metavar="SECONDS", default=default, help=meaning)


@click.command()
@setting("--share", is_flag=True, help="Let phones on this network join: HTTPS, with tokens on.")
@setting("--host", help="Where to listen. Off loopback, tokens are required.  [default: 127.0.0.1]")
@setting("--port", type=click.IntRange(0, 65535), default=Settings.port, help="0 takes a free one.")
@journal_options
@analysis_options
@setting("--language", metavar="CODE", help="The language of meetings that name none, as in de.")
@audio_options
@setting("--allow-origin", metavar="URL", multiple=True, help="Admit pages from your own site.")
@setting("--allow-host", metavar="NAME", multiple=True, help="A name that this server goes by.")
@setting("--require-tokens", is_flag=True, help="Ask for tokens on loopback too.")
@setting("--tls-cert", type=_FILE, help="A PEM certificate chain, for https and wss.")
@setting("--tls-key", type=_FILE, help="Its private key, unless it is in the same file.")
@setting("--recall-secret", metavar="SECRET", help="Admit Recall.ai's bots by their signature.")
@setting("--zoom-client-id", metavar="ID", help="Of your Zoom app, for Realtime Media Streams.")
@setting("--zoom-client-secret", metavar="SECRET", help="Its client secret.")
@setting("--zoom-secret-token", metavar="SECRET", help="Its webhooks' secret token.")
@setting(
    "--webhook",
    metavar="URL",
    multiple=True,
    help="Post alerts and a closing summary here. Slack, Discord and Teams are recognised.",
)
@setting("--webhook-secret", metavar="SECRET", help="Signs what is posted, as whsec_...")
@setting("--webhook-names", is_flag=True, help="Let chat tools see alerts that name people.")
@setting("--mqtt", metavar="URL", help="Publish to mqtt[s]://[user:password@]host[:port].")
@setting("--mqtt-prefix", metavar="TOPIC", default=Settings.mqtt_prefix, help="Begins each topic.")
@setting("--mqtt-ca", type=_FILE, help="The PEM certificate that signed the broker's.")
@setting("--mqtt-text", is_flag=True, help="Put what was said in the `flow` topic.")
@_limit("--max-meetings", Settings.max_meetings, "The most active meetings.")
@_limit("--max-connections", Settings.max_connections, "The most open WebSockets and streams.")
@_limit("--max-audio-streams", Settings.max_audio_streams, "The most microphones at once.")
@_seconds("--idle-after", Settings.idle_after, "A silent meeting leaves memory.")
@_seconds("--end-after", Settings.end_after, "A silent meeting is ended.")
@_seconds("--stall-after", Settings.stall_after, "A client that reads nothing is dropped.")
def serve(**given: Any) -> None:
    """Run the server and its dashboard.

    Each option can also be set in the environment: --max-meetings as
    MEETING_ASSISTANT_MAX_MEETINGS, and so on.
    """
    from streams.server.process import serve_until_stopped

    async def announce(address: str) -> None:
        click.echo(f"Ready at {address}", err=True)

    if given["host"] is None and given["share"]:
        given["host"] = "0.0.0.0"
    if given["language"]:
        given["language"] = clean_language(given["language"])
    chosen = {name: value for name, value in given.items() if value is not None}
    serve_until_stopped(Settings(**chosen), announce)

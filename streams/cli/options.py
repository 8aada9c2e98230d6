"""Options that several commands share. Each can also be set as MEETING_ASSISTANT_<NAME>."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

_F = TypeVar("_F", bound=Callable[..., Any])


def setting(flag: str, *names: str, **details: Any) -> Callable[[_F], _F]:
    """An option that an environment variable can also set."""
    variable = "MEETING_ASSISTANT_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_default=True, **details)


def together(*options: Callable[[Any], Any]) -> Callable[[_F], _F]:
    def decorate(command: _F) -> _F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


encoder_option = setting(
    "--encoder",
    metavar="NAME",
    help="One embedding model for all meetings.  [default: one that suits each language]",
)
model_option = setting("--model", metavar="FILE", help="A forecaster made by `train`, or `paper`.")
alerts_option = setting(
    "--alerts",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file that chooses kinds of alert and their sensitivity.",
)
analysis_options = together(encoder_option, model_option, alerts_option)

journal_options = together(
    setting(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="The journal's folder.  [default: the user's data folder]",
    ),
    setting("--nats", metavar="URL", help="Keep the journal on NATS, shared with other servers."),
)

client_options = together(
    setting("--url", default="ws://127.0.0.1:8765", help="The server."),
    setting("--token", help="An access token, if the server asks for one."),
)

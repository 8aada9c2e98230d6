"""The command line: one module a command, imported only when that command runs."""

import os
from importlib import import_module
from typing import Any

import click

from assistant.errors import InputError
from streams.terminal import printable

# Before numpy loads. Its threads would only spin on the cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_COMMANDS = (
    "listen", "demo", "serve", "replay", "watch", "analyze", "convert",
    "follow", "meetings", "token", "schema", "train", "evaluate",
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"streams.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click exits quietly when a reader such as `head` has had enough
        except (InputError, OSError) as error:
            raise click.ClickException(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="meeting-assistant")
def main() -> None:
    """Measure how ideas and the floor move in a meeting, and forecast who will take part."""

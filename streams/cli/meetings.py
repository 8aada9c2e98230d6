"""`meetings`: list, export and delete what is stored."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from assistant.errors import InputError
from assistant.messages import check_meeting_id
from streams.cli.options import journal_options

if TYPE_CHECKING:
    from streams.journal import Journal


@click.group()
def meetings() -> None:
    """List, export and delete stored meetings.

    It works whether or not a server is running.
    """


@meetings.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@journal_options
def list_meetings(as_json: bool, data: Path | None, nats: str | None) -> None:
    """List meetings, newest first."""

    async def show(journal: "Journal") -> None:
        summaries = await journal.summaries()
        if not as_json:
            header = "STARTED           STATE  UTTERANCES  SPEAKERS  MEETING"
            click.echo(header if summaries else "No meetings are stored.")
        for each in summaries:
            started = datetime.fromtimestamp(each.started_at / 1000)
            row = (
                f"{started:%Y-%m-%d %H:%M}  {'ended' if each.ended else 'live':5}  "
                f"{each.utterances:10,}  {len(each.speakers):8}  {each.id}"
            )
            click.echo(msgspec.json.encode(each) if as_json else row)

    _with_journal(show, data, nats)


@meetings.command()
@click.argument("meeting")
@click.option("--events", is_flag=True, help="The events as they were sent, not the messages.")
@journal_options
def export(meeting: str, events: bool, data: Path | None, nats: str | None) -> None:
    """Print a meeting as a JSONL transcript, which `analyze` and `replay` read."""

    async def write(journal: "Journal") -> None:
        if not await journal.summary(check_meeting_id(meeting)):
            raise _missing(meeting)
        async for page in journal.read(meeting):
            for line in page.events if events else (entry.message for entry in page.entries):
                click.echo(line)

    _with_journal(write, data, nats)


@meetings.command()
@click.argument("ids", metavar="MEETING...", nargs=-1, required=True)
@journal_options
def delete(ids: tuple[str, ...], data: Path | None, nats: str | None) -> None:
    """Erase meetings for good."""

    async def erase(journal: "Journal") -> None:
        missing = []
        for meeting in list(map(check_meeting_id, ids)):
            if await journal.delete(meeting):
                click.echo(f"Deleted {meeting}.", err=True)
            else:
                missing.append(meeting)
        if missing:
            raise _missing(", ".join(missing))

    _with_journal(erase, data, nats)


def _missing(meeting: str) -> InputError:
    return InputError("not_found", f"there is no meeting {meeting}: see `meetings list`")


def _with_journal(
    work: Callable[["Journal"], Awaitable[None]], data: Path | None, nats: str | None
) -> None:
    import asyncio

    from streams.journal import open_journal

    async def run() -> None:
        async with open_journal(data, nats) as journal:
            await work(journal)

    asyncio.run(run())

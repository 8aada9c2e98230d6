"""`meetings`: list, export, delete, back up and restore what is stored."""

from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from assistant.errors import InputError
from assistant.fields import check_meeting_id
from streams.cli.options import journal_options, setting, together
from streams.terminal import data_output, printable, tell

if TYPE_CHECKING:
    from streams.journal import Journal
    from streams.journal.records import Page, Summary

_LISTED = (
    "id", "ended", "started_at", "updated_at", "seq", "utterances", "speakers",
    "title", "date", "series", "language",
)  # fmt: skip

_reading_options = together(
    setting(
        "--data",
        type=click.Path(path_type=Path),
        metavar="DIR|FILE",
        help="The journal's folder, or a backup.  [default: the user's data folder]",
    ),
    setting("--nats", metavar="URL", help="The journal is on NATS."),
)


@click.group()
def meetings() -> None:
    """List, export, delete, back up and restore stored meetings.

    All but `restore` work whether or not a server is running.
    """


@meetings.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per line.")
@_reading_options
def list_meetings(as_json: bool, data: Path | None, nats: str | None) -> None:
    """List meetings, newest first."""
    from streams.journal import journal_file

    summaries: list[Summary] = []

    async def read(journal: "Journal") -> None:
        summaries.extend(await journal.summaries())

    if data or nats or journal_file(None).exists():  # else no server has run yet
        _with_journal(read, data, nats, read_only=True)
    if as_json:
        with data_output() as output:
            for each in summaries:
                listed = {field: getattr(each, field) for field in _LISTED}
                print(msgspec.json.encode(listed).decode(), file=output)
    elif summaries:
        click.echo("STARTED           STATE  UTTERANCES  SPEAKERS  MEETING")
        click.echo("\n".join(map(_row, summaries)))
    else:
        click.echo("No meetings are stored.")


@meetings.command()
@click.argument("meeting")
@click.option("--events", is_flag=True, help="The events as they were sent.")
@click.option("--messages", is_flag=True, help="The messages as they came, corrections included.")
@_reading_options
def export(meeting: str, events: bool, messages: bool, data: Path | None, nats: str | None) -> None:
    """Print a meeting's corrected transcript as JSONL.

    `analyze`, `replay` and an import make the same meeting of it again.
    """
    if events and messages:
        raise click.UsageError("choose --events or --messages, not both")

    async def as_stored(pages: AsyncIterator["Page"]) -> AsyncIterator[bytes]:
        async for page in pages:
            for line in page.events if events else (entry.message for entry in page.entries):
                yield line

    async def write(journal: "Journal") -> None:
        if not await journal.summary(check_meeting_id(meeting)):
            raise _missing(meeting)
        pages = journal.read(meeting, salvage=True)
        lines = as_stored(pages) if events or messages else _corrected(pages)
        with data_output() as output:
            async for line in lines:
                print(line.decode(errors="replace"), file=output)
        if meeting in journal.damaged:
            raise InputError(
                "meeting_damaged", f"part of meeting {meeting} is damaged, and was left out"
            )

    _with_journal(write, data, nats, read_only=True)


@meetings.command()
@click.argument("ids", metavar="MEETING...", nargs=-1, required=True)
@journal_options
def delete(ids: tuple[str, ...], data: Path | None, nats: str | None) -> None:
    """Erase meetings for good."""

    async def erase(journal: "Journal") -> None:
        missing = []
        for meeting in list(map(check_meeting_id, ids)):
            if await journal.delete(meeting):
                tell(f"Deleted {meeting}.")
            else:
                missing.append(meeting)
        if missing:
            raise _missing(", ".join(missing))

    _with_journal(erase, data, nats, read_only=False)


@meetings.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@journal_options
def backup(file: Path, data: Path | None, nats: str | None) -> None:
    """Copy every meeting into one file, which only you can read.

    It holds all that was said, and the secret that signs tokens.
    """
    import asyncio

    from streams.journal.backup import back_up

    tell(f"Backed up {_meetings(asyncio.run(back_up(file, data, nats)))} to {file}.")


@meetings.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@journal_options
def restore(file: Path, data: Path | None, nats: str | None) -> None:
    """Go back to a backup. Stop the server first."""
    import asyncio

    from streams.journal import backup

    count, replaced = asyncio.run(backup.restore(file, data, nats))
    tell(f"Restored {_meetings(count)}.")
    if replaced:
        tell(f"The journal that was there is now {replaced}. Remove it if you do not need it.")


async def _corrected(pages: AsyncIterator["Page"]) -> AsyncIterator[bytes]:
    from assistant.meeting import Meeting
    from streams.hosting.loaded import restore_page

    meeting = Meeting(graphs=False)
    async for page in pages:
        restore_page(meeting, page)
    for message in meeting.transcript():
        yield msgspec.json.encode(message)


def _row(summary: "Summary") -> str:
    started = datetime.fromtimestamp(summary.started_at / 1000)
    title = f"  {printable(summary.title)}" if summary.title not in (None, summary.id) else ""
    return (
        f"{started:%Y-%m-%d %H:%M}  {'ended' if summary.ended else 'live':5}  "
        f"{summary.utterances:10,}  {len(summary.speakers):8}  {summary.id}{title}"
    )


def _meetings(count: int) -> str:
    return f"{count:,} meeting{'s' * (count != 1)}"


def _missing(meeting: str) -> InputError:
    return InputError("not_found", f"there is no meeting {meeting}: see `meetings list`")


def _with_journal(
    work: Callable[["Journal"], Awaitable[None]],
    data: Path | None,
    nats: str | None,
    *,
    read_only: bool,
) -> None:
    import asyncio

    from streams.journal import open_journal

    async def run() -> None:
        async with open_journal(data, nats, create=False, read_only=read_only) as journal:
            await work(journal)

    asyncio.run(run())

"""Pages for testing a journal by itself."""

from streams.journal.records import Entry, Page, Receipt, Summary


def page(meeting, after, count=1, message=b"{}", started_at=1, speakers=(), **facts):
    events = [b"%d" % seq for seq in range(after + 1, after + count + 1)]
    summary = Summary(meeting, False, started_at, 2, after + count, 0, list(speakers), **facts)
    return Page(
        summary, "model", [Entry(2, message, b"\0" * 8, events)], Receipt("s", after, [None])
    )


async def read(journal, *arguments, **options):
    return [found async for found in journal.read(*arguments, **options)]


async def store(journal, meeting, messages, **facts):
    """A new meeting with one page per message."""
    claim = await journal.claim(meeting)
    for seq, message in enumerate(messages):
        await journal.append(
            claim, page(meeting, seq, message=message, incarnation=claim.incarnation, **facts)
        )
    return claim


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())

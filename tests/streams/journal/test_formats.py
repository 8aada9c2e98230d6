"""What a release stored opens in every later one. Never regenerate a file here: add another.

`format-1.jetstream` holds, as MessagePack, what release 0.1 left in its stream and in its bucket of
notes, with a host's token that it made and the events that it had sent.
"""

import asyncio
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import jwt
import msgspec
import nats
import pytest
from nats.js.api import RePublish

from assistant import Correct, End, Utterance
from streams.journal import open_journal
from streams.journal.jetstream.notes import Notes
from tests.streams.brokers import nats_nodes
from tests.streams.journal.pages import read
from tests.streams.servers import make_token, serving
from tests.support import run_command

HERE = Path(__file__).parent
KILLED_MIGRATING = """
import os, pathlib, sqlite3, sys
from streams.journal.sqlite.schema import migrate
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("PRAGMA cache_size = 1")  # so that half-done work reaches the disk
db.set_trace_callback(lambda sql: sys.argv[2] in sql and os._exit(9))
migrate(db, pathlib.Path(sys.argv[1]))
"""


@pytest.fixture
def sqlite(tmp_path):
    """Its folder, its events, and a host's token as release 0.1 made them."""
    path = shutil.copy(HERE / "format-1.sqlite3", tmp_path / "journal.sqlite3")
    secret = bytes(range(32))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO notes (key, value) VALUES ('token-secret', ?)", (secret,))
        pages = [msgspec.msgpack.decode(page) for (page,) in db.execute("SELECT page FROM pages")]
    events = [event for page in pages for entry in page["entries"] for event in entry["events"]]
    claims = {"role": "host", "meeting": "kept", "iat": time.time(), "exp": time.time() + 600}
    return path, events, jwt.encode(claims, secret, "HS256")


async def goes_on_whole(server, events, token, admin):
    """The meeting `kept` has Di, who joined and left, and 22 utterances, and Bo is now Bob."""
    async with server.socket("/v1/meetings/kept/events?after=0", token) as socket:
        assert [await socket.recv(decode=False) for _ in events] == events
    described = await server.ask("GET", "/v1/meetings/kept", token=token)
    assert set(described["speakers"]) == {"Ana", "Bob", "Cy", "Di"}

    first_said = msgspec.json.decode(events[1])["id"]
    said = [Utterance("Bo", "Go on, zebra.", split=False)] * 18
    await server.publish("kept", [*said, Correct(first_said, speaker="Di"), End()], admin)
    heard = await server.events("kept", token)
    assert [event.seq for event in heard] == list(range(1, len(heard) + 1))
    first, second = (event for event in heard if event.type == "window")
    assert (first.window, second.window) == (0, 1)
    assert second.counts["Bob"] >= 18
    [found] = (await server.ask("GET", "/v1/meetings?q=zebra", token=admin))["meetings"]
    assert (found["id"], found["utterances"]) == ("kept", 40)


async def test_format_1_on_sqlite_opens_whole_and_goes_on(sqlite):
    path, events, token = sqlite
    async with serving(path.parent, require_tokens=True) as server:
        await goes_on_whole(server, events, token, await make_token(path.parent, "admin"))


def test_reading_format_1_changes_nothing(sqlite):
    path, events, _ = sqlite
    before = path.read_bytes()
    exported = run_command("meetings", "export", "kept", "--events", "--data", path.parent)
    assert exported.stdout.encode().splitlines() == events
    assert path.read_bytes() == before


@pytest.mark.parametrize("statement", ["TABLE meeting_notes", "user_version =", "COMMIT"])
async def test_a_kill_while_migrating_sqlite_loses_nothing(sqlite, statement):
    path, events, _ = sqlite
    killed = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_MIGRATING, path, statement
    )
    assert await killed.wait() == 9
    async with open_journal(path.parent, serving=True) as journal:
        assert [event for page in await read(journal, "kept") for event in page.events] == events
        assert await journal.meeting_note("kept", "new", b"works") == b"works"


async def test_format_1_on_jetstream_survives_a_broken_migration_and_goes_on(tmp_path, monkeypatch):
    stored = msgspec.msgpack.decode((HERE / "format-1.jetstream").read_bytes())
    with nats_nodes(tmp_path, old=True) as (_, url):
        async with await nats.connect(url) as client:
            js, subjects = client.jetstream(), "meeting-assistant.journal.>"
            republish = RePublish(src=subjects, dest="meeting-assistant.news.>")
            await js.add_stream(
                name="meeting-assistant-journal", subjects=[subjects], republish=republish
            )
            await js.create_key_value(bucket="meeting-assistant-notes")
            for subject, data in stored["journal"] + stored["notes"]:
                await js.publish(subject, data)

        async with open_journal(nats=url, read_only=True) as journal:
            assert (await journal.note("format"), await journal.notes_named("any")) == (b"1", {})
        with monkeypatch.context() as patch:
            patch.setattr(Notes, "set", lambda *_: 1 / 0)  # between the migration's two steps
            with pytest.raises(ZeroDivisionError):
                async with open_journal(nats=url):
                    pass

        admin = run_command("token", "admin", "--nats", url).stdout.strip()
        async with serving(tmp_path, nats=url, require_tokens=True) as server:
            await goes_on_whole(server, stored["events"]["kept"], stored["token"], admin)
            [ended] = (await server.ask("GET", "/v1/meetings?q=done", token=admin))["meetings"]
            assert (ended["id"], ended["totals"]["acts"]) == ("done.1", 3)
        async with open_journal(nats=url, read_only=True) as journal:
            assert await journal.note("format") == b"2"

"""Which meeting a call in a room is, on a real journal at chosen times."""

from datetime import datetime

import pytest

from assistant.fields import check_meeting_id
from streams.journal import open_journal
from streams.journal.records import Page, Receipt, Summary
from streams.sources.feeds import Target
from streams.sources.translators import TRANSLATORS

LATE = datetime(2031, 3, 4, 23, 55).timestamp()


@pytest.fixture
async def journal(tmp_path):
    async with open_journal(tmp_path, serving=True) as journal:
        yield journal


async def speak(journal, meeting, at=LATE, *, ended=False):
    summary = Summary(meeting, ended, int(at * 1000), int(at * 1000), 0, 0, [])
    await journal.append(await journal.claim(meeting), Page(summary, "", [], Receipt("", 1, [])))


async def call(journal, at=LATE, room="hq", session="", call_id="", **more):
    meeting = await Target(TRANSLATORS["jitsi"], room, True, session, call_id).meeting(journal, at)
    await speak(journal, meeting, at, **more)
    return meeting


async def test_a_call_stays_one_meeting_across_midnight(journal):
    assert await call(journal) == "hq-2031-03-04"
    assert await call(journal, LATE + 600, ended=True) == "hq-2031-03-04"
    assert await call(journal, LATE + 700) == "hq-2031-03-05"


async def test_a_long_silence_parts_calls_unless_the_service_says_that_it_is_one(journal):
    assert await call(journal, LATE - 7200) != await call(journal)
    assert await call(journal, LATE - 7200, call_id="b") == await call(journal, call_id="b")


async def test_deleting_an_earlier_call_does_not_move_a_later_one(journal):
    first = await call(journal, ended=True)
    assert await call(journal) == "hq-2031-03-04-2"
    await journal.delete(first)
    assert await call(journal) == "hq-2031-03-04-2"


async def test_a_room_writes_only_into_meetings_that_it_began(journal):
    await speak(journal, "hq-2031-03-04")
    assert await call(journal) == "hq-2031-03-04-2"
    assert await call(journal, room="hq-board") != await call(journal, session="board")


@pytest.mark.parametrize("session", ["x" * 500, "../../定例"])
async def test_any_session_makes_a_valid_id(journal, session):
    assert check_meeting_id(await call(journal, room="r" * 128, session=session))

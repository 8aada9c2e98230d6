import time

from streams.journal import open_journal
from streams.sources.feeds.calls import Target
from streams.sources.translators.jitsi import Jitsi


async def test_two_connections_that_both_found_no_meeting_claim_the_same(tmp_path):
    call, now = Target(Jitsi, "hq", is_room=True, session="s"), time.time()
    async with open_journal(tmp_path, serving=True) as journal:
        first = await call.meeting(journal, now)
        assert await call._claim(journal, now) == first

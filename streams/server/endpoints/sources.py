"""Transcription services' own messages, sent to a meeting or to a recurring room."""

from functools import partial

from streams.protocol import STATE_HEADER
from streams.server.visit import Conversation, Visit
from streams.sources.feed import Feed, Target
from streams.sources.relay import MEETING_HEADER
from streams.sources.translators import TRANSLATORS


async def feed(visit: Visit) -> Conversation:
    services, acks = visit.services, "acks" in visit.query
    is_room = visit.path["kind"] == "rooms"
    # Jitsi's proxy has one address for all of its conferences, and adds which this is.
    session = visit.query.get("sessionId", "") if is_room else ""
    source = TRANSLATORS[visit.path["source"]]
    target = Target(source, visit.meeting, is_room, session, services.settings.end_after)
    if acks and not (is_room and source.names_calls):  # or only a frame can tell
        meeting = await target.meeting(services.journal)
        summary = await services.journal.summary(meeting)
        state = "new" if summary is None else "ended" if summary.ended else "live"
        visit.connection.reply_headers = {MEETING_HEADER: meeting, STATE_HEADER: state}
    fed = Feed(target, services.journal, services.intake, visit.wire(), acks=acks)
    return partial(services.feeds.run, fed, services.journal, services.intake)

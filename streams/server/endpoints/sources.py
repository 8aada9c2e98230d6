"""Transcription services' own messages, sent to a meeting or to a recurring room."""

from functools import partial

from streams.server.feeds.feed import Feed, Target
from streams.server.visit import Conversation, Visit
from streams.sources import TRANSLATORS


async def feed(visit: Visit) -> Conversation:
    services, acks = visit.services, "acks" in visit.query
    is_room = visit.path["kind"] == "rooms"
    # Jitsi's proxy has one address for all of its conferences, and adds which this is.
    session = visit.query.get("sessionId", "") if is_room else ""
    source = TRANSLATORS[visit.path["source"]]
    target = Target(source, visit.meeting, is_room, session, services.settings.end_after)
    if acks and not (is_room and source.names_calls):  # or only a frame can tell
        await visit.tell_state(await target.meeting(services.journal))
    fed = Feed(target, services.journal, services.intake, visit.wire(), acks=acks)
    return partial(services.feeds.run, fed)

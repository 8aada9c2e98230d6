"""Sending messages and receiving events."""

import re
from functools import partial

from assistant.errors import InputError
from assistant.events import EVENT_TYPES
from streams.access.participant import ParticipantView
from streams.journal import Update
from streams.protocol import Close
from streams.server.ingest import frames_of, reply_to, submit_frame
from streams.server.subscription import Subscription, Types
from streams.server.visit import Conversation, Visit


async def ingest(visit: Visit) -> Conversation:
    await visit.tell_state(visit.meeting)
    speech = visit.grant is not None and visit.grant.role != "host"
    submissions = (
        submit_frame(visit.services.intake, visit.meeting, frame, speech=speech)
        async for frame in frames_of(visit.connection)
    )
    return partial(reply_to, submissions, visit.wire())


async def meeting_events(visit: Visit) -> Conversation:
    journal, audience = visit.services.journal, visit.services.audience
    types, after = _types(visit), _after(visit)
    # Read before the view is, so that no rename falls between what it knows and what it is shown.
    summary = await journal.summary(visit.meeting)
    latest = summary.seq if summary else 0
    view = None
    if visit.grant and visit.grant.role == "participant":
        view = await ParticipantView.open(visit.grant, journal)

    subscription = Subscription(visit.wire(), visit.meeting, types, view)
    subscription.start_after(visit.meeting, latest if after is None else after)
    if after is not None and after > latest:
        subscription.close(Close.MEETING_GONE, "`after` is beyond the meeting's latest event")
    elif summary:
        subscription.offer(Update(summary, latest, None))
    await audience.join(subscription)
    return partial(audience.attend, subscription)


async def all_events(visit: Visit) -> Conversation:
    if "after" in visit.query:
        raise InputError("invalid_query", "`after` works on one meeting's events, not on all")
    subscription = Subscription(visit.wire(), None, _types(visit))
    await visit.services.audience.join(subscription)
    return partial(visit.services.audience.attend, subscription)


def _types(visit: Visit) -> Types:
    if "types" not in visit.query:
        return None
    types = frozenset(name.strip() for name in visit.query["types"].split(","))
    if not types <= EVENT_TYPES:
        raise InputError("invalid_query", f"`types` takes {', '.join(sorted(EVENT_TYPES))}")
    return types


def _after(visit: Visit) -> int | None:
    if "after" not in visit.query:
        return None
    if not re.fullmatch(r"[0-9]{1,15}", visit.query["after"]):
        raise InputError("invalid_query", "`after` takes an event's seq, or 0 for everything")
    return int(visit.query["after"])

"""Receiving events: over a WebSocket, as server-sent events, or as stored lines."""

import re
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated

import msgspec
from starlette.responses import Response, StreamingResponse

from assistant.errors import InputError
from assistant.events import EVENT_TYPES
from streams.access.participant import ParticipantView
from streams.journal import Update
from streams.protocol import Close
from streams.server.context import RequestContext
from streams.server.endpoint import WEBSOCKET, Endpoint
from streams.server.responses import JSON_LINES
from streams.server.subscriptions.events import EventSubscription, Selection

_SSE = "text/event-stream"
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]


class EventsQuery(msgspec.Struct):
    after: Annotated[_Count, msgspec.Meta(description="An event's seq, or 0 for all.")] | None = (
        None
    )
    at: Annotated[_Count, msgspec.Meta(description="That event's `at`.")] | None = None
    types: Annotated[str, msgspec.Meta(description="Such as `forecast,alert`.")] | None = None
    keep_open: Annotated[str, msgspec.Meta(description="Stay after the end.")] | None = None


async def over_socket(request: RequestContext) -> None:
    subscription = await _subscription(request, request.query(EventsQuery))
    async with request.services.subscribers.joined(subscription):
        await subscription.run(await request.accept(), request.services.journal)


async def over_http(request: RequestContext) -> Response | None:
    """Get a meeting's events.

    These are the stored ones as JSON lines. With `Accept: text/event-stream` they are a live
    stream, which resumes from `Last-Event-ID`.
    """
    query = request.query(EventsQuery)
    if _SSE not in request.headers.get("accept", "") or request.request.scope["method"] == "HEAD":
        await request.summary()
        lines = _stored_lines(request, await _selection(request, query), query.after or 0)
        return StreamingResponse(lines, media_type=JSON_LINES)

    if last := request.headers.get("last-event-id"):
        if not (found := re.fullmatch(r"([0-9]{1,15})(?:@([0-9]{1,15}))?", last)):
            raise InputError("invalid_query", "`Last-Event-ID` is not the id of an event")
        query.after, query.at = int(found[1]), int(found[2]) if found[2] else None
    subscription = await _subscription(request, query)
    if subscription.closing and subscription.closing[0] == Close.MEETING_GONE:
        raise InputError("not_found", subscription.closing[1])
    if subscription.closing:  # only this status keeps a browser from reconnecting for ever
        return Response(status_code=HTTPStatus.NO_CONTENT)
    async with request.services.subscribers.joined(subscription):
        await subscription.run(await request.stream_events(), request.services.journal)
    return None


async def of_all_meetings(request: RequestContext) -> None:
    query = request.query(EventsQuery)
    if query.after is not None:
        raise InputError("invalid_query", "`after` works on one meeting's events, not on all")
    subscription = EventSubscription(None, await _selection(request, query))
    async with request.services.subscribers.joined(subscription):
        await subscription.run(await request.accept(), request.services.journal)


async def _subscription(request: RequestContext, query: EventsQuery) -> EventSubscription:
    # Read before the view is, so that no rename falls between what it knows and what it is shown.
    summary = await request.services.journal.summary(request.meeting)
    latest = summary.seq if summary else 0
    selection = await _selection(request, query)
    keep_open = query.keep_open not in (None, "0", "false")
    subscription = EventSubscription(request.meeting, selection, keep_open=keep_open)
    subscription.start_after(request.meeting, latest if query.after is None else query.after)
    if query.after is not None and query.after > latest:
        subscription.close(Close.MEETING_GONE, "`after` is beyond the meeting's latest event")
    elif summary:
        subscription.offer(Update(summary, latest, None))
    return subscription


async def _selection(request: RequestContext, query: EventsQuery) -> Selection:
    types = view = None
    if query.types is not None:
        types = frozenset(name.strip() for name in query.types.split(","))
        if not types <= EVENT_TYPES:
            raise InputError("invalid_query", f"`types` takes {', '.join(sorted(EVENT_TYPES))}")
    if request.grant and request.role == "participant":
        view = await ParticipantView.open(request.grant, request.services.journal)
    return Selection(types, view)


async def _stored_lines(
    request: RequestContext, selection: Selection, after: int
) -> AsyncIterator[bytes]:
    async for page in request.services.journal.read(request.meeting, after):
        update = Update.of(page)
        events = selection.of(update, max(0, after - update.after))
        yield b"".join(event + b"\n" for event in events)


_PATH = "/v1/meetings/{meeting}/events"
_READERS = ("host", "participant")
ENDPOINTS = [
    Endpoint(WEBSOCKET, _PATH, over_socket, _READERS),
    Endpoint("GET", _PATH, over_http, _READERS, query=EventsQuery, returns=(JSON_LINES, _SSE)),
    Endpoint(WEBSOCKET, "/v1/events", of_all_meetings, ()),
]

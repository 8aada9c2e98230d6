"""Receiving events: over a WebSocket, as server-sent events, or as stored lines."""

import re
from http import HTTPStatus
from typing import Annotated

import msgspec
from starlette.responses import Response

from assistant.errors import InputError
from assistant.events import EVENT_TYPES
from streams.journal import Status, Update
from streams.protocol import Close
from streams.server.context import RequestContext
from streams.server.endpoint import READERS, WEBSOCKET, Count, Endpoint
from streams.server.responses import JSON_LINES
from streams.server.subscriptions.events import EventSubscription, Selection
from streams.server.subscriptions.stored import stored_updates

_SSE = "text/event-stream"


class EventsQuery(msgspec.Struct):
    after: Annotated[Count, msgspec.Meta(description="An event's seq, or 0 for all.")] | None = None
    types: Annotated[str, msgspec.Meta(description="Such as `forecast,alert`.")] | None = None
    keep_open: Annotated[str, msgspec.Meta(description="Stay after the end.")] | None = None
    incarnation: Annotated[Count, msgspec.Meta(description="That of `after`.")] | None = None


async def over_socket(request: RequestContext) -> None:
    services = request.services
    subscription = await _subscription(request, request.query(EventsQuery))
    async with services.subscribers.joined(subscription):
        socket = await request.accept((await request.status()).headers())
        await subscription.run(socket, services.journal, services.models)


async def over_http(request: RequestContext) -> Response | None:
    """Get a meeting's events.

    These are the stored ones as JSON lines. With `Accept: text/event-stream` they are a live
    stream, which resumes from `Last-Event-ID`.
    """
    query, services = request.query(EventsQuery), request.services
    if _SSE not in request.headers.get("accept", "") or request.request.scope["method"] == "HEAD":
        return await _stored(request, query)
    if last := request.headers.get("last-event-id"):
        if not (found := re.fullmatch(r"(?:([0-9]{1,9}):)?([0-9]{1,15})", last)):
            raise InputError("invalid_query", "`Last-Event-ID` is not the id of an event")
        query.incarnation, query.after = int(found[1] or 0), int(found[2])
    subscription = await _subscription(request, query)
    if subscription.closing and subscription.closing[0] == Close.MEETING_GONE:
        raise InputError("not_found", subscription.closing[1])
    if subscription.closing:  # only this status keeps a browser from reconnecting for ever
        return Response(status_code=HTTPStatus.NO_CONTENT)
    async with services.subscribers.joined(subscription):
        stream = await request.stream_events((await request.status()).incarnation)
        await subscription.run(stream, services.journal, services.models)
    return None


async def of_all_meetings(request: RequestContext) -> None:
    query, services = request.query(EventsQuery), request.services
    if query.after is not None:
        raise InputError("invalid_query", "`after` works on one meeting's events, not on all")
    subscription = EventSubscription(None, await _selection(request, query))
    async with services.subscribers.joined(subscription):
        await subscription.run(await request.accept(), services.journal, services.models)


async def _subscription(request: RequestContext, query: EventsQuery) -> EventSubscription:
    # Read before the renames are, so that none falls between those known and those shown.
    status, journal = await request.status(), request.services.journal
    latest = status.summary.seq if status.summary else 0
    after = latest if query.after is None else query.after
    selection = await _selection(request, query)
    keep_open = query.keep_open not in (None, "0", "false")
    subscription = EventSubscription(
        request.meeting, selection, incarnation=status.incarnation, keep_open=keep_open
    )
    subscription.start_after(request.meeting, after)
    if problem := _cursor_problem(status, query):
        subscription.close(Close.MEETING_GONE, problem)
    elif status.summary:
        subscription.offer(Update(status.summary, latest, None))
    if request.meeting in journal.damaged and after < latest:
        # Refuse the handshake once nothing more can be read, or clients would retry for ever.
        await anext(stored_updates(journal, request.meeting, after), None)
    return subscription


def _cursor_problem(status: Status, query: EventsQuery) -> str | None:
    if status.accepts_cursor(query.after or 0, query.incarnation):
        return None
    if status.deleted:
        return "`after` may be of a deleted meeting that had this id: start from 0"
    return "`after` is beyond the meeting's latest event"


async def _selection(request: RequestContext, query: EventsQuery) -> Selection:
    types = None
    if query.types is not None:
        types = frozenset(name.strip() for name in query.types.split(","))
        if not types <= EVENT_TYPES:
            raise InputError("invalid_query", f"`types` takes {', '.join(sorted(EVENT_TYPES))}")
    return Selection(types, await request.holder())


async def _stored(request: RequestContext, query: EventsQuery) -> Response:
    """The whole is read before any is sent, so that damage gives an error and no short answer."""
    await request.summary()
    status, services, after = await request.status(), request.services, query.after or 0
    if problem := _cursor_problem(status, query):
        raise InputError("not_found", problem)
    selection = await _selection(request, query)

    def lines(update: Update) -> bytes:
        return b"".join(line + b"\n" for line in selection.of(update, max(0, after - update.after)))

    updates = stored_updates(services.journal, request.meeting, after)
    parts = [
        await services.models.run(request.meeting, lines, each, heavy=True)
        async for each in updates
    ]
    return Response(b"".join(parts), media_type=JSON_LINES, headers=status.headers())


_PATH = "/v1/meetings/{meeting}/events"
ENDPOINTS = [
    Endpoint(WEBSOCKET, _PATH, over_socket, READERS),
    Endpoint("GET", _PATH, over_http, READERS, query=EventsQuery, returns=(JSON_LINES, _SSE)),
    Endpoint(WEBSOCKET, "/v1/events", of_all_meetings, ()),
]

"""How a meeting stands, and its corrected transcript."""

from typing import Annotated

import msgspec
from starlette.responses import Response

from assistant.errors import InputError
from assistant.meeting import Meeting
from assistant.state import History, State
from streams.server.context import RequestContext
from streams.server.endpoint import READERS, WEBSOCKET, Count, Endpoint
from streams.server.responses import JSON, JSON_LINES
from streams.server.subscriptions.states import own_state
from streams.transcripts.jsonl import to_line


class StateQuery(msgspec.Struct):
    until: Annotated[Count, msgspec.Meta(description="As of this many lines.")] | None = None


class HistoryQuery(msgspec.Struct):
    lines_from: Count = 0
    windows_from: Count = 0


async def state(request: RequestContext) -> State:
    """Get the people's shares, the alerts that stand, the latest forecast and the chapters.

    A participant gets their own figures, and totals that name nobody.
    """
    until = request.query(StateQuery).until
    if request.role == "participant" and until is not None:
        raise InputError("forbidden", "only a host may use `until`")
    await request.summary()
    found = await request.services.hosting.views.state(request.meeting, until)
    holder = await request.holder()
    return own_state(found, holder) if holder else found


async def pushed_state(request: RequestContext) -> None:
    status, holder = await request.check_incarnation(), await request.holder()
    socket = await request.accept(status.headers())
    await request.services.states.show(request.meeting, status.incarnation, socket, holder)


async def history(request: RequestContext) -> Response:
    """Get the corrected lines, the windows, and when each alert stood."""
    query, services = request.query(HistoryQuery), request.services
    await request.summary()
    found = await services.hosting.views.history(
        request.meeting, query.lines_from, query.windows_from
    )
    encoded = await services.models.run(request.meeting, msgspec.json.encode, found)
    return Response(encoded, media_type=JSON)


async def transcript(request: RequestContext) -> Response:
    """Get the corrected transcript, as one message per line."""
    await request.summary()
    lines = await request.services.hosting.views.read(request.meeting, _transcript_lines)
    return Response(lines, media_type=JSON_LINES)


def _transcript_lines(meeting: Meeting) -> bytes:
    return b"".join(map(to_line, meeting.transcript()))


_MEETING = "/v1/meetings/{meeting}"
ENDPOINTS = [
    Endpoint("GET", f"{_MEETING}/state", state, READERS, query=StateQuery, returns=State),
    Endpoint(WEBSOCKET, f"{_MEETING}/state", pushed_state, READERS),
    Endpoint("GET", f"{_MEETING}/history", history, ("host",), query=HistoryQuery, returns=History),
    Endpoint("GET", f"{_MEETING}/transcript", transcript, ("host",), returns=JSON_LINES),
]

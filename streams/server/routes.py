"""Every address that the server answers, and who besides an admin may call it."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from assistant.errors import InputError
from assistant.messages import check_meeting_id
from streams.access.tokens import Role
from streams.server.endpoints import imports, meetings, pages, sources, streaming
from streams.server.visit import Endpoint

ANYONE = None  # no token is asked for: these hold nothing of any meeting


class Route(NamedTuple):
    method: str
    pattern: str
    endpoint: Endpoint
    roles: tuple[Role, ...] | None
    signed: bool = False  # once there is a --recall-secret, its signature stands in for a token


_ID = "(?P<meeting>[^/]*)"
_SOURCES = f"/v1/(?P<kind>meetings|rooms)/{_ID}/sources"
_UNSIGNED = "jitsi|vexa|deepgram|assemblyai"

ROUTES = [
    Route("GET", f"/v1/meetings/{_ID}/ingest", streaming.ingest, ("publisher", "host")),
    Route("GET", f"{_SOURCES}/(?P<source>recall)/?", sources.feed, ("publisher",), signed=True),
    Route("GET", f"{_SOURCES}/(?P<source>{_UNSIGNED})/?", sources.feed, ("publisher",)),
    Route("GET", f"/v1/meetings/{_ID}/events", streaming.meeting_events, ("host", "participant")),
    Route("GET", f"/v1/meetings/{_ID}/report", meetings.report, ("host",)),
    Route("GET", f"/v1/meetings/{_ID}/token", meetings.participant_token, ("host",)),
    Route("GET", f"/v1/meetings/{_ID}", meetings.describe, ("host", "participant")),
    Route("DELETE", f"/v1/meetings/{_ID}", meetings.delete, ()),
    Route("GET", "/v1/meetings", meetings.list_all, ()),
    Route("GET", "/v1/events", streaming.all_events, ()),
    Route("GET", "/v1/imports", imports.upload, ()),
    Route("GET", "/metrics", pages.prometheus, ()),
    Route("GET", "/healthz", pages.health, ANYONE),
    Route("GET", "/v1/schema", pages.schema, ANYONE),
    Route("GET", "/", pages.page("home.html"), ANYONE),
    Route("GET", f"/meetings/{_ID}", pages.page("host.html"), ANYONE),
    Route("GET", f"/meetings/{_ID}/me", pages.page("participant.html"), ANYONE),
    Route("GET", "/static/(?P<file>.+)", pages.static, ANYONE),
]


def find_route(method: str, path: str) -> tuple[Route, dict[str, str]]:
    """The route for a request, and the named parts of its path."""
    matches = [(route, found) for route in ROUTES if (found := re.fullmatch(route.pattern, path))]
    for route, found in matches:
        if route.method == method:
            parts = {name: unquote(part) for name, part in found.groupdict().items()}
            if "meeting" in parts:
                check_meeting_id(parts["meeting"])
            return route, parts
    if matches:
        raise InputError("method_not_allowed", "this address does not take that method")
    raise InputError("not_found", "there is nothing at this address")

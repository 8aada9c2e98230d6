"""Transcription services' own messages, sent to a meeting or to a recurring room."""

import time
from functools import partial

from streams.server.context import RequestContext
from streams.server.endpoint import ANYONE, WEBSOCKET, Endpoint
from streams.server.feeds.feed import Feed, Target
from streams.sources import TRANSLATORS


async def feed(name: str, is_room: bool, request: RequestContext) -> None:
    services, acks = request.services, "acks" in request.params
    if name == "recall" and services.recall_signature:
        services.recall_signature.check(request.headers, time.time())
    else:
        await request.authorize(("publisher",))
    # Jitsi's proxy has one address for all of its conferences, and adds which this is.
    session = request.params.get("sessionId", "") if is_room else ""
    source = TRANSLATORS[name]
    target = Target(source, request.meeting, is_room, session, services.settings.end_after)
    headers = None
    if acks and not (is_room and source.names_calls):  # or only a frame can tell
        headers = await request.state_headers(await target.meeting(services.journal))
    socket = await request.accept(headers)
    await services.feeds.run(Feed(target, services.journal, services.intake, socket, acks=acks))


ENDPOINTS = [
    Endpoint(
        WEBSOCKET,
        f"/v1/{kind}/{{meeting}}/sources/{name}{slash}",
        partial(feed, name, kind == "rooms"),
        ANYONE,
        writes=kind == "meetings",
    )
    for kind in ("meetings", "rooms")
    for name in TRANSLATORS
    for slash in ("", "/")
]

"""Listing, reporting on and deleting meetings, and making participants' tokens."""

import asyncio
import time

from msgspec.structs import replace
from websockets.http11 import Response

from assistant.errors import InputError
from streams.access.participant import ParticipantView
from streams.access.tokens import new_grant
from streams.server.http import respond, respond_json
from streams.server.visit import Visit

_LINK_SECONDS = 24 * 3600


async def list_all(visit: Visit) -> Response:
    return respond_json({"meetings": await visit.services.journal.summaries()})


async def describe(visit: Visit) -> Response:
    summary = await visit.summary()
    if visit.grant and visit.grant.role == "participant":
        view = await ParticipantView.open(visit.grant, visit.services.journal)
        summary = replace(summary, speakers=[view.name])
    return respond_json(summary)


async def delete(visit: Visit) -> Response:
    if not await visit.services.journal.delete(visit.meeting):
        raise InputError("not_found", f"there is no meeting {visit.meeting}")
    return respond_json({"deleted": visit.meeting})


async def report(visit: Visit) -> Response:
    from streams.report import html_report

    await visit.summary()
    events = [event async for event in visit.services.journal.events(visit.meeting)]
    page = await asyncio.to_thread(html_report, events)
    # The file carries its own policy, since it is also opened from disk.
    return respond(page.encode(), "text/html; charset=utf-8", policy="frame-ancestors 'none'")


async def participant_token(visit: Visit) -> Response:
    # A link lapses no later than the token that asked for it.
    seconds = min(_LINK_SECONDS, visit.grant.exp - time.time() if visit.grant else 0)
    grant = new_grant("participant", visit.meeting, visit.query.get("speaker", ""), seconds)
    token = visit.services.signer.sign(grant)
    return respond_json({"token": token, "expires_at": int(grant.exp * 1000)})

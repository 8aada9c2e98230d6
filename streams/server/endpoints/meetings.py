"""Listing, describing and deleting meetings."""

from msgspec.structs import replace

from assistant.errors import InputError
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint


async def list_all(request: RequestContext) -> object:
    return {"meetings": await request.services.journal.summaries()}


async def describe(request: RequestContext) -> object:
    summary = await request.summary()
    speaker = await request.speaker()
    return summary if speaker is None else replace(summary, speakers=[speaker])


async def delete(request: RequestContext) -> object:
    if not await request.services.journal.delete(request.meeting):
        raise InputError("not_found", f"there is no meeting {request.meeting}")
    return {"deleted": request.meeting}


ENDPOINTS = [
    Endpoint("GET", "/v1/meetings", list_all, ()),
    Endpoint("GET", "/v1/meetings/{meeting}", describe, ("host", "participant")),
    Endpoint("DELETE", "/v1/meetings/{meeting}", delete, ()),
]

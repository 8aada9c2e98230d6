"""Participants' private links."""

import time

from streams.access.tokens import new_grant
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint

_LINK_SECONDS = 24 * 3600


async def participant_token(request: RequestContext) -> object:
    # A link lapses no later than the token that asked for it.
    seconds = min(_LINK_SECONDS, request.grant.exp - time.time() if request.grant else 0)
    grant = new_grant("participant", request.meeting, request.params.get("speaker", ""), seconds)
    return {"token": request.services.signer.sign(grant), "expires_at": int(grant.exp * 1000)}


ENDPOINTS = [Endpoint("GET", "/v1/meetings/{meeting}/token", participant_token, ("host",))]

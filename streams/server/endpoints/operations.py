"""What the server says about itself, and about a token."""

import math
import shlex
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from streams.access.gate import is_loopback
from streams.access.tokens import Role
from streams.audio.recording import MAX_RECORDING_BYTES
from streams.audio.settings import has_extra
from streams.protocol import json_schema
from streams.server.context import RequestContext
from streams.server.endpoint import ANYONE, Endpoint
from streams.server.openapi import openapi_document
from streams.server.responses import JSON, respond_json
from streams.transcripts import MAX_FILE_BYTES

_COMMAND = "meeting-assistant"


class Health(msgspec.Struct, omit_defaults=True):
    """`damaged` counts the meetings that were found to have a damaged part."""

    status: Literal["ok", "damaged"]
    damaged: int = 0


class ServerInfo(msgspec.Struct):
    """`audio` says whether it can listen. `command` is how to run the command line beside it."""

    version: str
    tokens_required: bool
    share_url: str | None
    audio: bool
    command: str
    max_transcript_bytes: int
    max_recording_bytes: int


class TokenInfo(msgspec.Struct):
    """`speaker` is a participant's present name. `expires_at` is in Unix ms."""

    role: Role
    meeting: str | None
    speaker: str | None
    expires_at: int | None


async def health(request: RequestContext) -> Health:
    """Check that the server is up, and has found no meeting damaged."""
    # Still 200: the other meetings are served, and a restart would mend nothing.
    damaged = len(request.services.journal.damaged)
    return Health("damaged" if damaged else "ok", damaged)


async def server_info(request: RequestContext) -> ServerInfo:
    """Find out what this server can do."""
    needs_token = request.services.gate.needs_token(request.headers)
    client = request.request.client
    is_local = client is not None and is_loopback(client.host) and not needs_token
    return ServerInfo(
        version("meeting-assistant"),
        needs_token,
        request.services.site.share_url,
        has_extra(),
        _command() if is_local else _COMMAND,  # a path may hold a user's name
        MAX_FILE_BYTES,
        MAX_RECORDING_BYTES,
    )


async def token_info(request: RequestContext) -> TokenInfo:
    """Find out what a token opens."""
    grant = await request.identify()
    expires_at = int(grant.exp * 1000) if math.isfinite(grant.exp) else None
    return TokenInfo(grant.role, grant.meeting, await request.speaker(), expires_at)


async def prometheus(request: RequestContext) -> Response:
    """Get the metrics, for Prometheus."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


async def schema(request: RequestContext) -> object:
    """Get the JSON Schema of messages, replies and events."""
    return json_schema()


async def openapi(request: RequestContext) -> Response:
    """Get this document."""
    state = request.request.app.state
    if not hasattr(state, "openapi"):
        state.openapi = openapi_document(state.endpoints)
    return respond_json(state.openapi)


def _command() -> str:
    """The command's name where the user's shell finds it, and otherwise its path."""
    if shutil.which(_COMMAND):
        return _COMMAND
    beside_python = shutil.which(_COMMAND, path=str(Path(sys.executable).parent))
    return shlex.join([beside_python] if beside_python else [sys.executable, "-m", "streams"])


ENDPOINTS = [
    Endpoint("GET", "/healthz", health, ANYONE, returns=Health),
    Endpoint("GET", "/metrics", prometheus, (), returns="text/plain"),
    Endpoint("GET", "/v1/server", server_info, ANYONE, returns=ServerInfo),
    Endpoint("GET", "/v1/me", token_info, ANYONE, returns=TokenInfo),
    Endpoint("GET", "/v1/schema", schema, ANYONE, returns=JSON),
    Endpoint("GET", "/v1/openapi.json", openapi, ANYONE, returns=JSON),
]

"""What the server says about itself."""

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from streams.protocol import json_schema
from streams.server.context import RequestContext
from streams.server.endpoint import ANYONE, Endpoint


async def health(request: RequestContext) -> object:
    return {"status": "ok"}


async def prometheus(request: RequestContext) -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


async def schema(request: RequestContext) -> object:
    return json_schema()


ENDPOINTS = [
    Endpoint("GET", "/healthz", health, ANYONE),
    Endpoint("GET", "/metrics", prometheus, ()),
    Endpoint("GET", "/v1/schema", schema, ANYONE),
]

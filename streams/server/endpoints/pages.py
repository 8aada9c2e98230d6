"""The dashboard's files, and the addresses that an operator's tools read."""

from pathlib import Path

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.http11 import Response

from assistant.errors import InputError
from streams.protocol import json_schema
from streams.server.http import respond, respond_json
from streams.server.visit import Endpoint, Visit

_STATIC = Path(__file__).parents[2] / "dashboard" / "static"
_KINDS = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
# Requests are looked up here and never joined to a path.
_FILES = {
    path.relative_to(_STATIC).as_posix(): path
    for path in _STATIC.rglob("*")
    if path.suffix in _KINDS
}


def page(name: str) -> Endpoint:
    async def endpoint(visit: Visit) -> Response:
        return _file(name)

    return endpoint


async def static(visit: Visit) -> Response:
    return _file(visit.path["file"])


async def health(visit: Visit) -> Response:
    return respond_json({"status": "ok"})


async def prometheus(visit: Visit) -> Response:
    return respond(generate_latest(), CONTENT_TYPE_LATEST)


async def schema(visit: Visit) -> Response:
    return respond_json(json_schema())


def _file(name: str) -> Response:
    if name not in _FILES:
        raise InputError("not_found", "there is no such file")
    return respond(_FILES[name].read_bytes(), _KINDS[_FILES[name].suffix])

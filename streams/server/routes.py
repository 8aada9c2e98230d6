"""The ASGI application: every endpoint, behind the checks that all requests pass."""

import re
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.types import Receive, Scope, Send

from assistant.errors import InputError
from streams.server.endpoint import WEBSOCKET
from streams.server.endpoints import (
    audio,
    events,
    imports,
    ingest,
    invitations,
    links,
    meetings,
    operations,
    pages,
    reports,
    sources,
    state,
)
from streams.server.middleware import SecurityHeaders, SiteCheck
from streams.server.responses import refuse
from streams.server.services import Services

_MODULES = (
    ingest,
    events,
    meetings,
    links,
    invitations,
    state,
    imports,
    reports,
    audio,
    sources,
    operations,
    pages,
)
ENDPOINTS = [endpoint for module in _MODULES for endpoint in module.ENDPOINTS]
_REPORT = re.compile(r"/v1(/meetings/[\w.-]+/report)")


def build_app(services: Services) -> Starlette:
    routes: list[BaseRoute] = [
        WebSocketRoute(endpoint.path, endpoint)
        if endpoint.method == WEBSOCKET
        else Route(endpoint.path, endpoint, methods=[endpoint.method])
        for endpoint in ENDPOINTS
    ]
    middleware = [Middleware(SecurityHeaders), Middleware(SiteCheck, services.gate)]
    if origins := services.gate.origins:
        allowed = {"allow_methods": ["*"], "allow_headers": ["Authorization", "Last-Event-ID"]}
        middleware.append(Middleware(CORSMiddleware, origins, **allowed))  # type: ignore[arg-type]
    app = Starlette(
        routes=[*routes, Mount("/static", pages.static_files())],
        middleware=middleware,
        exception_handlers={InputError: _refused, HTTPException: _unrouted, Exception: _failed},
    )
    app.router.redirect_slashes = False
    app.router.default = _not_found
    app.state.services = services
    app.state.endpoints = ENDPOINTS
    return app


async def _refused(request: HTTPConnection, error: Exception) -> Response:
    assert isinstance(error, InputError)
    report = _REPORT.fullmatch(request.scope["path"])
    if report and request.headers.get("sec-fetch-dest") == "document":
        # Opened in a browser. The report's page reads `#token=`, and explains a refusal.
        return RedirectResponse(report[1], HTTPStatus.SEE_OTHER)
    return refuse(error)


async def _unrouted(request: HTTPConnection, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
        return refuse(InputError("not_found", "there is no such file"))
    response = refuse(InputError("method_not_allowed", "this address does not take that method"))
    methods = {method for route in _routes_at(request.scope) for method in route.methods or ()}
    response.headers["Allow"] = ", ".join(sorted(methods or {"GET", "HEAD"}))
    return response


async def _failed(_: HTTPConnection, error: Exception) -> Response:
    return refuse(InputError("internal_error", "the server failed on this request"))


async def _not_found(scope: Scope, receive: Receive, send: Send) -> None:
    sockets = (route for route in scope["app"].routes if isinstance(route, WebSocketRoute))
    if any(route.path_regex.match(scope["path"]) for route in sockets):
        raise InputError("upgrade_required", "this address is a WebSocket")
    raise InputError("not_found", "there is nothing at this address")


def _routes_at(scope: Scope) -> list[Route]:
    routes = (route for route in scope["app"].routes if isinstance(route, Route))
    return [route for route in routes if route.path_regex.match(scope["path"])]

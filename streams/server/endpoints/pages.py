"""The dashboard's files. They hold nothing of any meeting, so they need no token."""

import mimetypes
from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from streams.server.context import RequestContext
from streams.server.endpoint import ANYONE, Endpoint
from streams.server.middleware import PAGE_POLICY

_FOLDER = Path(__file__).parents[2] / "dashboard" / "static"
# A report is shown in a frame, which inherits its page's policy, and has its styles inline.
_REPORT_POLICY = PAGE_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")


def static_files() -> StaticFiles:
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as text/plain
    return StaticFiles(directory=_FOLDER)


def _page(path: str, name: str, policy: str = PAGE_POLICY) -> Endpoint:
    async def page(request: RequestContext) -> Response:
        return FileResponse(_FOLDER / name, headers={"Content-Security-Policy": policy})

    return Endpoint("GET", path, page, ANYONE)


ENDPOINTS = [
    _page("/", "home.html"),
    _page("/meetings/{meeting}", "host.html"),
    _page("/meetings/{meeting}/me", "participant.html"),
    _page("/p", "participant.html"),
    _page("/join", "join.html"),
    _page("/meetings/{meeting}/report", "report.html", _REPORT_POLICY),
    _page("/series/{series:path}", "report.html", _REPORT_POLICY),
]

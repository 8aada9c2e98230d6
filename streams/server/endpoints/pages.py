"""The dashboard's files. They hold nothing of any meeting, so they need no token."""

import mimetypes

from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles

from streams.dashboard import STATIC, page_html
from streams.server.context import RequestContext
from streams.server.endpoint import ANYONE, Endpoint
from streams.server.middleware import PAGE_POLICY

# A report is shown in a frame, which inherits its page's policy, and has its styles inline.
_REPORT_POLICY = PAGE_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")


def static_files() -> StaticFiles:
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as text/plain
    return StaticFiles(directory=STATIC)


def _page(path: str, name: str, policy: str = PAGE_POLICY) -> Endpoint:
    async def page(request: RequestContext) -> Response:
        return HTMLResponse(page_html(name), headers={"Content-Security-Policy": policy})

    return Endpoint("GET", path, page, ANYONE)


ENDPOINTS = [
    _page("/", "home"),
    _page("/meetings/{meeting}", "host"),
    _page("/meetings/{meeting}/me", "participant"),
    _page("/p", "participant"),
    _page("/join", "join"),
    _page("/meetings/{meeting}/report", "report", _REPORT_POLICY),
    _page("/series/{series:path}", "report", _REPORT_POLICY),
]

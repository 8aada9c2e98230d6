"""A meeting's report."""

import asyncio

from starlette.responses import HTMLResponse, Response

from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint


async def report(request: RequestContext) -> Response:
    """Get a meeting's report, as one HTML file."""
    from streams.report import html_report

    await request.summary()
    events = [event async for event in request.services.journal.events(request.meeting)]
    page = await asyncio.to_thread(html_report, events)
    # The file carries its own policy, since it is also opened from disk.
    return HTMLResponse(page, headers={"Content-Security-Policy": "frame-ancestors 'none'"})


ENDPOINTS = [
    Endpoint("GET", "/v1/meetings/{meeting}/report", report, ("host",), returns="text/html"),
]

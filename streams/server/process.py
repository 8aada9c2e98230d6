"""Setting a process up to be a server."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from streams.server.app import running_services
from streams.server.collector import short_collections
from streams.server.logs import configure_logging
from streams.server.settings import Settings
from streams.server.sharing import sharing_notice


def serve_until_stopped(settings: Settings, when_ready: Callable[[str], Awaitable[None]]) -> None:
    """Serve until SIGTERM or Ctrl-C, then drain. `when_ready` is given the server's address."""
    configure_logging()
    allow_many_sockets()

    async def main() -> None:
        async with running_services(settings) as services:
            with short_collections():
                await when_ready(services.site.url)
                if settings.share:
                    print(await sharing_notice(services), file=sys.stderr)
                await asyncio.Future()

    def stop(*_: object) -> None:
        if not task.cancelling():
            loop.call_soon_threadsafe(task.cancel)

    with asyncio.Runner(loop_factory=lambda: new_loop(mqtt=bool(settings.mqtt))) as runner:
        loop = runner.get_loop()
        task = loop.create_task(main())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)


def new_loop(*, mqtt: bool = True) -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        # aiomqtt needs a selector loop, which allows only 512 sockets there.
        return asyncio.SelectorEventLoop() if mqtt else asyncio.ProactorEventLoop()
    import uvloop

    return uvloop.new_event_loop()


def allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

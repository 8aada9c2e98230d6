"""The server, put together: starting, running and draining."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from streams.access.authority import Authority
from streams.access.gate import Gate, is_loopback
from streams.access.signature import RecallSignature
from streams.audio.service import AudioService
from streams.delivery import delivering
from streams.hosting.service import open_hosting
from streams.hosting.shared_models import SharedModels
from streams.journal import open_journal
from streams.server.connections.registry import OpenConnections
from streams.server.imports.jobs import ImportJobs
from streams.server.imports.spool import Spool
from streams.server.listener import Listener
from streams.server.routes import build_app
from streams.server.services import Services
from streams.server.settings import Settings
from streams.server.site import Site
from streams.server.subscriptions.states import States
from streams.server.subscriptions.subscribers import Subscribers
from streams.sources.feeds import Feeds
from streams.sources.zoom import ZoomApp
from streams.tasks import Tasks

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 15


@asynccontextmanager
async def running_server(
    settings: Settings, models: SharedModels | None = None
) -> AsyncIterator[str]:
    """Serve for the length of the block, which is given the server's http(s) address.

    Leaving the block drains: every message that was taken is stored and answered first.
    """
    async with running_services(settings, models) as services:
        yield services.site.url


@asynccontextmanager
async def running_services(
    settings: Settings, models: SharedModels | None = None
) -> AsyncIterator[Services]:
    """As `running_server`, but the block is given the server's parts."""
    async with AsyncExitStack() as stack:
        site = Site(settings)
        gate = Gate(
            settings.host,
            origins=settings.allow_origin,
            hosts=settings.allow_host,
            require_tokens=settings.require_tokens or settings.share,
        )
        journal = await stack.enter_async_context(
            open_journal(settings.data, settings.nats, serving=True)
        )
        authority = Authority(journal)
        await authority.signer.refresh()
        models = models or await asyncio.to_thread(
            SharedModels.load, settings.encoder, settings.model, settings.alerts
        )
        hosting = await stack.enter_async_context(
            open_hosting(
                journal,
                models,
                most=settings.max_meetings,
                idle=settings.idle_after,
                end_after=settings.end_after,
                language=settings.language,
            )
        )
        await stack.enter_async_context(delivering(settings, journal, hosting))
        feeds = Feeds(journal, hosting.intake, settings.end_after)

        subscribers, secret = Subscribers(journal), settings.recall_secret
        states = States(journal, hosting, models, subscribers, authority.name_changes)
        audio = AudioService(settings.audio, states.set_listening)
        hosting.intake.intercept = audio.intercept
        services = Services(
            settings=settings,
            site=site,
            journal=journal,
            models=models,
            hosting=hosting,
            intake=hosting.intake,
            imports=ImportJobs(hosting.importer, Spool(settings.folder / "uploads")),
            gate=gate,
            authority=authority,
            connections=OpenConnections(journal, authority, settings.max_connections),
            subscribers=subscribers,
            states=states,
            audio=audio,
            feeds=feeds,
            zoom=ZoomApp.of(settings, journal, hosting.intake, feeds),
            recall_signature=None if secret is None else RecallSignature(secret),
        )
        journal.on_deleted += [services.imports.forget, audio.forget]
        listener = await Listener.open(build_app(services), settings.host, settings.port, site.tls)
        site.port = listener.port
        stack.push_async_callback(_drain, listener, services)
        chores = Tasks()
        stack.push_async_callback(chores.finish)
        chores.start(services.connections.close_lapsed())
        chores.start(services.connections.close_ended_links())
        if services.zoom:
            chores.start(services.zoom.resume())

        if gate.tokens_required and not settings.share:
            log.info("tokens are required: make one with `meeting-assistant token`")
        if not site.tls and not is_loopback(settings.host):
            log.warning("speech and tokens travel unencrypted: use --share, or --tls-cert")
        yield services


async def _drain(listener: Listener, services: Services) -> None:
    listener.stop_accepting()
    await services.imports.close()
    await services.audio.close()
    await services.feeds.finish(_DRAIN_SECONDS)  # first: services send nothing twice
    if services.zoom:
        await services.zoom.finish()
    await services.intake.drain(_DRAIN_SECONDS)
    await asyncio.sleep(0.05)  # for the last replies and events to be written
    await services.connections.close_all()
    await listener.close()

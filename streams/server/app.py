"""The server, put together: starting, running and draining."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from assistant.errors import InputError
from streams.access.gate import Gate, is_loopback
from streams.access.signature import RecallSignature
from streams.access.tokens import Signer
from streams.hosting.abandoned import end_abandoned
from streams.hosting.batch import BatchRouter
from streams.hosting.intake import Intake
from streams.hosting.meetings import HostedMeetings
from streams.hosting.shared_models import SharedModels
from streams.journal import open_journal
from streams.server.connections.registry import OpenConnections
from streams.server.feeds.switchboard import Switchboard
from streams.server.listener import Listener
from streams.server.routes import build_app
from streams.server.services import Services
from streams.server.settings import Settings
from streams.server.subscriptions.subscribers import Subscribers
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
    async with AsyncExitStack() as stack:
        tls = _tls(settings)
        journal = await stack.enter_async_context(
            open_journal(settings.data, settings.nats, serving=True)
        )
        signer = Signer(journal)
        await signer.refresh()
        gate = Gate(
            signer,
            settings.host,
            origins=settings.allow_origin,
            hosts=settings.allow_host,
            require_tokens=settings.require_tokens,
        )
        models = models or await asyncio.to_thread(
            SharedModels.load, settings.encoder, settings.model, settings.alerts
        )
        hosted = HostedMeetings(
            journal, models, most=settings.max_meetings, idle=settings.idle_after
        )
        router: BatchRouter = hosted
        if settings.nats:
            from streams.hosting.cluster import joined_cluster

            router = await stack.enter_async_context(joined_cluster(journal, hosted))
        if settings.mqtt:
            from streams.mqtt import Broker, MqttBridge

            broker = Broker.parse(settings.mqtt, settings.mqtt_ca)
            bridge = MqttBridge(broker, journal, settings.mqtt_prefix, text=settings.mqtt_text)
            await stack.enter_async_context(bridge.running(hosted, router))

        intake = Intake(router)
        secret = settings.recall_secret
        services = Services(
            settings=settings,
            journal=journal,
            intake=intake,
            gate=gate,
            signer=signer,
            connections=OpenConnections(signer, settings.max_connections),
            subscribers=Subscribers(journal),
            feeds=Switchboard(journal, intake),
            recall_signature=None if secret is None else RecallSignature(secret),
        )
        listener = await Listener.open(build_app(services), settings.host, settings.port, tls)
        stack.push_async_callback(_drain, listener, services)
        chores = Tasks()
        stack.push_async_callback(chores.finish)
        chores.start(hosted.vacate_idle())
        chores.start(services.connections.close_lapsed())
        chores.start(end_abandoned(journal, router, intake, settings.end_after))

        if gate.tokens_required:
            log.info("tokens are required: make one with `meeting-assistant token`")
        if not tls and not is_loopback(settings.host):
            log.warning("speech and tokens travel unencrypted: use --tls-cert, or a TLS proxy")
        yield _address(listener.port, settings, secure=tls is not None)


async def _drain(listener: Listener, services: Services) -> None:
    listener.stop_accepting()
    await services.feeds.finish(_DRAIN_SECONDS)  # first: services send nothing twice
    await services.intake.drain(_DRAIN_SECONDS)
    await asyncio.sleep(0.05)  # for the last replies and events to be written
    await services.connections.close_all()
    await listener.close()


def _tls(settings: Settings) -> ssl.SSLContext | None:
    if settings.tls_cert is None:
        if settings.tls_key:
            raise InputError("invalid_setting", "--tls-key needs --tls-cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key)
    except ssl.SSLError as error:
        raise InputError(
            "invalid_setting",
            f"--tls-cert and --tls-key are not a PEM certificate and its key: {error}",
        ) from None
    return context


def _address(port: int, settings: Settings, *, secure: bool) -> str:
    host = {"": "localhost", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    host = f"[{host}]" if ":" in host else host
    return f"{'https' if secure else 'http'}://{host}:{port}"

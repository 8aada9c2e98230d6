"""Alerts and figures sent on to other systems: an MQTT broker, and webhooks.

Each destination has an `Outbox`, which keeps a `Cursor` for each meeting in the journal. Meetings
never wait for a destination: whatever it misses is read back from the journal.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from streams.delivery.outbox import Destination, Outbox
from streams.hosting.service import Hosting
from streams.journal import Journal
from streams.server.settings import Settings


@asynccontextmanager
async def delivering(settings: Settings, journal: Journal, hosting: Hosting) -> AsyncIterator[None]:
    """Deliver to every destination in the settings, for the length of the block."""
    async with AsyncExitStack() as stack:
        for destination in _destinations(settings, shared=journal.shared):
            await stack.enter_async_context(Outbox(destination, journal, hosting).running())
        yield


def _destinations(settings: Settings, *, shared: bool) -> list[Destination]:
    destinations: list[Destination] = []
    if settings.mqtt:
        from streams.delivery.mqtt import Broker, MqttDestination

        broker = Broker.parse(settings.mqtt, settings.mqtt_ca)
        destinations.append(
            MqttDestination(broker, settings.mqtt_prefix, text=settings.mqtt_text, shared=shared)
        )
    if settings.webhook:
        from streams.delivery.webhooks import webhooks

        destinations += webhooks(
            settings.webhook, settings.webhook_secret, names=settings.webhook_names
        )
    return destinations

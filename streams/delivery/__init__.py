"""Alerts and figures sent on to other systems: an MQTT broker, and webhooks.

Each destination has a `Dispatcher`, which keeps a `Cursor` for each meeting in the journal.
Meetings never wait for a destination: whatever it misses is read back from the journal.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from streams.delivery.cursor import WEBHOOK_KEYS
from streams.delivery.dispatcher import Destination, Dispatcher
from streams.delivery.pending import GIVE_UP_SECONDS
from streams.hosting.service import Hosting
from streams.journal import Journal, StorageError
from streams.server.settings import Settings

_ERASE_SECONDS = 3600


@asynccontextmanager
async def delivering(settings: Settings, journal: Journal, hosting: Hosting) -> AsyncIterator[None]:
    """Deliver to every destination in the settings, for the length of the block."""
    destinations = _destinations(settings, shared=journal.shared)
    async with AsyncExitStack() as stack:
        for destination in destinations:
            await stack.enter_async_context(Dispatcher(destination, journal, hosting).running())
        erasing = asyncio.create_task(_keep_erasing(journal, destinations))
        stack.callback(erasing.cancel)
        yield


async def _keep_erasing(journal: Journal, destinations: list[Destination]) -> None:
    while True:
        with suppress(StorageError):
            await _erase_cursors(journal, tuple(each.key for each in destinations))
        await asyncio.sleep(_ERASE_SECONDS)


async def _erase_cursors(journal: Journal, in_use: tuple[str, ...]) -> None:
    """Erase those of webhooks that are not in the settings, once nothing would be posted.

    Not sooner: a start that forgot the option, or another server's settings, must lose nothing.
    """
    for key in await journal.note_keys(WEBHOOK_KEYS):
        if not key.startswith(in_use):
            summary = await journal.summary(key.rpartition("/")[2])
            if summary is None or time.time() - summary.updated_at / 1000 > GIVE_UP_SECONDS:
                await journal.set_note(key, None)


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

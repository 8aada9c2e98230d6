"""Keeping a broker up to date with the meetings that this server stores.

Meetings never wait for the broker: whatever it misses is read back from the journal.
"""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import islice

import aiomqtt
import msgspec

from assistant.errors import InputError
from streams import metrics
from streams.hosting.batch import BatchRouter
from streams.hosting.intake import now_ms
from streams.hosting.meetings import HostedMeetings
from streams.journal import Journal, StorageError, Update
from streams.mqtt.broker import Broker
from streams.mqtt.mirror import Mirror, mark_unfinished, unfinished
from streams.mqtt.topics import MeetingTopics, Publication

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0
_BACKLOG = 256  # batches held for one meeting; beyond that, the journal is read instead
_MEETINGS_AT_ONCE = 8


class MqttBridge:
    def __init__(self, broker: Broker, journal: Journal, prefix: str, *, text: bool) -> None:
        self._prefix = prefix.strip("/")
        if not re.fullmatch(r"[^$+#\x00-\x1f][^+#\x00-\x1f]*", self._prefix):
            raise InputError("invalid_setting", "--mqtt-prefix takes a topic without wildcards")
        self._broker = broker
        self._journal = journal
        self._text = text
        self._mirrors: dict[str, Mirror] = {}
        self._pending: dict[str, list[Update]] = {}  # an empty list: consult the journal
        self._marked: set[str] = set()  # as unfinished, during this outage
        self._wake = asyncio.Event()
        self._connected = False
        self._stopping = False

    @asynccontextmanager
    async def running(self, hosted: HostedMeetings, router: BatchRouter) -> AsyncIterator[None]:
        hosted.on_stored.append(self._hear)
        hosted.on_vacated.append(self._let_go)
        self._journal.on_deleted.append(self._hear_deleted)
        metrics.mqtt_connected.set_function(lambda: self._connected)
        task = asyncio.create_task(self._keep_connected(router, shared=router is not hosted))
        try:
            yield
        finally:
            self._stopping = True
            self._wake.set()
            await asyncio.wait([task], timeout=3 if self._connected else 0)
            task.cancel()
            await asyncio.wait([task], timeout=1)
            await self._mark_pending()

    def _hear(self, news: Update) -> None:
        backlog = self._pending.setdefault(news.summary.id, [])
        if self._connected and len(backlog) < _BACKLOG:
            backlog.append(news)
        else:
            backlog.clear()
        self._wake.set()

    def _hear_deleted(self, meeting: str) -> None:
        self._let_go(meeting)
        self._pending[meeting] = []
        self._wake.set()

    def _let_go(self, meeting: str) -> None:
        self._mirrors.pop(meeting, None)

    async def _keep_connected(self, router: BatchRouter, *, shared: bool) -> None:
        complained = False
        while not self._stopping:
            try:
                async with self._broker.client(aiomqtt.Will(*self._status("offline"))) as client:
                    log.info("connected to the MQTT broker")
                    self._connected, complained = True, False
                    self._marked.clear()
                    await self._converse(client, router, shared=shared)
            except* (aiomqtt.MqttError, StorageError) as errors:
                if not complained:
                    log.warning("MQTT is interrupted, and will catch up: %s", errors.exceptions[0])
                complained = True
            except* Exception:
                log.exception("MQTT failed, and starts over")
            if not self._stopping:
                self._connected = False
                self._mirrors.clear()
                await self._mark_pending()
                await asyncio.sleep(_RETRY_SECONDS)

    async def _converse(self, client: aiomqtt.Client, router: BatchRouter, *, shared: bool) -> None:
        if shared:
            await client.subscribe(self._status("online").topic)
        await client.publish(*self._status("online"))
        async with asyncio.TaskGroup() as tasks:
            listening = tasks.create_task(self._listen(client))
            for meeting in await unfinished(self._journal):
                if await router.looks_after(meeting):
                    self._pending.setdefault(meeting, [])
            while self._pending or not self._stopping:
                if not self._pending:
                    self._wake.clear()
                    await self._wake.wait()
                async with asyncio.TaskGroup() as turn:
                    for meeting in islice(self._pending, _MEETINGS_AT_ONCE):
                        turn.create_task(self._update(client, meeting))
            listening.cancel()
        await client.publish(*self._status("offline"))

    async def _listen(self, client: aiomqtt.Client) -> None:
        """Raises when the broker is lost. Meanwhile, corrects the last will of another server."""
        async for message in client.messages:
            if not message.retain and b'"offline"' in message.payload:
                await client.publish(*self._status("online"))

    async def _update(self, client: aiomqtt.Client, meeting: str) -> None:
        backlog = self._pending.pop(meeting)
        mirror = self._mirrors.get(meeting)
        if not (mirror and mirror.continues_with(backlog)):
            topics = MeetingTopics(self._prefix, meeting, text=self._text)
            mirror = self._mirrors[meeting] = Mirror(self._journal, meeting, topics)
        try:
            if not await mirror.update(backlog, partial(_publish, client)):
                self._let_go(meeting)
        except (aiomqtt.MqttError, StorageError, asyncio.CancelledError):
            self._pending[meeting] = []
            raise
        except Exception:
            self._let_go(meeting)
            log.exception("meeting %s could not be published to MQTT", meeting)

    async def _mark_pending(self) -> None:
        """Leave word of meetings that the broker has not heard of, should this server stop."""
        with suppress(StorageError):
            for meeting in self._pending.keys() - self._marked:
                await mark_unfinished(self._journal, meeting)
                self._marked.add(meeting)

    def _status(self, status: str) -> Publication:
        payload = msgspec.json.encode({"status": status, "time": now_ms()})
        return Publication(f"{self._prefix}/status", payload, retain=True)


async def _publish(client: aiomqtt.Client, messages: Iterable[Publication]) -> None:
    for message in messages:
        await client.publish(*message)

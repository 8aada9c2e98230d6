"""Staying connected to the broker, and publishing what each meeting owes it."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiomqtt
import msgspec

from assistant.errors import InputError
from streams import metrics
from streams.delivery.dispatcher import Resume
from streams.delivery.mqtt.broker import Broker, Connection
from streams.delivery.mqtt.topics import Publication, Topics, cleared, stamped
from streams.delivery.pending import GIVE_UP_SECONDS, Pending, age_of
from streams.journal import StorageError

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0
_STATUS_SECONDS = 5.0  # between tries of a status that was denied
# Each utterance changes everyone's share, so a meeting's figures rest after they are published.
_LEAST_REST, _REST_PER_TOPIC, _LONGEST_REST = 1.0, 0.05, 10.0


class MqttDestination:
    """`shared` says that other servers publish under the same prefix."""

    key = "mqtt/"
    name = "the MQTT broker"

    def __init__(self, broker: Broker, prefix: str, *, text: bool, shared: bool) -> None:
        self._prefix = prefix.strip("/")
        if not re.fullmatch(r"[^$+#\x00-\x1f][^+#\x00-\x1f]*", self._prefix):
            raise InputError("invalid_setting", "--mqtt-prefix takes a topic without wildcards")
        self._broker = broker
        self._text = text
        self._shared = shared
        self._connection: Connection | None = None
        self._connected = asyncio.Event()
        self._denied: set[str] = set()  # kinds of topic whose latest message was refused

    @property
    def healthy(self) -> bool:
        return self._connection is not None and not self._denied

    @asynccontextmanager
    async def running(self, resume: Resume) -> AsyncIterator[None]:
        metrics.mqtt_connected.set_function(lambda: self.healthy)
        task = asyncio.create_task(self._keep_connected(resume))
        try:
            yield
        finally:
            connection, self._connection = self._connection, None
            if connection:
                with suppress(aiomqtt.MqttError):
                    await connection.send(self._status("offline"))
            task.cancel()
            await asyncio.wait([task], timeout=1)

    async def deliver(self, pending: Pending) -> bool:
        topics = Topics(self._prefix, pending.meeting, text=self._text)
        if not (pending.live and pending.rest):
            pending.rest_until = 0.0
        was_connected = self._connection is not None
        await self._connected.wait()
        if (connection := self._connection) is None:
            return False
        try:
            for said in pending.just_said() if was_connected else []:
                await connection.send(topics.flow(said))
            while pending.owed:
                event = pending.owed[0]
                taken = await self._send(connection, topics.announce(event))
                if not taken and age_of(event) < GIVE_UP_SECONDS:
                    break
                await pending.settle()
            if pending.rest_until:
                return False
            return await self._retain(connection, pending, topics) and not pending.owed
        except aiomqtt.MqttError:
            return False

    async def _retain(self, connection: Connection, pending: Pending, topics: Topics) -> bool:
        """Make the broker hold the meeting's present figures, and nothing once it is over."""
        state = await pending.state() if pending.live else None
        if state and state.ended:
            return False  # its ending is on its way, and comes first
        wanted = topics.retained(state) if state else {}
        cursor, held = pending.cursor, pending.retained
        # Noted before they are published, so that no crash leaves a topic that nobody clears.
        await cursor.retain(cursor.retained.union(wanted))
        changes = [cleared(topic) for topic in sorted(cursor.retained.difference(wanted))]
        if state and pending.summary:
            # A broker that was lost may have forgotten, so each connection publishes anew.
            changes += [
                stamped(topic, payload, state, pending.summary.updated_at)
                for topic, payload in wanted.items()
                if held.get(topic) != (connection, payload)
            ]
        pending.retained = {}  # should the connection be lost half way
        # In order, but without waiting for each answer: a distant broker would take seconds.
        taken = await asyncio.gather(*(self._send(connection, one) for one in changes))
        refused = {one.topic for one, is_taken in zip(changes, taken, strict=True) if not is_taken}
        pending.retained = {
            topic: (connection, payload)
            for topic, payload in wanted.items()
            if topic not in refused
        }
        await cursor.retain(frozenset(wanted))
        if changes and not refused:
            rest = min(max(_LEAST_REST, _REST_PER_TOPIC * len(changes)), _LONGEST_REST)
            pending.rest_until = time.monotonic() + rest
        return refused.isdisjoint(wanted)

    async def _send(self, connection: Connection, publication: Publication) -> bool:
        """Returns whether the broker took it."""
        refusal = await connection.send(publication)
        levels = publication.topic.removeprefix(f"{self._prefix}/").split("/")
        kind = "/".join([self._prefix, *levels[:1], *(["+", levels[2]] if levels[1:] else [])])
        if refusal and kind not in self._denied:
            self._denied.add(kind)
            log.error("the MQTT broker denies %s (%s): check its access list", kind, refusal)
        elif not refusal and kind in self._denied:
            self._denied.remove(kind)
            log.info("the MQTT broker now takes %s", kind)
        return refusal is None

    async def _keep_connected(self, resume: Resume) -> None:
        complained = False
        while True:
            try:
                async with self._broker.connect(aiomqtt.Will(*self._status("offline"))) as ours:
                    log.info("connected to the MQTT broker")
                    complained = False
                    await self._stay(ours, resume)
            except* (aiomqtt.MqttError, StorageError) as errors:
                if not complained:
                    log.warning("MQTT is interrupted, and will catch up: %s", errors.exceptions[0])
                complained = True
            except* Exception:
                log.exception("MQTT failed, and starts over")
            await asyncio.sleep(_RETRY_SECONDS)

    async def _stay(self, connection: Connection, resume: Resume) -> None:
        """Raises when the broker is lost."""
        online = self._status("online")
        if self._shared:
            await connection.subscribe(online.topic)
        self._denied.clear()
        taken = await self._send(connection, online)
        self._connection = connection
        self._connected.set()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen(connection))
                await resume()
                while not taken:
                    await asyncio.sleep(_STATUS_SECONDS)
                    taken = await self._send(connection, online)
        finally:
            self._connection = None
            self._connected.clear()

    async def _listen(self, connection: Connection) -> None:
        """Correct the last will of another server: this one is still there."""
        async for message in connection.messages:
            if self._connection and not message.retain and b'"offline"' in message.payload:
                await self._send(connection, self._status("online"))

    def _status(self, status: str) -> Publication:
        payload = msgspec.json.encode({"status": status, "time": round(time.time() * 1000)})
        return Publication(f"{self._prefix}/status", payload, retain=True)

"""Where the broker is, and how to connect to it."""

import asyncio
import logging
import secrets
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import aiomqtt

from assistant.errors import InputError
from streams.delivery.mqtt.topics import Publication

log = logging.getLogger(__name__)

_V5, _V311 = aiomqtt.ProtocolVersion.V5, aiomqtt.ProtocolVersion.V311
_UNSUPPORTED_VERSION = 0x84
_IN_FLIGHT = 10  # messages that await their answers; some brokers take no more
_PORTS = {"mqtt": 1883, "tcp": 1883, "mqtts": 8883, "ssl": 8883}


class Connection(aiomqtt.Client):
    """Tells the broker's reason for refusing a message.

    aiomqtt 2 drops that reason, so this uses its private `_client` and `_on_publish`. The tests
    on a real broker fail if either changes. aiomqtt 3 speaks only MQTT 5.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._turns = asyncio.Semaphore(_IN_FLIGHT)
        self._answers: dict[int, asyncio.Future[str | None]] = {}  # by message id

    async def send(self, publication: Publication) -> str | None:
        """Publish, and return why the broker refused, if it did. It does not answer at QoS 0."""
        async with self._turns:
            sent = self._client.publish(*publication)
            if sent.rc:
                raise aiomqtt.MqttCodeError(sent.rc, "Could not publish message")
            if publication.qos == 0:
                return None
            answer = self._answers[sent.mid] = asyncio.Future[str | None]()
            try:
                async with asyncio.timeout(self.timeout):
                    return await answer
            except TimeoutError:
                raise aiomqtt.MqttError("the broker does not answer") from None
            finally:
                del self._answers[sent.mid]

    def _on_publish(
        self, client: Any, userdata: Any, mid: int, reason_code: Any, properties: Any
    ) -> None:
        if (answer := self._answers.get(mid)) and not answer.done():
            answer.set_result(str(reason_code) if reason_code.is_failure else None)


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None

    @classmethod
    def parse(cls, url: str, ca_file: Path | None = None) -> "Broker":
        """Read `mqtt[s]://[user:password@]host[:port]`. No error repeats it: it may be secret."""
        try:
            parts = urlsplit(url if "://" in url else f"mqtt://{url}")
            usual_port, port, host = _PORTS[parts.scheme], parts.port, parts.hostname
            if not host or parts.path.strip("/") or parts.query or parts.fragment:
                raise ValueError
        except (KeyError, ValueError):
            raise InputError(
                "invalid_setting",
                "--mqtt takes mqtt://[user:password@]host[:port], or mqtts:// for TLS; "
                "percent-encode any of / ? # in the password",
            ) from None
        secure = usual_port == _PORTS["mqtts"]
        if ca_file and not secure:
            raise InputError("invalid_setting", "--mqtt-ca needs an mqtts:// address")
        try:
            tls = ssl.create_default_context(cafile=ca_file) if secure else None
        except ssl.SSLError:
            raise InputError("invalid_setting", "--mqtt-ca holds no PEM certificate") from None
        return cls(
            host,
            port or usual_port,
            parts.username and unquote(parts.username),
            parts.password and unquote(parts.password),
            tls,
        )

    @asynccontextmanager
    async def connect(self, will: aiomqtt.Will) -> AsyncIterator[Connection]:
        """Speak MQTT 5 where the broker does, because 3.1.1 acknowledges what it denies."""
        async with AsyncExitStack() as stack:
            try:
                connection = await stack.enter_async_context(self._connection(will, _V5))
            except aiomqtt.MqttError as error:
                if not _may_be_older(error):
                    raise
                connection = await stack.enter_async_context(self._connection(will, _V311))
                log.warning("the MQTT broker speaks only 3.1.1, so it cannot say what it denies")
            yield connection

    def _connection(self, will: aiomqtt.Will, protocol: aiomqtt.ProtocolVersion) -> Connection:
        return Connection(
            self.host,
            self.port,
            username=self.username,
            password=self.password,
            identifier=f"meeting-{secrets.token_hex(6)}",
            protocol=protocol,
            tls_context=self.tls,
            will=will,
            keepalive=15,
            timeout=5,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )


def _may_be_older(error: aiomqtt.MqttError) -> bool:
    """A broker from before MQTT 5 says so, or hangs up without an answer."""
    if isinstance(error, aiomqtt.MqttCodeError):
        return error.rc == _UNSUPPORTED_VERSION
    return str(error) == "Operation timed out"

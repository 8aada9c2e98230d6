"""A connection to NATS that waits out elections and restarts."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import nats
from nats.aio.client import Client
from nats.js.errors import APIError, KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from assistant.errors import InputError
from streams.journal.errors import StorageError

log = logging.getLogger(__name__)

_T = TypeVar("_T")

NAME = "meeting-assistant"  # begins every subject, stream and bucket
REQUEST_SECONDS = 1.0
_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 30
_RETRY_SECONDS = 0.1
_SAFE_CLUSTER = (2, 9, 21)  # before it, two racing conditional appends could both be stored

# JetStream's error codes.
WRONG_LAST_SEQUENCE = 10071
_CONFLICT_IN_FLIGHT = 10164  # with a write that is not yet stored, and may be our own earlier try
_NOT_CLUSTERED = 10074
_NO_PEERS_YET = 10005
_NO_SPACE = 10002, 10023, 10077


def subject_token(meeting: str) -> str:
    """A meeting id as one token of a subject or key, where a dot would divide it."""
    return meeting.replace(".", "=")


def from_token(subject: str) -> str:
    """What a subject's last token stands for."""
    return subject.rpartition(".")[2].replace("=", ".")


class NatsConnection:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.js = client.jetstream(timeout=REQUEST_SECONDS)
        self._replicas = 3

    @classmethod
    async def connect(cls, urls: str) -> "NatsConnection":
        """Connect to any of some comma-separated servers."""
        problems: list[Exception] = []

        async def on_error(error: Exception) -> None:
            problems[:] = [error]

        async def on_disconnected() -> None:
            if not client.is_closed:
                log.warning("lost the connection to NATS; reconnecting")

        client = Client()
        connecting = client.connect(
            [url.strip() for url in urls.split(",")],
            name=NAME,
            error_cb=on_error,
            disconnected_cb=on_disconnected,
            max_reconnect_attempts=-1,
            reconnect_time_wait=1,
            ping_interval=2,
        )
        try:
            await asyncio.wait_for(connecting, _CONNECT_SECONDS)
        except (nats.errors.Error, OSError, ValueError) as error:
            cause = problems[0] if problems else error
            raise InputError("nats_unreachable", f"cannot connect to NATS: {cause}") from None
        return cls(client)

    def check_version(self) -> None:
        """Refuse a cluster on which a meeting's former owner could write beside its new one."""
        version = self.client.connected_server_version
        number = version.major, version.minor, version.patch
        if self.client._server_info.get("cluster") and number < _SAFE_CLUSTER:
            raise InputError(
                "nats_too_old",
                f"a cluster of NATS {'.'.join(map(str, number))} can store a message twice: "
                "upgrade every node to 2.10 or later, or use a single node",
            )

    async def patiently(self, request: Callable[[], Awaitable[_T]]) -> _T:
        """Repeat a request until JetStream answers it. It must be safe to carry out twice."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                return await request()
            except (NotFoundError, KeyWrongLastSequenceError):  # answers, for the caller
                raise
            except nats.errors.Error as error:
                if isinstance(error, APIError) and error.err_code in _NO_SPACE:
                    raise StorageError("storage_full", f"JetStream is full: {error}") from None
                if isinstance(error, nats.errors.MaxPayloadError):
                    raise StorageError(
                        "storage_unavailable", "NATS must take messages of 1 MB: see max_payload"
                    ) from None
                if not _is_passing(error):
                    raise
                if time.monotonic() > deadline:
                    raise StorageError(
                        "storage_unavailable", f"JetStream does not answer: {error}"
                    ) from None
            await asyncio.sleep(_RETRY_SECONDS)

    async def ensure_stream(self, name: str, **config: Any) -> None:
        """Make the stream unless it exists, in which case its operator's settings stand."""
        await self._ensure(
            lambda: self.js.stream_info(name),
            lambda: self.js.add_stream(name=name, num_replicas=self._replicas, **config),
        )

    async def bucket(self, purpose: str, ttl: float | None = None) -> KeyValue:
        name = f"{NAME}-{purpose}"
        return await self._ensure(
            lambda: self.js.key_value(name),
            lambda: self.js.create_key_value(bucket=name, ttl=ttl, replicas=self._replicas),
        )

    async def _ensure(
        self, find: Callable[[], Awaitable[_T]], make: Callable[[], Awaitable[_T]]
    ) -> _T:
        async def find_or_make() -> _T:
            try:
                return await find()
            except NotFoundError:
                pass
            try:
                return await make()
            except APIError as error:
                if error.err_code != _NOT_CLUSTERED:
                    raise
            self._replicas = 1
            return await make()

        try:
            return await self.patiently(find_or_make)
        except (nats.errors.Error, StorageError) as error:
            raise InputError(
                "nats_unusable",
                f"NATS needs JetStream turned on, on one node or on three or more ({error})",
            ) from None


def _is_passing(error: nats.errors.Error) -> bool:
    if isinstance(error, APIError):
        return error.code in (None, 503) or error.err_code in (_NO_PEERS_YET, _CONFLICT_IN_FLIGHT)
    return isinstance(
        error,
        nats.errors.TimeoutError
        | nats.js.errors.NoStreamResponseError
        | nats.errors.OutboundBufferLimitError
        | nats.errors.ConnectionReconnectingError,
    )

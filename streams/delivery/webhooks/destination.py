"""Posting to one webhook: in order, within its rate limit, and again until it is taken."""

import asyncio
import email.utils
import logging
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, Protocol

import httpx2
import msgspec
from prometheus_client import Counter

from streams.delivery.cursor import WEBHOOK_KEYS
from streams.delivery.dispatcher import Resume
from streams.delivery.pending import GIVE_UP_SECONDS, Owed, Pending, age_of
from streams.delivery.webhooks.address import Address

log = logging.getLogger(__name__)
logging.getLogger("httpx2").setLevel(logging.WARNING)  # below that, it logs every address

_posts = Counter(
    "meeting_assistant_webhook_posts",
    "Posts to each webhook: `delivered`, `failed`, or `dropped` after three days",
    ["webhook", "outcome"],
)

_TIMEOUT_SECONDS = 15.0
_FIRST_WAIT, _LONGEST_WAIT = 1.0, 60.0
_LONGEST_ASKED = 3600.0  # the most that a Retry-After is believed
_MOST_REPLY_BYTES = 4096


class Post(NamedTuple):
    body: bytes
    headers: dict[str, str]


class Format(Protocol):
    pause: float  # seconds between two posts
    gone: frozenset[int]  # statuses by which the receiver says that it was removed

    async def post(self, event: Owed, pending: Pending) -> Post | None:
        """What to send just now, or None if the event is not, or no longer, for this receiver."""


class Webhook:
    def __init__(self, address: Address, form: Format, name: str) -> None:
        self.key = f"{WEBHOOK_KEYS}{address.digest}/"
        self.name = name
        self._url = address.url
        self._format = form
        # Names for this machine must not go by way of a proxy that the environment names.
        self._client = httpx2.AsyncClient(trust_env=not address.is_local, timeout=None)
        self._turn = asyncio.Lock()
        self._not_before = 0.0
        self._failures = 0  # in a row
        self._gone = False

    @property
    def healthy(self) -> bool:
        return not self._failures

    @asynccontextmanager
    async def running(self, resume: Resume) -> AsyncIterator[None]:
        async with self._client:
            await resume()
            yield

    async def deliver(self, pending: Pending) -> bool:
        tries = 0
        while pending.owed:
            if await self._try(pending.owed[0], pending):
                await pending.settle()
                tries = 0
            else:
                # An event that the receiver dislikes holds up its own meeting, and no other.
                tries += 1
                await asyncio.sleep(_backoff(tries))
        return True

    async def _try(self, event: Owed, pending: Pending) -> bool:
        """Returns whether the event is done with."""
        async with self._turn:
            await asyncio.sleep(self._not_before - time.monotonic())
            if self._gone:
                return True
            if age_of(event) > GIVE_UP_SECONDS:
                _posts.labels(self.name, "dropped").inc()
                return True
            post = await self._format.post(event, pending)
            return post is None or await self._send(post)

    async def _send(self, post: Post) -> bool:
        status, asked = 0, 0.0
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                status, asked = await self._request(post)
            problem = f"answers {status}"
        except (httpx2.HTTPError, TimeoutError) as error:
            problem = f"cannot be reached ({type(error).__name__})"  # its text may hold the address
        taken = 200 <= status < 300
        _posts.labels(self.name, "delivered" if taken else "failed").inc()
        if status in self._format.gone:
            self._gone = True
            log.error("%s %s: it was removed, and is sent nothing more", self.name, problem)
        elif taken and self._failures:
            log.info("%s takes posts again", self.name)
        elif not taken and not self._failures:
            log.warning("%s %s, and will catch up", self.name, problem)
        self._failures = 0 if taken else self._failures + 1
        is_down = status in (0, 429) or status >= 500
        wait = max(self._format.pause, asked, _backoff(self._failures) if is_down else 0)
        self._not_before = time.monotonic() + wait
        return taken

    async def _request(self, post: Post) -> tuple[int, float]:
        """The status, and the seconds that the receiver asks for. No redirect is followed."""
        headers = {"Content-Type": "application/json", "User-Agent": "meeting-assistant"}
        async with self._client.stream(
            "POST", self._url, content=post.body, headers=headers | post.headers
        ) as reply:
            body = b""
            if reply.status_code == 429:
                body = await anext(reply.aiter_bytes(_MOST_REPLY_BYTES), b"")
            return reply.status_code, asked_wait(reply.headers, body)


class _Limited(msgspec.Struct):
    retry_after: float


def asked_wait(headers: httpx2.Headers, body: bytes) -> float:
    """Seconds from Retry-After, in either form, or from Discord's own ways of saying it.

    >>> asked_wait(httpx2.Headers({"Retry-After": "2"}), b'{"retry_after": 2.5}')
    2.5
    """
    waits = [0.0]
    given = headers.get("retry-after", "")
    with suppress(ValueError):
        waits.append(float(given))
    if date := email.utils.parsedate_tz(given):
        with suppress(ValueError, OverflowError):
            waits.append(email.utils.mktime_tz(date) - time.time())
    with suppress(msgspec.DecodeError):
        waits.append(msgspec.json.decode(body, type=_Limited).retry_after)
    if headers.get("x-ratelimit-remaining") == "0":
        with suppress(ValueError):
            waits.append(float(headers.get("x-ratelimit-reset-after", "")))
    return min(max(filter(math.isfinite, waits)), _LONGEST_ASKED)


def _backoff(failures: int) -> float:
    return min(_FIRST_WAIT * 2.0 ** min(failures - 1, 30), _LONGEST_WAIT)

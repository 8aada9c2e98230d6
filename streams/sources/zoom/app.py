"""The server as a Zoom app: answering its webhooks, and following the streams they announce."""

import hmac
import logging
import time
from contextlib import suppress

import msgspec
from websockets.frames import CloseCode

from assistant.errors import InputError
from assistant.fields import parse_json
from assistant.messages import End
from streams.hosting.intake import Intake
from streams.journal import Journal, StorageError
from streams.server.settings import Settings
from streams.sources.feeds import Feeds, Target
from streams.sources.translators.frames import Fields, shaped
from streams.sources.translators.origin import digest
from streams.sources.translators.zoom import Zoom
from streams.sources.zoom.sockets import StreamAddress
from streams.sources.zoom.stream import ZoomStream
from streams.tasks import Tasks

log = logging.getLogger(__name__)

_FAILURES = (*range(10, 20), 24)  # reasons for a stop after which Zoom may start the stream again
_REVOKED = 8  # a reason for a stop, which obliges the app to delete what it was sent
_NOTE = "zoom/"


class _Webhook(msgspec.Struct):
    event: str
    payload: Fields = {}


class _Validation(msgspec.Struct, rename="camel"):
    plain_token: str


class _Notice(StreamAddress, frozen=True):
    meeting_id: int | str | None = None  # the same for every call of a recurring meeting
    stop_reason: int = 0


class _Following(msgspec.Struct):
    """Kept in the journal while a stream is followed, so that a restart takes it up again."""

    address: StreamAddress
    room: str
    language: str | None

    @property
    def target(self) -> Target:
        return Target(Zoom, self.room, True, call=self.address.meeting_uuid, language=self.language)


class ZoomApp:
    def __init__(
        self, credentials: tuple[str, str, str], journal: Journal, intake: Intake, feeds: Feeds
    ) -> None:
        self._client_id, self._client_secret, self.secret_token = credentials
        self._journal = journal
        self._intake = intake
        self._feeds = feeds
        self._streams: dict[str, ZoomStream] = {}  # by Zoom's id of the call
        self._tasks = Tasks()

    @classmethod
    def of(
        cls, settings: Settings, journal: Journal, intake: Intake, feeds: Feeds
    ) -> "ZoomApp | None":
        """None where the settings name no app."""
        given = settings.zoom_client_id, settings.zoom_client_secret, settings.zoom_secret_token
        if not any(given):
            return None
        client_id, client_secret, secret_token = ((one or "").strip() for one in given)
        if not (client_id and client_secret and secret_token):
            raise InputError(
                "invalid_setting",
                "Zoom needs all of --zoom-client-id, --zoom-client-secret and --zoom-secret-token",
            )
        return cls((client_id, client_secret, secret_token), journal, intake, feeds)

    def take(self, body: bytes, room: str | None, language: str | None) -> Fields:
        """Answer a webhook whose signature has been checked. Zoom waits only three seconds."""
        webhook = shaped(parse_json(body), _Webhook)
        payload = webhook.payload | shaped(webhook.payload.get("object") or {}, Fields)
        product, _, happened = webhook.event.partition(".")
        if webhook.event == "endpoint.url_validation":
            token = shaped(payload, _Validation).plain_token
            proof = hmac.new(self.secret_token.encode(), token.encode(), "sha256").hexdigest()
            return {"plainToken": token, "encryptedToken": proof}
        if product in ("meeting", "webinar") and happened.startswith("rtms_"):
            notice = shaped({"meeting_uuid": payload.get("webinar_uuid")} | payload, _Notice)
            address = StreamAddress(notice.meeting_uuid, notice.rtms_stream_id, notice.server_urls)
            number = str(notice.meeting_id or "")
            room = room or (f"zoom-{number}" if number.isdecimal() else "zoom")
            following = _Following(address, room, language)
            if happened in ("rtms_started", "rtms_interrupted"):
                self._start(following)
            elif happened == "rtms_stopped":
                self._stop(following, notice.stop_reason)
        return {}

    async def resume(self) -> None:
        """Dial the streams that this server was following when it stopped."""
        if self._journal.shared:  # another server may have them, and Zoom tells one if none has
            return
        for key in await self._journal.note_keys(_NOTE):
            if note := await self._journal.note(key):
                self._start(msgspec.json.decode(note, type=_Following))

    async def finish(self) -> None:
        """After the feeds have finished."""
        await self._tasks.finish(1)

    def _start(self, following: _Following) -> None:
        address = following.address
        before = self._streams.get(address.meeting_uuid)
        if before and before.open and before.address.rtms_stream_id == address.rtms_stream_id:
            before.redial(address.server_urls)
        elif address.server_urls:
            if before:  # Zoom has moved the call to another stream
                before.stop(None)
            stream = ZoomStream(address, self._client_id, self._client_secret)
            self._streams[address.meeting_uuid] = stream
            self._tasks.start(self._follow(following, stream))

    def _stop(self, following: _Following, reason: int) -> None:
        stream = self._streams.get(following.address.meeting_uuid)
        if stream is None:
            self._tasks.start(self._stopped(following, reason))
        elif (
            reason == _REVOKED or stream.address.rtms_stream_id == following.address.rtms_stream_id
        ):
            stream.stop(reason)

    async def _follow(self, following: _Following, stream: ZoomStream) -> None:
        call = following.address.meeting_uuid
        key = _NOTE + digest(call, following.address.rtms_stream_id)
        try:
            if not self._journal.shared:
                with suppress(StorageError):
                    await self._journal.set_note(key, msgspec.json.encode(following))
            await self._feeds.run(following.target, stream)
        finally:
            if self._streams.get(call) is stream:
                del self._streams[call]
        if stream.stop_reason is not None:
            await self._stopped(following, stream.stop_reason)
        if stream.closed_with != CloseCode.SERVICE_RESTART:
            await self._journal.set_note(key, None)

    async def _stopped(self, following: _Following, reason: int) -> None:
        meeting = await following.target.latest(self._journal, time.time())
        if meeting is None or reason in _FAILURES:
            return
        status = await self._journal.status(meeting)
        if reason == _REVOKED:
            log.warning("meeting %s is deleted, because Zoom has revoked its stream", meeting)
            await self._journal.delete(meeting)
        elif status.summary and not status.summary.ended:
            self._intake.submit(meeting, End(), incarnation=status.incarnation)

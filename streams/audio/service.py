"""A server's listening. The recogniser's process runs only while some meeting needs it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable

from assistant.errors import InputError
from assistant.fields import clean_language
from assistant.messages import End, Message
from streams.audio.live import commands
from streams.audio.live.session import MeetingSoFar, Session
from streams.audio.live.stream import Peer, Stream
from streams.audio.live.supervisor import Supervisor
from streams.audio.protocol import AudioQuery, Error, Loading, People, Ready, Status
from streams.audio.settings import BYTES_PER_SECOND, AudioSettings, require_extra
from streams.tasks import Tasks

log = logging.getLogger(__name__)

RESUME_SECONDS = 120
_TICK = 0.5
_VOICES_KEPT, _MODELS_KEPT = 3600, 120  # seconds after the last stream, and the last session
_OVERLOADED = 15  # seconds of lag, past which no further meeting is taken


class AudioService:
    """`announce` is told each change in a meeting's status, and None when it stops listening."""

    def __init__(
        self, settings: AudioSettings, announce: Callable[[str, Status | None], None]
    ) -> None:
        self._settings = settings
        self._announce = announce
        self._sessions: dict[str, Session] = {}
        self._announced: dict[str, Status] = {}
        self._tasks = Tasks()
        self.recogniser = Supervisor(settings, self._heard, self._failed)
        self._open = True

    def session(self, meeting: str) -> Session | None:
        session = self._sessions.get(meeting)
        return None if session is None or session.over else session

    def connect(
        self, meeting: MeetingSoFar, query: AudioQuery, peer: Peer, own: bool = False
    ) -> tuple[Session, Stream]:
        """Open a stream, or resume one. With `own`, only one of `query.speaker` will do."""
        require_extra()
        language = query.language and clean_language(query.language)
        if not self._open:
            raise InputError("shutting_down", "the server is stopping")
        session = self.session(meeting.id)
        if session and session.finishing:
            raise InputError("meeting_ended", "the meeting is ending")
        stream = session and session.streams.get(query.stream or "")
        if session and stream:
            speaker = stream.speaker and session.names.label(stream.speaker, by_label=True)
            if own and speaker != session.names.label(query.speaker or ""):
                raise InputError("forbidden", "that stream is someone else's")
            stream.dismiss(Error("replaced", "this stream has been resumed on another connection"))
        else:
            self._check_room(session, query)
            session = session or self._begin(meeting)
            label = query.speaker and session.names.label(query.speaker)
            stream = Stream(query.stream or secrets.token_hex(16), label, query.source)
            if language:
                session.set_language(language)
            if query.people:
                session.control(People(query.people))
            session.open(stream)
        stream.attach(peer)
        peer.write(Ready(stream.received))
        self.update(session)
        return session, stream

    def status(self, meeting: str) -> Status:
        if (session := self.session(meeting)) is None:
            return Status()
        status = session.status
        if self.recogniser.no_voices:
            status.voices = False
            if any(stream.speaker is None for stream in status.streams):
                status.notice = (
                    status.notice or f"{self.recogniser.no_voices} Until then, tap who is speaking."
                )
        if self.recogniser.loading:
            status.loading, status.lag = Loading(*self.recogniser.loading), 0
            status.state = "loading" if status.state == "listening" else status.state
        return status

    def update(self, session: Session) -> None:
        """Tell the streams and the meeting's pages what has changed."""
        status = self.status(session.meeting)
        for stream in session.streams.values():
            stream.update(status)
        if status.state == "off":
            if self._announced.pop(session.meeting, None):
                self._announce(session.meeting, None)
        elif status != self._announced.get(session.meeting):
            self._announced[session.meeting] = status
            self._announce(session.meeting, status)

    def intercept(self, meeting: str, message: Message) -> Awaitable[None] | None:
        """See a message on its way to a meeting. An `end` has to wait for what this returns."""
        if (session := self.session(meeting)) is None:
            return None
        if isinstance(message, End):
            return asyncio.shield(self._finish(session))
        session.observe(message)
        return None

    def remove(self, meeting: str, speaker: str) -> None:
        """Stop listening to someone whom the host has removed."""
        if session := self.session(meeting):
            for stream in list(session.streams.values()):
                if stream.speaker and session.names.name(stream.speaker) == speaker:
                    session.close(stream)
                    stream.dismiss(Error("forbidden", "the host has removed you from the meeting"))

    def forget(self, meeting: str) -> None:
        if session := self.session(meeting):
            session.stop(Error("meeting_deleted", "the meeting has been deleted"))
            self.update(session)

    async def close(self, patience: float = 30) -> None:
        """Store what was heard. Clients are left connected, to resume when the server is back."""
        self._open = False
        for session in self._sessions.values():
            for stream in session.streams.values():
                if stream.peer:
                    stream.update(self.status(session.meeting))
                    stream.peer.close(1012)
                stream.attach(None)
        endings = [self._finish(session) for session in self._sessions.values() if not session.over]
        if endings and (await asyncio.wait(endings, timeout=patience))[1]:
            log.warning("the server stopped before all that it had heard was recognised")
        for session in self._sessions.values():
            session.stop()
        await self._tasks.finish()
        self.recogniser.stop()

    def _finish(self, session: Session) -> asyncio.Task[None]:
        session.finishing = session.finishing or asyncio.create_task(session.finish())
        session.finishing.add_done_callback(lambda _: self.update(session))
        self.update(session)
        return session.finishing

    def _check_room(self, session: Session | None, query: AudioQuery) -> None:
        most, sessions = self._settings.max_streams, self._sessions.values()
        if session and sum(len(each.streams) for each in sessions) >= most:
            for lost in list(session.streams.values()):  # as when a page was reloaded
                if (
                    not lost.peer
                    and (lost.speaker and session.names.name(lost.speaker)) == query.speaker
                ):
                    session.close(lost)
        if sum(len(each.streams) for each in sessions) >= most:
            raise InputError(
                "too_many_streams",
                f"this server already listens to its limit of {most} microphones",
            )
        if not (session or self.recogniser.loading) and any(map(_falls_behind, sessions)):
            raise InputError(
                "too_many_streams",
                "this server is already behind with the meetings that it listens to",
            )

    def _begin(self, meeting: MeetingSoFar) -> Session:
        self.recogniser.start()
        if not self._sessions:
            self._tasks.start(self._maintain())
        meeting = meeting._replace(language=meeting.language or self._settings.language)
        session = self._sessions[meeting.id] = Session(meeting, self.recogniser.send)
        return session

    def _heard(self, heard: commands.Heard) -> None:
        for session in self._sessions.values():
            if session.number == heard.session and not session.over:
                session.take(heard)

    def _failed(self, error: InputError, worth_retrying: bool) -> None:
        for session in [session for session in self._sessions.values() if not session.over]:
            if worth_retrying:
                self.recogniser.start()
                session.begin_again()
            else:
                session.stop(Error(error.code, error.message))

    async def _maintain(self) -> None:
        """Runs while there are sessions, and for a while after, in case another begins."""
        while self._sessions:
            await asyncio.sleep(_TICK)
            now = time.monotonic()
            for meeting, session in list(self._sessions.items()):
                for stream in list(session.streams.values()):
                    if not stream.peer and now - stream.since > RESUME_SECONDS:
                        session.close(stream)
                if (
                    not session.streams
                    and not session.lag
                    and now - session.last_used > _VOICES_KEPT
                ):
                    session.stop()
                self.update(session)
                if session.over:
                    del self._sessions[meeting]
        child = self.recogniser.child
        await asyncio.sleep(_MODELS_KEPT)
        if child is self.recogniser.child and not self._sessions:
            self.recogniser.stop()


def _falls_behind(session: Session) -> bool:
    """Lag that comes of a recording sent faster than life says nothing about the machine."""
    now = time.monotonic()
    paces = (s.received / BYTES_PER_SECOND / (now - s.since + 1) for s in session.streams.values())
    return session.lag > _OVERLOADED and 0 < max(paces, default=0) < 1.2

"""Microphones: their sound, and the host's say over the listening."""

import asyncio
from functools import partial

import msgspec
from websockets.frames import CloseCode

from assistant.errors import InputError
from assistant.fields import clean_name
from streams.audio.live.session import MeetingSoFar, Session
from streams.audio.live.stream import REFUSED, Stream
from streams.audio.protocol import (
    AudioQuery,
    Error,
    Pause,
    People,
    Reply,
    Resume,
    Status,
    Stop,
    Tap,
    read_control,
)
from streams.protocol import MAX_FRAME_BYTES, PASSING_ERRORS, Close
from streams.server.connections.websocket import Socket, framed
from streams.server.context import RequestContext
from streams.server.endpoint import WEBSOCKET, Endpoint

_PATH = "/v1/meetings/{meeting}/audio"
_FOR_GOOD = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD, *Close)


class _Peer:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self.closing: asyncio.Task[None] | None = None

    def write(self, reply: Reply) -> None:
        self._socket.write(framed([msgspec.json.encode(reply)]))

    def close(self, code: int) -> None:
        self.closing = self.closing or asyncio.create_task(self._socket.close(code))


async def stream_audio(request: RequestContext) -> None:
    """Binary frames of 16 kHz mono 16-bit little-endian PCM, which become utterances."""
    # A browser cannot read why a handshake was refused, so refusals come as frames.
    socket = await request.accept()
    peer = _Peer(socket)
    try:
        query, meeting = await _query(request), await _meeting(request)
        own = request.role == "participant"
        session, stream = request.services.audio.connect(meeting, query, peer, own)
    except InputError as error:
        peer.write(Error(error.code, error.message))
        await socket.finish(
            CloseCode.TRY_AGAIN_LATER if error.code in PASSING_ERRORS else REFUSED, ""
        )
        return
    try:
        async for frame in socket.frames():
            if stream.peer is not peer:
                continue  # it has been dismissed, and is closing
            if isinstance(frame, bytes):
                await session.add(stream, frame)
            else:
                await _take_control(frame, session, stream, own)
    finally:
        if stream.peer is peer:
            stream.attach(None)
            if not query.stream or socket.close_code in _FOR_GOOD:
                session.close(stream)
        request.services.audio.update(session)


async def _take_control(text: str, session: Session, stream: Stream, own: bool) -> None:
    try:
        control = read_control(text)
        if own and isinstance(control, Tap | People):
            raise InputError("invalid_message", "only the host can tap or count people")
    except InputError as error:
        assert stream.peer
        stream.peer.write(Error(error.code, error.message))
        return
    if isinstance(control, Stop):
        session.close(stream)
        await session.settled()
        stream.dismiss(session.error)
    else:
        session.control(control, stream)


async def _query(request: RequestContext) -> AudioQuery:
    query = request.query(AudioQuery)
    if query.speaker is not None:
        query.speaker = clean_name("speaker", query.speaker)
    if (name := await request.speaker()) is None:
        return query
    if query.speaker not in (None, name) or query.people or query.source == "tab":
        raise InputError("forbidden", "a participant can send sound only as themselves")
    return AudioQuery(name, stream=query.stream)


async def _meeting(request: RequestContext) -> MeetingSoFar:
    services, summary = request.services, (await request.status()).summary
    submit = partial(services.intake.submit, request.meeting, incarnation=request.incarnation)
    if summary and summary.ended:
        raise InputError("meeting_ended", "the meeting has ended")
    if summary is None:
        return MeetingSoFar(request.meeting, submit, 0, [], None)
    state = await services.hosting.views.state(request.meeting)
    return MeetingSoFar(request.meeting, submit, state.time or 0, state.people, summary.language)


async def audio_status(request: RequestContext) -> Status:
    """Whether the meeting is listening, and how far behind recognition is."""
    status = request.services.audio.status(request.meeting)
    if request.role == "participant":
        return Status(listening=status.listening, state=status.state, lag=status.lag)
    return status


async def control_audio(request: RequestContext) -> Status:
    """Tap who is speaking, give the head count, or pause or resume every microphone."""
    audio, control = request.services.audio, read_control(await request.body(MAX_FRAME_BYTES))
    if isinstance(control, Stop):
        raise InputError("invalid_message", "`stop` is for one stream: pause, or end the meeting")
    if (session := audio.session(request.meeting)) is None:
        raise InputError("not_listening", "this meeting is not listening")
    session.control(control)
    audio.update(session)
    return audio.status(request.meeting)


ENDPOINTS = [
    Endpoint(
        WEBSOCKET,
        _PATH,
        stream_audio,
        ("host", "publisher", "participant"),
        query=AudioQuery,
        writes=True,
    ),
    Endpoint("GET", _PATH, audio_status, ("host", "publisher", "participant"), returns=Status),
    Endpoint(
        "POST",
        _PATH,
        control_audio,
        ("host", "publisher"),
        body=Tap | People | Pause | Resume,
        returns=Status,
    ),
]

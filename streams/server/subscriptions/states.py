"""Pushing a meeting's state to pages: worked out once per change, however many are watching."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from websockets.frames import CloseCode

from assistant.errors import InputError
from assistant.state import State, private_state
from streams.access.authority import meeting_deleted
from streams.access.holder import NameChanges, TokenHolder, link_ended
from streams.audio.protocol import Status
from streams.hosting.service import Hosting
from streams.hosting.shared_models import SharedModels
from streams.journal import DamagedError, Journal, Update
from streams.protocol import Close
from streams.server.connections.websocket import Socket, framed
from streams.server.subscriptions.subscribers import Subscribers
from streams.tasks import Tasks

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.2  # between two pushes; changes meanwhile make one
_LONGEST_PAUSE_SECONDS = 1.0
_ALIVE_SECONDS = 5
_ALIVE = framed([b'{"type":"alive"}'])


class StateFrame(msgspec.Struct, tag_field="type", tag="state"):
    """`state` is null until the meeting begins. A participant is told only whether it listens."""

    state: State | None
    listening: Status | bool | None


def own_state(state: State, holder: TokenHolder) -> State:
    name = holder.name_after(state.seq)
    return private_state(state, next((p.id for p in state.people if p.name == name), None))


@dataclass(eq=False)
class _Viewer:
    socket: Socket
    incarnation: int
    holder: TokenHolder | None  # None sees everything
    change: int = -1  # the latest that it was sent
    draining: bool = False


class States:
    def __init__(
        self,
        journal: Journal,
        hosting: Hosting,
        models: SharedModels,
        subscribers: Subscribers,
        name_changes: NameChanges,
    ) -> None:
        self.journal = journal
        self.views = hosting.views
        self.models = models
        self.subscribers = subscribers
        self.name_changes = name_changes
        self.listening: dict[str, Status] = {}
        self._pushes: dict[str, _StatePush] = {}

    def set_listening(self, meeting: str, status: Status | None) -> None:
        """Tell a meeting's pages how it is being listened to, or with None that it is not."""
        if status is None:
            self.listening.pop(meeting, None)
        else:
            self.listening[meeting] = status
        if push := self._pushes.get(meeting):
            push.changed()

    async def show(
        self, meeting: str, incarnation: int, socket: Socket, holder: TokenHolder | None
    ) -> None:
        """Push the state until the socket closes."""
        push = self._pushes.get(meeting)
        if push is None or push.closing:
            push = self._pushes[meeting] = _StatePush(meeting, self)
        viewer = _Viewer(socket, incarnation, holder)
        push.add(viewer)
        try:
            await socket.wait_closed()
        finally:
            push.viewers.discard(viewer)
            if not push.viewers:
                push.task.cancel()
                if self._pushes.get(meeting) is push:
                    del self._pushes[meeting]


class _StatePush:
    """One meeting's viewers. One that is not reading is skipped, and later gets the newest."""

    def __init__(self, meeting: str, states: States) -> None:
        self.meeting: str | None = meeting
        self.closing: tuple[int, str] | None = None
        self.viewers: set[_Viewer] = set()
        self._states = states
        self._change = 0
        self._wake = asyncio.Event()
        self._chores = Tasks()
        self.task = asyncio.create_task(self._run(meeting))

    def add(self, viewer: _Viewer) -> None:
        self.viewers.add(viewer)
        self._wake.set()

    def changed(self) -> None:
        self._change += 1
        self._wake.set()

    def offer(self, update: Update) -> None:
        self.changed()

    def deleted(self, meeting: str) -> None:
        self._close(Close.MEETING_GONE, meeting_deleted().message)

    async def _run(self, meeting: str) -> None:
        try:
            async with self._states.subscribers.joined(self):
                while not self.closing:
                    await self._next_change()
                    began = time.monotonic()
                    await self._push(meeting)
                    # A large meeting is pushed less often, and so leaves time for the others.
                    busy = min(3 * (time.monotonic() - began), _LONGEST_PAUSE_SECONDS)
                    await asyncio.sleep(max(_PAUSE_SECONDS, busy))
        except DamagedError as error:
            self._close(CloseCode.INTERNAL_ERROR, error.message)
        except InputError as error:
            is_gone = error.code == "not_found"  # while its state was being worked out
            self._close(Close.MEETING_GONE if is_gone else CloseCode.TRY_AGAIN_LATER, error.message)
        except Exception:
            log.exception("meeting %s: its state could not be pushed", meeting)
            self._close(CloseCode.INTERNAL_ERROR, "the server failed")

    async def _next_change(self) -> None:
        while not self._wake.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(_ALIVE_SECONDS):
                    await self._wake.wait()
                break
            for viewer in self.viewers:
                if viewer.socket.ready:
                    viewer.socket.write(_ALIVE)
        self._wake.clear()

    async def _push(self, meeting: str) -> None:
        states, change = self._states, self._change
        viewers = [each for each in self.viewers if each.change < change and not each.draining]
        if not viewers:
            return
        state = await states.views.state(meeting) if await states.journal.summary(meeting) else None
        status = await states.journal.status(meeting)  # after the state, so as to be no older
        if holders := [viewer.holder for viewer in viewers if viewer.holder]:
            changes = await states.name_changes.of(status.summary)
            for holder in holders:
                holder.follow(changes)
        listening = states.listening.get(meeting)
        frames = await states.models.run(meeting, _frames, state, listening, viewers)
        for viewer, frame in zip(viewers, frames, strict=True):
            if viewer.incarnation != status.incarnation:
                self._chores.start(
                    viewer.socket.close(Close.MEETING_GONE, meeting_deleted().message)
                )
            elif viewer.holder and viewer.holder.name is None:
                self._chores.start(viewer.socket.close(Close.TOKEN_LAPSED, link_ended().message))
            elif not self.closing:
                viewer.socket.write(frame)
                viewer.change = change
                if not viewer.socket.ready:
                    viewer.draining = True
                    self._chores.start(self._drain(viewer))

    async def _drain(self, viewer: _Viewer) -> None:
        await viewer.socket.drain()
        viewer.draining = False
        self._wake.set()

    def _close(self, code: int, reason: str) -> None:
        if not self.closing:
            self.closing = code, reason
            for viewer in self.viewers:
                self._chores.start(viewer.socket.close(code, reason))


def _frames(state: State | None, listening: Status | None, viewers: list[_Viewer]) -> list[bytes]:
    def frame(shown: State | None, status: Status | bool | None) -> bytes:
        return framed([msgspec.json.encode(StateFrame(shown, status))])

    whole = frame(state, listening) if any(not viewer.holder for viewer in viewers) else b""
    return [
        frame(state and own_state(state, holder), bool(listening and listening.listening))
        if holder
        else whole
        for holder in (viewer.holder for viewer in viewers)
    ]

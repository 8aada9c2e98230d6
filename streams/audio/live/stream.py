"""One microphone's stream, which outlives its connections."""

import time
from dataclasses import dataclass, field
from typing import Literal, Protocol

from streams.audio.protocol import Ack, Done, Error, Reply, Source, Status

REFUSED = 4400  # the close code after which a client should not reconnect


class Peer(Protocol):
    """The client's end of a connection. Neither method waits."""

    def write(self, reply: Reply) -> None: ...

    def close(self, code: int) -> None: ...


@dataclass(eq=False)
class Stream:
    """`speaker` is a label. `peer` is None while the connection is lost."""

    id: str
    speaker: str | None
    source: Source
    peer: Peer | None = None
    paused: bool = False
    closed: bool = False
    received: int = 0  # bytes
    half_sample: bytes = b""  # left over from a frame of odd size
    since: float = field(default_factory=time.monotonic)  # it was opened, or lost
    _acknowledged: int = 0
    _status: Status | None = None

    @property
    def state(self) -> Literal["live", "paused", "lost"]:
        return "lost" if self.peer is None else "paused" if self.paused else "live"

    def attach(self, peer: Peer | None) -> None:
        self.peer, self._status = peer, None
        self.since = time.monotonic()

    def whole_samples(self, pcm: bytes) -> bytes:
        self.received += len(pcm)
        pcm = self.half_sample + pcm
        even = len(pcm) - len(pcm) % 2
        self.half_sample = pcm[even:]
        return pcm[:even]

    def update(self, status: Status) -> None:
        if self.peer and self._acknowledged != self.received:
            self._acknowledged = self.received
            self.peer.write(Ack(self.received))
        if self.peer and self._status != status:
            self._status = status
            self.peer.write(status)

    def dismiss(self, error: Error | None = None) -> None:
        if self.peer:
            self.peer.write(error or Done())
            self.peer.close(REFUSED if error else 1000)
        self.peer = None

"""Standard Webhooks: every alert event as it was sent to subscribers, and the ending."""

import hashlib
from datetime import UTC, datetime
from typing import Any

import msgspec
from standardwebhooks import Webhook

from assistant.events import AlertEvent
from assistant.state.types import State
from streams.delivery.pending import Owed, Pending
from streams.delivery.webhooks.destination import Post

_GROUP = "title date series utterances acts words balance".split()
_PERSON = "name acts words share word_share".split()


class StandardFormat:
    pause = 0.0
    gone = frozenset({410})

    def __init__(self, key: bytes | None) -> None:
        self._signer = Webhook(key) if key else None

    async def post(self, event: Owed, pending: Pending) -> Post | None:
        data = msgspec.to_builtins(event)
        if isinstance(event, AlertEvent):
            kind = f"alert.{event.state}"
        elif state := await pending.state():
            kind, data["summary"] = "meeting.ended", _summary(state)
        else:
            return None
        now = datetime.now(UTC)
        at = datetime.fromtimestamp(event.at / 1000, UTC) if event.at else now
        body = msgspec.json.encode({"type": kind, "timestamp": at, "data": data})
        # The same on every try and from every server, and another for a meeting that reuses an id.
        meeting = hashlib.sha256(f"{event.meeting} {pending.cursor.started_at}".encode())
        message_id = f"msg_{meeting.hexdigest()[:24]}_{event.seq}"
        headers = {"webhook-id": message_id, "webhook-timestamp": str(int(now.timestamp()))}
        if self._signer:
            headers["webhook-signature"] = self._signer.sign(message_id, now, body.decode())
        return Post(body, headers)


def _summary(state: State) -> dict[str, Any]:
    people = [{field: getattr(person, field) for field in _PERSON} for person in state.people]
    return {field: getattr(state, field) for field in _GROUP} | {
        "seconds": state.time,
        "chapters": len(state.chapters),
        "people": people,
    }

"""What both ends of a connection agree on, beyond messages and events."""

from enum import IntEnum, StrEnum
from typing import Any

import msgspec

from assistant.events import Event
from assistant.messages import Message

MAX_FRAME_BYTES = 2**20

# The message was fine and was not stored: send it again later.
PASSING_ERRORS = frozenset(
    {"storage_full", "storage_unavailable", "shutting_down", "too_many_meetings"}
)


class Header(StrEnum):
    """What a handshake says about the meeting."""

    ID = "Meeting-Id"  # a room chooses it
    STATE = "Meeting-State"  # `new`, `live` or `ended`
    INCARNATION = "Meeting-Incarnation"
    UTTERANCES = "Meeting-Utterances"
    RECORDING = "Meeting-Recording"  # the fingerprint of the file that it came from


class Close(IntEnum):
    """The product's own WebSocket close codes."""

    TOKEN_LAPSED = 4401
    MEETING_GONE = 4404


class Ack(msgspec.Struct, tag_field="type", tag="ack"):
    """The message is durably stored, or was before."""

    id: str | None


class Error(msgspec.Struct, tag_field="type", tag="error"):
    """The message was not taken. The connection and the meeting are as they were."""

    id: str | None
    code: str
    message: str


Reply = Ack | Error


def json_schema() -> dict[str, Any]:
    """One JSON Schema for everything on the wire, generated from the types that the server uses."""
    (message, reply, event), types = msgspec.json.schema_components([Message, Reply, Event])
    types["Utterance"]["required"].remove("type")
    del message["discriminator"]  # it presumes that `type` is always given
    for option in event["anyOf"]:
        types[option["$ref"].rpartition("/")[2]]["required"] += ["meeting", "seq"]
    kinds = {"Message": message, "Reply": reply, "Event": event}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "meeting-assistant protocol, version 1",
        "anyOf": [{"$ref": f"#/$defs/{kind}"} for kind in kinds],
        "$defs": kinds | types,
    }

"""What a meeting tells its subscribers."""

from typing import Any, Literal

import msgspec

from assistant.messages import RoleName


class _Event(
    msgspec.Struct,
    kw_only=True,
    tag_field="type",
    tag=lambda name: name.removesuffix("Event").lower(),
):
    # Stamped by Meeting, so that whatever makes an event need not know them.
    meeting: str = ""
    seq: int = 0
    at: int | msgspec.UnsetType = msgspec.UNSET  # arrival at a server, in Unix ms

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class UtteranceEvent(_Event, kw_only=True):
    """An utterance with its forward flow, its number of words and the acts that it began."""

    id: str
    speaker: str | None
    text: str
    start: float | None
    end: float | None
    forward_flow: float
    forward_flow_pairwise: float
    acts: int
    words: int


class Topic(msgspec.Struct):
    """A community of the language graph: its distinctive words, and its acts in this window."""

    words: list[str]
    acts: int


class WindowEvent(_Event, kw_only=True):
    """Twenty acts: who made them, who followed whom, and the paper's 25 features a person."""

    window: int
    start: float | None
    end: float | None
    utterances: list[str]
    group_size: int
    counts: dict[str, int]
    turns: list[tuple[str, str, int]]
    features: dict[str, dict[str, float]]
    topics: list[Topic]


class Outlook(msgspec.Struct, gc=False):
    """One person's expected acts, `lag` windows ahead. `low` to `high` is an 80% interval."""

    lag: int
    acts: float
    low: int
    high: int
    p_silent: float


class ForecastEvent(_Event, kw_only=True):
    """Who will take part in the next five windows, and why.

    `p_quiet` is the chance of under a quarter of an equal share over the next three windows.
    A person's `reasons` name nobody else, so they can be shown to that person alone.
    """

    window: int
    speakers: dict[str, list[Outlook]]
    p_quiet: dict[str, float]
    reasons: dict[str, list[str]]


class AlertEvent(_Event, kw_only=True):
    """Something worth an interruption, or its passing. Both states share one `id`.

    `names` lists everyone whom the alert identifies, in its message or its evidence.
    """

    id: str
    window: int
    kind: str
    speaker: str | None
    names: list[str]
    state: Literal["raised", "cleared"]
    message: str
    evidence: dict[str, Any]


class JoinedEvent(_Event, kw_only=True):
    """Someone was announced."""

    speaker: str


class LeftEvent(_Event, kw_only=True):
    """Someone left."""

    speaker: str


class RenamedEvent(_Event, kw_only=True):
    """`speaker` is called `to` from here on. `merged` says that `to` was already someone."""

    speaker: str
    to: str
    merged: bool


class UnmergedEvent(_Event, kw_only=True):
    """`speaker`, who had been merged into `parted_from`, is a person of their own again."""

    speaker: str
    parted_from: str


class RoleEvent(_Event, kw_only=True):
    """Someone's role was set, or with null taken away."""

    speaker: str
    role: RoleName | None


class CorrectedEvent(_Event, kw_only=True):
    """An earlier utterance now has this `speaker` and `text`. Its speaker until now `was`."""

    utterance: str
    speaker: str | None
    text: str
    was: str | None


class RetractedEvent(_Event, kw_only=True):
    """An earlier utterance, which was `speaker`'s, no longer counts."""

    utterance: str
    speaker: str | None


class ChatEvent(_Event, kw_only=True):
    """Someone wrote in the chat."""

    speaker: str
    start: float | None


class EndedEvent(_Event, kw_only=True):
    """The meeting is over, and its alerts lapse. Only corrections can follow."""


Event = (
    UtteranceEvent
    | WindowEvent
    | ForecastEvent
    | AlertEvent
    | JoinedEvent
    | LeftEvent
    | RenamedEvent
    | UnmergedEvent
    | RoleEvent
    | CorrectedEvent
    | RetractedEvent
    | ChatEvent
    | EndedEvent
)

EVENT_TYPES = frozenset(kind.__struct_config__.tag for kind in Event.__args__)

_TAG_START = len('{"type":"')
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
encode_event = msgspec.json.Encoder().encode
decode_event = _decoder.decode


def type_of(encoded: bytes) -> str:
    """An encoded event's type, without decoding it: the tag always comes first.

    >>> type_of(encode_event(EndedEvent()))
    'ended'
    """
    return encoded[_TAG_START : encoded.find(b'"', _TAG_START)].decode()

"""What a journal stores. These types are the stored format: change them only with a migration."""

import msgspec

from assistant.errors import InputError

FORMAT_VERSION = 1


class Summary(msgspec.Struct):
    """A meeting at a glance. Times are Unix ms, and `seq` is that of its latest event."""

    id: str
    ended: bool
    started_at: int
    updated_at: int
    seq: int
    utterances: int
    speakers: list[str]


class Entry(msgspec.Struct):
    """One accepted message with everything that came of it."""

    at: int
    message: bytes  # JSON
    vector: bytes | None  # little-endian float32
    events: list[bytes]  # JSON, exactly as subscribers get it


class Refusal(msgspec.Struct):
    """Why a message was not taken."""

    code: str
    message: str

    @classmethod
    def of(cls, error: InputError) -> "Refusal":
        return cls(error.code, error.message)


class Receipt(msgspec.Struct):
    """The answers to one server's numbered batch, kept so that a retry is not counted twice."""

    sender: str
    number: int
    answers: list[Refusal | None]


class Page(msgspec.Struct):
    """Entries that are stored together or not at all, and the meeting as they left it."""

    summary: Summary
    encoder: str  # the model that made the vectors
    entries: list[Entry]
    receipt: Receipt

    @property
    def events(self) -> list[bytes]:
        return [event for entry in self.entries for event in entry.events]


pack = msgspec.msgpack.Encoder().encode
unpack_page = msgspec.msgpack.Decoder(Page).decode
unpack_summary = msgspec.msgpack.Decoder(Summary).decode


def check_format(version: int, where: object) -> None:
    if version != FORMAT_VERSION:
        raise InputError(
            "unknown_format",
            f"the journal in {where} has format {version} and this release reads format "
            f"{FORMAT_VERSION}: upgrade meeting-assistant to open it",
        )

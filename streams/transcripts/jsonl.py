"""The product's own format: one message a line.

A line may have two fields that messages lack, so that converting a file loses nothing:
`conversation`, where a file has many, and `order`, where its cues are not heard in file order.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

import msgspec

from assistant.errors import InputError
from assistant.messages import Message, Utterance, parse_json, to_message
from streams.transcripts.limits import MAX_LINE_BYTES
from streams.transcripts.transcript import Transcript, at, unreadable


def read_jsonl(text: str) -> list[Transcript]:
    def decoded() -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(text.split("\n"), 1):
            if line and not line.isspace():
                try:
                    yield number, parse_json(line)
                except InputError as error:
                    raise at(number, error) from None

    return read_messages(decoded(), "line")


def read_messages(items: Iterable[tuple[int, Any]], unit: str) -> list[Transcript]:
    """Transcripts from decoded messages, each with its place in the file."""
    transcripts: dict[str | None, Transcript] = {}
    ranks: dict[str | None, list[Any]] = {}
    for number, fields in items:
        try:
            message = to_message(fields)
        except InputError as error:
            raise at(number, error, unit) from None
        name = _conversation(fields)
        if name not in transcripts:
            transcripts[name] = Transcript(unit=unit, conversation=name, order=None)
            ranks[name] = []
        transcripts[name].messages.append(message)
        transcripts[name].places.append(number)
        ranks[name].append(fields.get("order"))
    for name, rank in ranks.items():
        if all(type(place) is int for place in rank):
            transcripts[name].order = sorted(range(len(rank)), key=rank.__getitem__)
    return list(transcripts.values())


def stream_messages(
    stream: IO[bytes],
    name: str = "standard input",
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Message]:
    """Yield each line's message as soon as the line is complete. Nobody is announced.

    Raises:
        InputError: A line is no message. With `on_error`, that is called and reading goes on.
    """
    return line_messages(bounded_lines(stream), name, on_error)


def line_messages(
    lines: Iterable[bytes], name: str, on_error: Callable[[InputError], None] | None = None
) -> Iterator[Message]:
    conversations: set[str | None] = set()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            if len(line) > MAX_LINE_BYTES:
                raise unreadable(f"the line is over {MAX_LINE_BYTES // 10**6} MB")
            fields = parse_json(line)
            message = to_message(fields)
            if conversations and _conversation(fields) not in conversations:
                raise unreadable("a second `conversation` begins, and a stream is one meeting")
            conversations.add(_conversation(fields))
        except InputError as error:
            failure = InputError(error.code, f"{name}: line {number}: {error}")
            if on_error is None:
                raise failure from None
            on_error(failure)
        else:
            yield message


def bounded_lines(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream's lines. One that is too long is cut just past the limit."""
    read = partial(stream.readline, MAX_LINE_BYTES + 1)
    while line := read():
        yield line
        while line and not line.endswith(b"\n"):
            line = read()


def is_message(fields: object, *, typed: bool = False) -> bool:
    """Whether decoded JSON is meant as a message. `typed` asks for more than any segment has."""
    if not isinstance(fields, dict):
        return False
    if fields.get("type") in ("utterance", "join", "leave", "rename", "end") or "split" in fields:
        return True
    return not typed and {"speaker", "text"} <= fields.keys() and "segments" not in fields


def to_line(message: Message, **extra: object) -> bytes:
    """A message as one line. An utterance always has its times, and empty extras are left out."""
    fields = msgspec.to_builtins(message)
    if isinstance(message, Utterance):
        fields = {"type": None, "speaker": None, "text": None, "start": None, "end": None} | fields
    fields |= {name: value for name, value in extra.items() if value is not None}
    return msgspec.json.encode(fields) + b"\n"


def _conversation(fields: dict[str, Any]) -> str | None:
    name = fields.get("conversation")
    return str(name) if isinstance(name, str | int) else None


def is_message_line(line: bytes) -> bool:
    try:
        return is_message(parse_json(line))
    except InputError:
        return False

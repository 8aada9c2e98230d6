"""The product's own format: one message a line.

A line may have two fields that messages lack, so that converting a file loses nothing:
`conversation`, where a file has many, and `order`, where its cues are not heard in file order.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any, get_args

import msgspec

from assistant.errors import InputError
from assistant.fields import parse_json
from assistant.messages import Message, Utterance, to_message
from streams.transcripts.errors import at, noted, unreadable
from streams.transcripts.limits import MAX_LINE_BYTES
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript, untimed_note, usable_times, with_notes
from streams.transcripts.recognisers.segments import read_records
from streams.transcripts.tables.columns import columns_of

_TYPES = tuple(kind.__struct_config__.tag for kind in get_args(Message))
_ROLES = ("text", "speaker", "start", "end", "conversation", "part")  # each has a field so named


def read_jsonl(text: str, options: ReadOptions) -> list[ParsedTranscript]:
    """The product's messages, or another program's records, which are read as a table."""
    items = []
    notes = []
    lines = text.rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            try:
                items.append((number, parse_json(line)))
            except InputError as error:
                # A program that was stopped leaves its last line unfinished.
                unfinished = line[0] == "{" and line[-1] != "}" and "malformed" in error.message
                if not (items and unfinished and number == len(lines)):
                    raise at(number, error) from None
                notes = noted("passed over for being cut off", [number])
    if _are_records([fields for _, fields in items[:100]], options):
        return with_notes(read_records(items, options, "line", {}), notes)
    return with_notes(read_messages(items, "line"), notes)


def read_messages(items: Iterable[tuple[int, Any]], unit: str) -> list[ParsedTranscript]:
    """Transcripts from decoded messages, each with its place in the file."""
    transcripts: dict[str | None, ParsedTranscript] = {}
    ranks: dict[str | None, list[Any]] = {}
    silent, untimed = [], []
    for number, fields in items:
        if isinstance(fields, dict) and fields.get("type", "utterance") == "utterance":
            if fields.get("text") is None or not str(fields["text"]).strip():
                silent.append(number)
                continue
            written = fields.get("start"), fields.get("end")
            if (usable := usable_times(*written)) != written:
                untimed.append(number)
                fields["start"], fields["end"] = usable
        try:
            message = to_message(fields)
        except InputError as error:
            raise at(number, error, unit) from None
        name = _conversation(fields)
        if name not in transcripts:
            transcripts[name] = ParsedTranscript(
                unit=unit, conversation=name, order=None, native=True
            )
            ranks[name] = []
        transcripts[name].messages.append(message)
        transcripts[name].places.append(number)
        ranks[name].append(fields.get("order"))
    notes = noted("passed over for having no text", silent, unit) + untimed_note(untimed, unit)
    for name, rank in ranks.items():
        transcripts[name].notes += notes
        if all(type(place) is int for place in rank):
            transcripts[name].order = sorted(range(len(rank)), key=rank.__getitem__)
    return list(transcripts.values())


def _are_records(items: list[Any], options: ReadOptions) -> bool:
    """Whether something that a message has is under another name, or in another form."""
    if not all(isinstance(item, dict) and not is_message(item, typed=True) for item in items):
        return False
    keys = list(dict.fromkeys(key for item in items for key in item))
    found = columns_of(keys, options)
    if any(found[role] and keys[found[role][0]] != role for role in _ROLES):
        return True
    starts = [item["start"] for item in items if item.get("start") is not None]
    nested = any(isinstance(item.get("speaker"), dict | int) for item in items)
    return (
        nested
        or "speaker" not in keys
        or (bool(starts) and all(isinstance(s, str) for s in starts))
    )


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
    # Data sets have a `split` too, and chat apps' records a `type` of "chat".
    kind = fields.get("type")
    is_known = kind in _TYPES and (kind != "chat" or "speaker" in fields)
    if is_known or type(fields.get("split")) is bool:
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
        fields = parse_json(line)
    except InputError:
        return False
    return is_message(fields) and not _are_records([fields], ReadOptions())

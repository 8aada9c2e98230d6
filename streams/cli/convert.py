"""`convert`: a transcript file as JSONL."""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import IO

import click

from assistant.messages import Chat, Join, Message
from streams.cli.inputs import input_options, show_notes, shown_progress
from streams.terminal import data_output, tell
from streams.transcripts import (
    MAX_FILE_BYTES,
    ReadOptions,
    Recording,
    parse_recordings,
    read_recordings,
)
from streams.transcripts.jsonl import bounded_lines, is_message_line, line_messages, to_line


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--whole",
    is_flag=True,
    help="Print all that a meeting is sent: its title and date, who was there, and its chat too.",
)
@input_options
def convert(file: str, whole: bool, read_options: ReadOptions) -> None:
    """Print a transcript's speech as messages.

    The output is JSONL in file order, with nothing merged or split. FILE may be audio or video, or
    `-` for standard input. Where a file has many conversations, each line names its own.
    """
    whole = whole or read_options.attendees is not None
    with data_output() as output:
        if file == "-":
            _convert_stream(sys.stdin.buffer, output, read_options, whole)
        else:
            recordings = read_recordings(file, read_options, progress=shown_progress())
            _write(recordings, file, output, whole)


def _convert_stream(stream: IO[bytes], output: IO[str], options: ReadOptions, whole: bool) -> None:
    first = stream.readline(MAX_FILE_BYTES + 1)
    plain = not whole and options in (ReadOptions(), ReadOptions(input_format="jsonl"))
    if plain and is_message_line(first):
        for message in line_messages(chain([first], bounded_lines(stream)), "standard input"):
            output.write(to_line(message).decode())
            output.flush()
    else:
        data = first + stream.read(MAX_FILE_BYTES + 1 - len(first))
        _write(parse_recordings(data, "standard input", options), "standard input", output, whole)


def _write(recordings: list[Recording], file: str, output: IO[str], whole: bool) -> None:
    show_notes(recordings, file)
    for recording in recordings:
        conversation = recording.conversation if len(recordings) > 1 else None
        everything = (to_line(each, conversation=conversation) for each in recording.messages)
        output.write(b"".join(everything if whole else _lines(recording, conversation)).decode())
        if not whole and _attending(recording.messages) > _attending(recording.cues):
            tell(f"Note: {file}: only speech was printed; --whole adds who else was there")
    output.flush()


def _lines(recording: Recording, conversation: str | None) -> Iterator[bytes]:
    rank = {position: rank for rank, position in enumerate(recording.order or (), 1)}
    for position, cue in enumerate(recording.cues):
        yield to_line(cue, conversation=conversation, order=rank.get(position))


def _attending(messages: list[Message]) -> int:
    return sum(isinstance(m, Chat) or (isinstance(m, Join) and not m.assumed) for m in messages)

"""`convert`: a transcript file as JSONL."""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import IO

import click

from streams.cli.inputs import input_options, show_notes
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
@input_options
def convert(file: str, read_options: ReadOptions) -> None:
    """Print a transcript's cues as messages.

    The output is JSONL in file order, with nothing merged or split. FILE may be `-` for standard
    input. Where a file has many conversations, each line names its own.
    """
    output = sys.stdout.buffer
    if file == "-":
        _convert_stream(sys.stdin.buffer, output, read_options)
    else:
        _write(read_recordings(file, read_options), file, output)


def _convert_stream(stream: IO[bytes], output: IO[bytes], options: ReadOptions) -> None:
    first = stream.readline(MAX_FILE_BYTES + 1)
    if options in (ReadOptions(), ReadOptions(input_format="jsonl")) and is_message_line(first):
        for message in line_messages(chain([first], bounded_lines(stream)), "standard input"):
            output.write(to_line(message))
            output.flush()
    else:
        data = first + stream.read(MAX_FILE_BYTES + 1 - len(first))
        _write(parse_recordings(data, "standard input", options), "standard input", output)


def _write(recordings: list[Recording], file: str, output: IO[bytes]) -> None:
    show_notes(recordings, file)
    for recording in recordings:
        conversation = recording.conversation if len(recordings) > 1 else None
        output.write(b"".join(_lines(recording, conversation)))
    output.flush()


def _lines(recording: Recording, conversation: str | None) -> Iterator[bytes]:
    rank = {position: rank for rank, position in enumerate(recording.order or (), 1)}
    for position, cue in enumerate(recording.cues):
        yield to_line(cue, conversation=conversation, order=rank.get(position))

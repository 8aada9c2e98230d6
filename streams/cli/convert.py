"""`convert`: a transcript file as JSONL."""

from collections.abc import Iterator

import click

from assistant.messages import Chat, Join, Message
from streams.cli.inputs import Inputs, input_options
from streams.terminal import data_output, tell
from streams.transcripts import ReadOptions, Recording
from streams.transcripts.jsonl import to_line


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
    with Inputs([file], read_options) as inputs, data_output() as output:
        if not whole and (messages := inputs.arriving()):
            for message in messages:
                output.write(to_line(message).decode())
                output.flush()
            return
        recordings = list(inputs)
        for each in recordings:
            lines = _lines(each, each.conversation if len(recordings) > 1 else None, whole)
            output.write(b"".join(lines).decode())
        output.flush()
        if not whole and any(_attending(r.messages) > _attending(r.cues) for r in recordings):
            tell(f"Note: {file}: only speech was printed; --whole adds who else was there")


def _lines(recording: Recording, conversation: str | None, whole: bool) -> Iterator[bytes]:
    ranks = {} if whole else {place: rank for rank, place in enumerate(recording.order or (), 1)}
    for place, message in enumerate(recording.messages if whole else recording.cues):
        yield to_line(message, conversation=conversation, order=ranks.get(place))


def _attending(messages: list[Message]) -> int:
    return sum(isinstance(m, Chat) or (isinstance(m, Join) and not m.assumed) for m in messages)

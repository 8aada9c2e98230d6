"""`analyze`: run recordings through a meeting, with no server."""

import atexit
import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from assistant.errors import InputError
from assistant.events import Event
from assistant.messages import End, Message
from streams.cli.inputs import Inputs, input_options, show_notes
from streams.cli.options import analysis_options
from streams.report.outputs import Analysis, Output
from streams.report.tables import TABLES
from streams.transcripts import MAX_FILE_BYTES, ReadOptions, Recording, parse_recordings
from streams.transcripts.jsonl import bounded_lines, is_message_line, line_messages

if TYPE_CHECKING:
    from assistant.meeting import Meeting

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".csv": "csv", ".html": "html", ".htm": "html"}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["summary", "jsonl", "csv", "html"], case_sensitive=False),
    help="What to write.  [default: as the ending of -o suggests, or else a summary]",
)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    type=click.Path(path_type=Path),
    help="A file; or a folder, for all CSV tables or several reports.  [default: standard output]",
)
@click.option("--table", type=click.Choice(list(TABLES)), help="Write only this CSV table.")
@analysis_options
@input_options
def analyze(
    files: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    table: str | None,
    encoder: str | None,
    model: str | None,
    alerts: Path | None,
    read_options: ReadOptions,
) -> None:
    """Analyse transcripts, with no server.

    FILE is a transcript or a folder of them. `-` alone follows JSONL on standard input as it
    arrives. `--format jsonl` prints the events that a subscriber would get.
    """
    suggested = _FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else None
    output_format = output_format or ("csv" if table else suggested)
    if table and output_format != "csv":
        raise click.UsageError("--table goes with --format csv")

    def new_meeting(name: str) -> "Meeting":
        return _meeting_maker(encoder, model, alerts)(name)

    with Inputs(files, read_options) as inputs:
        out = Output(None if str(output) == "-" else output, inputs.files)
        if files == ("-",) and read_options in (ReadOptions(), ReadOptions(input_format="jsonl")):
            meetings = _standard_input(new_meeting, inputs.fail)
        else:
            meetings = _recorded(new_meeting, inputs)
        match output_format:
            case "jsonl":
                out.write_jsonl(meetings)
            case "csv":
                out.write_tables(meetings, table)
            case "html":
                out.write_reports(meetings)
            case _:
                out.write_summaries(meetings)


@cache
def _meeting_maker(
    encoder: str | None, model: str | None, alerts: Path | None
) -> Callable[[str], "Meeting"]:
    """Load the models: once, and only when there is a transcript that could be read."""
    # Threads of numpy's own would only spin on the cores that the encoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from assistant.alerts import load_alert_settings
    from assistant.encoders import load_encoder
    from assistant.forecast import load_forecaster
    from assistant.measures.graphs import warm_up
    from assistant.meeting import Meeting

    settings, forecaster = load_alert_settings(alerts), load_forecaster(model)
    threading.Thread(target=warm_up).start()  # the kernels load while the texts are embedded
    atexit.register(gc.freeze)  # or exit would search all of the compiler's objects for garbage
    return partial(Meeting, encoder=load_encoder(encoder), forecaster=forecaster, alerts=settings)


def _recorded(
    new_meeting: Callable[[str], "Meeting"], recordings: Iterable[Recording]
) -> Iterator[Analysis]:
    for recording in recordings:
        yield Analysis(recording.id, new_meeting(recording.id).run(recording.messages))


def _standard_input(
    new_meeting: Callable[[str], "Meeting"], fail: Callable[[InputError | str], None]
) -> Iterator[Analysis]:
    """JSONL as it arrives. Any other format can only be read whole."""
    stdin = sys.stdin.buffer
    opening = [stdin.readline(MAX_FILE_BYTES + 1)]
    while opening[-1].isspace():
        opening.append(stdin.readline(MAX_FILE_BYTES + 1))
    if is_message_line(opening[-1]):
        messages = line_messages(chain(opening, bounded_lines(stdin)), "standard input", fail)
        yield Analysis("stdin", _follow(new_meeting("stdin"), messages, fail), live=True)
    else:
        data = b"".join(opening) + stdin.read(MAX_FILE_BYTES + 1)
        recordings = parse_recordings(data, "stdin", ReadOptions())
        show_notes(recordings, "standard input")
        yield from _recorded(new_meeting, recordings)


def _follow(
    meeting: "Meeting", messages: Iterator[Message], fail: Callable[[InputError | str], None]
) -> Iterator[Event]:
    # Ctrl-C is how a person ends a live feed, and what was heard until then is still wanted.
    with suppress(KeyboardInterrupt):
        for message in messages:
            try:
                yield from meeting.handle(message)
            except InputError as error:
                fail(f"standard input: {error}")
    if not meeting.ended:
        yield from meeting.handle(End())

"""`analyze`: run recordings through a meeting, with no server."""

import atexit
import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from assistant.errors import InputError
from assistant.events import Event
from assistant.messages import Describe, End, Message, Utterance
from streams.audio.recording import is_recording
from streams.cli.inputs import Inputs, input_options
from streams.cli.options import analysis_options
from streams.report.alias_file import read_aliases, with_aliases
from streams.report.analysed import Analysed, analysed, as_corrected, as_sent
from streams.report.outputs import Output
from streams.tables.columns import COLUMNS
from streams.transcripts import ReadOptions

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
@click.option("--table", type=click.Choice(list(COLUMNS)), help="Write only this CSV table.")
@click.option(
    "--aliases",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Labels that are one person's, on lines such as `Jane Roe = janeroe = jroe`.",
)
@analysis_options
@input_options
def analyze(
    files: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    table: str | None,
    aliases: Path | None,
    encoder: str | None,
    model: str | None,
    alerts: Path | None,
    read_options: ReadOptions,
) -> None:
    """Analyse transcripts and recordings, with no server.

    FILE may be a folder. Several meetings give a report on them as a series. `-` alone follows
    JSONL on standard input as it arrives. `--format jsonl` prints the events that a subscriber
    would get.
    """
    suggested = _FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else None
    output_format = output_format or ("csv" if table else suggested)
    if table and output_format != "csv":
        raise click.UsageError("--table goes with --format csv")

    names = read_aliases(aliases) if aliases else {}
    # Windows' graphs cost more than all else but embedding, and few outputs show them.
    graphs = output_format == "jsonl" or (output_format == "csv" and table in (None, "windows"))

    def new_meeting(name: str) -> "Meeting":
        return _meeting_maker(encoder, model, alerts, graphs=graphs or model is not None)(name)

    settings = [path for path in (aliases, alerts) if path]
    with Inputs(files, read_options, settings) as inputs:
        out = Output(None if str(output) == "-" else output, inputs.files + inputs.settings)
        if any(map(is_recording, inputs.files)):
            # A model that cannot be had must not waste a long transcription.
            new_meeting("").embed([Describe(language=read_options.language), Utterance(None, "Hi")])
        if not names and (messages := inputs.arriving()):
            meeting = new_meeting("stdin")
            meeting.handle(Describe(language=read_options.language))
            meetings = iter([Analysed(meeting, _follow(meeting, messages, inputs.fail))])
        else:
            recordings = with_aliases(inputs, names) if names else inputs
            messages_of = as_sent if output_format == "jsonl" else as_corrected
            meetings = analysed(recordings, new_meeting, messages_of)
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
    encoder: str | None, model: str | None, alerts: Path | None, *, graphs: bool
) -> Callable[[str], "Meeting"]:
    """Load the models: once, and only when there is a transcript that could be read."""
    from assistant.alerts import load_alert_settings
    from assistant.encoders import load_encoder
    from assistant.forecast import load_forecaster
    from assistant.measures.graphs import warm_up
    from assistant.meeting import Meeting

    settings, forecaster = load_alert_settings(alerts), load_forecaster(model)
    if graphs:
        threading.Thread(target=warm_up).start()  # the kernels load while the texts are embedded
    atexit.register(gc.freeze)  # or exit would search all of the compiler's objects for garbage
    chosen = load_encoder(encoder) if encoder else None
    return partial(Meeting, encoder=chosen, forecaster=forecaster, alerts=settings, graphs=graphs)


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

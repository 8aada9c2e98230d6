"""What `train` and `evaluate` share: where meetings come from, and how the work is run."""

import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from assistant.messages import Message
from streams.cli.inputs import Inputs
from streams.cli.options import together
from streams.transcripts import ReadOptions, read_recordings

if TYPE_CHECKING:
    from assistant.evaluation.cache import Cache
    from assistant.evaluation.corpora import CorpusMeeting
    from assistant.evaluation.workers import Workers

_T = TypeVar("_T")
_MOST_JOBS = 8  # by default; each takes a few hundred megabytes

learning_options = together(
    click.argument(
        "paths",
        metavar="PATH...",
        nargs=-1,
        required=True,
        type=click.Path(exists=True, allow_dash=True, path_type=Path),
    ),
    click.option(
        "--jobs",
        type=click.IntRange(min=1),
        help=f"Processes to use.  [default: one a core, up to {_MOST_JOBS}]",
    ),
    click.option("--no-cache", is_flag=True, help="Neither read nor keep the corpora's features."),
)


def corpora_among(paths: tuple[Path, ...]) -> Path | None:
    """The AMI archive or its folder, if that is what was given rather than transcripts."""
    from assistant.evaluation.corpora import archive_at

    if not any(map(archive_at, paths)):
        return None
    if len(paths) > 1:
        raise click.UsageError(
            "give the corpora alone, or transcripts alone. To learn from both, train on the "
            "corpora, then on the transcripts with --from"
        )
    return paths[0]


def open_corpora(path: Path, only: Collection[str] = ()) -> list["CorpusMeeting"]:
    """All the corpora, or the named ones. The calls are read as a user's files would be."""
    from assistant.evaluation.corpora import CORPORA, read_corpora

    return read_corpora(path, lambda file: read_recordings(file)[0].messages, only or CORPORA)


def read_meetings(paths: tuple[Path, ...], options: ReadOptions) -> list[list[Message]]:
    """Every meeting. If any file is bad, name them all and exit, rather than learn from a part."""
    with Inputs(paths, options) as inputs:
        return [recording.messages for recording in inputs]


def open_workers(jobs: int | None) -> "Workers":
    from joblib import cpu_count

    from assistant.evaluation.workers import Workers

    return Workers(jobs or min(cpu_count(), _MOST_JOBS), _watch)


def open_cache(*, no_cache: bool) -> "Cache | None":
    from platformdirs import user_cache_path

    from assistant.evaluation.cache import Cache

    return None if no_cache else Cache(user_cache_path("meeting-assistant", appauthor=False))


def _watch(results: Iterable[_T], title: str, total: int) -> Iterator[_T]:
    """A progress bar on a terminal, and otherwise one line."""
    with click.progressbar(results, total, label=title, show_pos=True, file=sys.stderr) as bar:
        yield from bar

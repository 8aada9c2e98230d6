"""`evaluate`: score forecasts, alerts, chapters and listening beside their baselines."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from streams.audio.settings import AudioSettings, require_extra
from streams.cli.inputs import input_options
from streams.cli.learning import (
    corpora_among,
    learning_options,
    open_cache,
    open_corpora,
    open_workers,
    read_meetings,
)
from streams.transcripts import ReadOptions

if TYPE_CHECKING:
    from assistant.evaluation.tables import Table

_EXPERIMENTS = (
    "paper", "forecasts", "unseen", "robustness", "mishearing", "ablation", "alerts", "chapters",
)  # fmt: skip
_AUDIO = "audio"  # needs its extra and its models, so it runs only when asked for


@click.command()
@click.option(
    "--only",
    multiple=True,
    type=click.Choice([*_EXPERIMENTS, _AUDIO], case_sensitive=False),
    help="Run this experiment on the corpora. May be repeated.  [default: all but audio]",
)
@click.option("--model", metavar="FILE", help="Also score this model.")
@learning_options
@input_options
def evaluate(
    paths: tuple[Path, ...],
    only: tuple[str, ...],
    model: str | None,
    jobs: int | None,
    no_cache: bool,
    read_options: ReadOptions,
) -> None:
    """Print how well forecasts, alerts and chapters do, beside the baselines.

    PATH is the AMI archive or the corpora's folder, for the paper's experiment and this project's.
    Or it is your own transcripts, as files or folders, on which the shipped models are scored.
    """
    from assistant.evaluation.experiments import CorpusExperiments, own_tables
    from assistant.forecast import load_ensemble, load_forecaster

    corpora, workers = corpora_among(paths), open_workers(jobs)
    if only and not corpora:
        raise click.UsageError("--only goes with the AMI archive or the corpora's folder")

    if not corpora:
        forecaster = load_forecaster(model) if model else None
        _show(own_tables(read_meetings(paths, read_options), forecaster, workers))
        return

    if _AUDIO in only:
        require_extra()
    if chosen := [name for name in _EXPERIMENTS if name in only or not only]:
        given, cache = load_ensemble(model) if model else None, open_cache(no_cache=no_cache)
        experiments = CorpusExperiments(open_corpora(corpora), workers, cache, given)
        for name in chosen:
            if not _show(getattr(experiments, name)()):
                click.echo(f"Skipped `{name}`: {corpora} lacks the corpora for it", err=True)
    if _AUDIO in only:
        from streams.audio.evaluation.accuracy import tables

        speech, voice = read_options.speech_model, read_options.voice_model
        settings = AudioSettings(
            speech_model=speech or AudioSettings.speech_model,
            voice_model=Path(voice) if voice else None,
        )
        _show(tables(corpora, settings))


def _show(tables: Iterable["Table"]) -> bool:
    """Print each table as it comes, and say whether there was any."""
    shown = False
    for table in tables:
        if table.rows:  # or else its corpora are missing
            click.echo(f"{table}\n")
            shown = True
    return shown

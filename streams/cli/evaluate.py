"""`evaluate`: score forecasts and alerts beside their baselines."""

from itertools import chain
from pathlib import Path

import click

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

_EXPERIMENTS = ("paper", "forecasts", "unseen", "robustness", "mishearing", "ablation", "alerts")


@click.command()
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(_EXPERIMENTS, case_sensitive=False),
    help="Run this experiment on the corpora. May be repeated.  [default: all]",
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
    """Print how well forecasts do, beside the baselines.

    PATH is the AMI archive or the corpora's folder, for the paper's experiment and this project's.
    Or it is your own transcripts, as files or folders, on which the shipped models are scored.
    """
    from assistant.evaluation.experiments import CorpusExperiments, own_tables
    from assistant.forecast import load_ensemble, load_forecaster

    corpora, workers = corpora_among(paths), open_workers(jobs)
    if only and not corpora:
        raise click.UsageError("--only goes with the AMI archive or the corpora's folder")

    if corpora:
        given, cache = load_ensemble(model) if model else None, open_cache(no_cache=no_cache)
        run = CorpusExperiments(open_corpora(corpora), workers, cache, given)
        chosen = (name for name in _EXPERIMENTS if name in only or not only)
        tables = chain.from_iterable(getattr(run, name)() for name in chosen)
    else:
        forecaster = load_forecaster(model) if model else None
        tables = chain(own_tables(read_meetings(paths, read_options), forecaster, workers))
    for table in (table for table in tables if table.rows):
        click.echo(f"{table}\n")

"""`train`: fit a forecaster to the corpora, or to your own transcripts."""

import os
from pathlib import Path

import click

from assistant.errors import InputError
from streams.cli.inputs import input_options
from streams.cli.learning import (
    corpora_among,
    learning_options,
    open_cache,
    open_corpora,
    open_workers,
    read_meetings,
)
from streams.terminal import printable
from streams.transcripts import ReadOptions


@click.command()
@click.option(
    "-o",
    "--output",
    default="forecaster.npz",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the model.",
)
@click.option(
    "--method",
    type=click.Choice(["default", "paper"], case_sensitive=False),
    default="default",
    help="`paper` fits the paper's gradient boosting.",
)
@click.option("--from", "start", metavar="FILE", help="Adapt this model, not the shipped one.")
@click.option("--from-scratch", is_flag=True, help="Learn from the transcripts alone.")
@learning_options
@input_options
def train(
    paths: tuple[Path, ...],
    output: Path,
    method: str,
    start: str | None,
    from_scratch: bool,
    jobs: int | None,
    no_cache: bool,
    read_options: ReadOptions,
) -> None:
    """Fit a forecaster, for --model to serve.

    PATH is your own transcripts, as files or folders, to which the shipped model is adapted. Or
    it is the AMI archive, or the corpora's folder, from which a new model is learnt.
    """
    from assistant.evaluation import training
    from assistant.evaluation.dataset import corpus_dataset, own_dataset, paper_dataset
    from assistant.forecast import Model, load_ensemble

    corpora, paper = corpora_among(paths), method == "paper"
    afresh = bool(corpora) or paper or from_scratch
    if start and afresh:
        raise click.UsageError(
            "--from goes with transcripts, and without --from-scratch or --method"
        )
    _check_output(output)
    begun = None if afresh else load_ensemble(start)

    workers = open_workers(jobs)
    if corpora:
        gather = paper_dataset if paper else corpus_dataset
        dataset = gather(open_corpora(corpora), workers, open_cache(no_cache=no_cache))
    else:
        dataset = own_dataset(read_meetings(paths, read_options), workers, paper=paper)

    model: Model
    if paper:
        model = training.train_paper(dataset)
    elif begun:
        model = training.adapt(begun, dataset, workers)
    else:
        model = training.train_default(dataset, workers)
    model.save(output)
    windows = training.windows_in(dataset)
    click.echo(printable(f"Learnt from {windows:,} windows. Serve it with --model {output}"))


def _check_output(output: Path) -> None:
    """Before the work, so that none is wasted. Only a model is ever overwritten."""
    from assistant.forecast.storage import is_model

    if not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise InputError("bad_output", f"{output.parent} is no folder that can be written to")
    is_replaceable = output.is_file() and (not output.stat().st_size or is_model(output))
    if output.exists() and not is_replaceable:
        raise InputError("bad_output", f"{output} exists and is not a model, so it was left alone")

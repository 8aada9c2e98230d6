"""Making forecasters: from nothing, or by adapting one to a user's meetings."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from assistant.errors import InputError
from assistant.evaluation.corpora import AMI, CABNC, CALLS, FOLDS, ICSI
from assistant.evaluation.dataset import Dataset
from assistant.evaluation.forms import FORMS, PLAIN
from assistant.evaluation.scores import mse
from assistant.evaluation.workers import Workers
from assistant.forecast.ensemble import Ensemble
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.history import Floats
from assistant.forecast.learning import Recipe, fit_network, scaling_for
from assistant.forecast.paper import PaperForecaster
from assistant.limits import WINDOW_ACTS

Patterns = tuple[str, ...]

NETWORKS = 3
RECIPE = Recipe()

# The fewest windows, each with another after it, that are worth learning from.
LEAST_TO_ADAPT = 10
LEAST_FOR_PAPER = 100
LEAST_FROM_SCRATCH = 1000

_EMPHASIS = {AMI: 9, CALLS: 5, ICSI: 2, CABNC: 2}  # the small corpora have 1
_SCALING_ROWS = 30_000
_NUDGE_A_WINDOW, _MOST_NUDGE = 5e-8, 2e-4  # learning rates
_FIRMER = (Recipe(steps=300, moments=32, rate=3e-4), Recipe(steps=800, moments=32, rate=1e-3))
_LUCK = 2.5  # the part of its error that a recipe can shed by chance, times the root of the windows


def windows_in(dataset: Dataset) -> int:
    """How many windows have something to teach. One person alone teaches nothing."""
    examples = dataset.examples
    return int((examples.is_scored & (examples.seat == 1) & dataset.having(form=PLAIN)).sum())


def check_enough(dataset: Dataset, least: int, purpose: str) -> None:
    if (windows := windows_in(dataset)) < least:
        raise InputError(
            "too_little_data",
            f"too little to {purpose}: found {windows:,} of the {least:,} needed windows of "
            f"{WINDOW_ACTS} acts with two or more people (each meeting's first and last "
            "do not count)",
        )


def train_default(dataset: Dataset, workers: Workers) -> Ensemble:
    """The same data always give the same forecaster."""
    check_enough(dataset, LEAST_FROM_SCRATCH, "learn from scratch")
    return _train(dataset, [(np.ones(len(dataset.origin), bool), ())], workers)[0]


def train_paper(dataset: Dataset) -> PaperForecaster:
    check_enough(dataset, LEAST_FOR_PAPER, "fit the paper's method")
    examples = dataset.scored().examples
    if (examples.future[:, -1] == UNKNOWN).all():
        raise InputError("too_little_data", "no meeting is long enough to teach the fifth lag")
    return PaperForecaster.fit(examples)


def train_folds(dataset: Dataset, workers: Workers) -> list[Ensemble]:
    """For each fold, a forecaster that has seen none of its meetings in any form."""
    return _train(dataset, [(dataset.folds != fold, ()) for fold in range(FOLDS)], workers)


def train_without_each(dataset: Dataset, workers: Workers) -> list[Ensemble]:
    """For each corpus, a forecaster that has seen nothing of it."""
    choices = [(~dataset.having(corpus=corpus), ()) for corpus in dataset.corpora]
    return _train(dataset, choices, workers)


def train_quickly(
    dataset: Dataset, rows: NDArray[np.bool_], omissions: Sequence[Patterns], workers: Workers
) -> list[Ensemble]:
    """For each set of features to leave out, one network that is trained for half as long."""
    return _train(dataset, [(rows, without) for without in omissions], workers, quick=True)


def adapt(start: Ensemble, dataset: Dataset, workers: Workers) -> Ensemble:
    """Move a forecaster towards these meetings, as far as a held-back part of them rewards."""
    check_enough(dataset, LEAST_TO_ADAPT, "learn from")
    recipe = _best_recipe(start, dataset, workers)
    emphasis = np.ones(len(dataset.examples.sizes))
    tasks = [
        partial(fit_network, dataset.examples, emphasis, start.scaling, recipe, seed, network)
        for seed, network in enumerate(start.networks)
    ]
    return Ensemble(start.scaling, workers.run("Training", tasks))


def _train(
    dataset: Dataset,
    choices: Sequence[tuple[NDArray[np.bool_], Patterns]],
    workers: Workers,
    *,
    quick: bool = False,
) -> list[Ensemble]:
    """A new forecaster for each choice of rows to learn from and features to leave out."""
    examples = dataset.examples
    recipe = RECIPE._replace(steps=RECIPE.steps // 2) if quick else RECIPE
    seeds = range(1 if quick else NETWORKS)
    scalings, tasks = [], []
    for rows, without in choices:
        emphasis = _emphasis(dataset, rows)
        scaling = scaling_for(examples.features[_typical_rows(examples, emphasis)], without)
        fit = partial(fit_network, examples, emphasis, scaling, recipe)
        tasks += [partial(fit, seed) for seed in seeds]
        scalings.append(scaling)
    networks = iter(workers.run("Training", tasks))
    return [Ensemble(scaling, [next(networks) for _ in seeds]) for scaling in scalings]


def _typical_rows(examples: Examples, emphasis: Floats) -> NDArray[np.intp]:
    """One person of each of many moments, or crowds would make every small group look extreme."""
    rng = np.random.default_rng(0)
    moments = rng.choice(len(emphasis), _SCALING_ROWS, p=emphasis / emphasis.sum())
    return np.flatnonzero(examples.seat == 0)[moments] + rng.integers(examples.sizes[moments])


def _best_recipe(start: Ensemble, dataset: Dataset, workers: Workers) -> Recipe:
    """A nudge in proportion to the evidence, unless a firmer recipe is better beyond luck.

    A few meetings are easily learnt by heart, and the forecaster is then worse on the next one.
    """
    examples, windows = dataset.examples, windows_in(dataset)
    nudge = Recipe(steps=150, moments=32, rate=min(_NUDGE_A_WINDOW * windows, _MOST_NUDGE))
    # The last quarter is held back, and the rows whose outcomes reach into it are not learnt from.
    cut = np.flatnonzero(examples.seat == 0)[len(examples.sizes) * 3 // 4]
    is_later = np.arange(len(examples.acts)) >= cut
    reach = WINDOW_ACTS * examples.future.shape[1]
    reaches = (dataset.origin == dataset.origin[cut]) & (examples.acts + reach > examples.acts[cut])
    emphasis = _emphasis(dataset, ~is_later & ~reaches)
    if not emphasis.any():
        return nudge

    recipes = (nudge, *_FIRMER)
    fit = partial(fit_network, examples, emphasis, start.scaling, seed=0, start=start.networks[0])
    networks = workers.run("Trying recipes", [partial(fit, recipe) for recipe in recipes])
    later = examples.where(is_later)
    errors = [
        np.nanmean(mse(Ensemble(start.scaling, [network]).predict(later).acts, later.future))
        for network in networks
    ]
    errors[0] *= 1 - _LUCK / np.sqrt(windows)
    return recipes[np.argmin(errors)]


def _emphasis(dataset: Dataset, rows: NDArray[np.bool_]) -> Floats:
    """How often to draw each moment: never, unless its rows are among these.

    Each corpus, and each form within it, has a set part, however many moments it has.
    """
    firsts = dataset.examples.seat == 0
    origin, is_drawn = dataset.origin[firsts], rows[firsts]
    moments: Counter[tuple[str, str]] = Counter()
    for index, count in enumerate(np.bincount(origin[is_drawn]).tolist()):
        moments[dataset.origins[index][:2]] += count
    weights = {}
    for (corpus, form), count in (+moments).items():
        forms = sum(FORMS[other].emphasis for each, other in +moments if each == corpus)
        weights[corpus, form] = _EMPHASIS.get(corpus, 1) * FORMS[form].emphasis / forms / count
    of_origin = np.array([weights.get(each[:2], 0) for each in dataset.origins])
    emphasis: Floats = of_origin[origin] * is_drawn
    return emphasis

"""How well the default forecaster does on meetings that it has not seen."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from assistant.evaluation.baselines import baselines_for
from assistant.evaluation.corpora import AMI, PAPER_SIZED_TEST
from assistant.evaluation.dataset import Dataset
from assistant.evaluation.forms import FORMS
from assistant.evaluation.scores import (
    coverage,
    interval_score,
    r2,
    resampled_r2,
    worst_band,
    worst_tenth,
)
from assistant.evaluation.tables import BY_LAG, Table, cells
from assistant.evaluation.training import train_folds
from assistant.evaluation.workers import Workers
from assistant.forecast.distribution import Prediction
from assistant.forecast.ensemble import Ensemble
from assistant.forecast.examples import UNKNOWN
from assistant.forecast.features import FAMILIES
from assistant.forecast.history import Floats

DEFAULT, PAPER = "default", "the paper's method"


def out_of_fold(dataset: Dataset, by_fold: Sequence[Ensemble]) -> Prediction:
    """Each row's forecast by the model for its fold."""
    folds = dataset.folds
    parts = [by_fold[f].predict(dataset.examples.where(folds == f)) for f in np.unique(folds)]
    places = np.argsort(np.argsort(folds, kind="stable"))
    return Prediction._make(column[places] for column in Prediction.join(parts))


def ami_acts(dataset: Dataset) -> Dataset:
    """The paper's examples."""
    return dataset.where(dataset.having(corpus=AMI, form="acts") & dataset.examples.is_scored)


def accuracy_table(title: str, scored: Dataset, methods: Mapping[str, Floats]) -> Table:
    """R² of some methods' forecasts, beside the baselines'."""
    baselines = baselines_for(scored.examples, scored.folds)
    forecasts = {**methods, **{name: baseline.acts for name, baseline in baselines.items()}}
    rows = [[name, *cells(r2(acts, scored.examples.future))] for name, acts in forecasts.items()]
    return Table(title, ["Method", *BY_LAG], rows)


def headline_tables(scored: Dataset, default: Floats, paper: Floats) -> Iterator[Table]:
    """The default forecaster beside the paper's method, on the same examples and folds."""
    future, methods = scored.examples.future, {DEFAULT: default, PAPER: paper}
    yield accuracy_table("Pooled R² on the five AMI folds", scored, methods)

    draws = {name: resampled_r2(acts, future, scored.groups) for name, acts in methods.items()}
    draws["the difference"] = draws[DEFAULT] - draws[PAPER]
    rows = [
        [name, *map(" to ".join, map(cells, np.percentile(values, (2.5, 97.5), axis=0).T))]
        for name, values in draws.items()
    ]
    yield Table("95% bootstrap intervals for that R², over groups", ["Method", *BY_LAG], rows)

    unused = np.isin(scored.groups, list(PAPER_SIZED_TEST))
    rows = [[name, *cells(r2(acts[unused], future[unused]))] for name, acts in methods.items()]
    title = "The same forecasts' R² on the groups of paper_sized_test alone"
    yield Table(title, ["Method", *BY_LAG], rows)


def ablation_table(dataset: Dataset, workers: Workers) -> Table:
    """What each family of features is worth, to smaller forecasters that are quick to train."""
    omissions = {
        "all": (),
        **{f"without {family}": (f"{family}.*",) for family in FAMILIES},
        "shares alone": tuple(f"{family}.*" for family in FAMILIES),
    }
    scored, rows = ami_acts(dataset), []
    for name, without in omissions.items():
        by_fold = train_folds(dataset, workers, without, quick=True)
        rows.append([name, *cells(r2(out_of_fold(scored, by_fold).acts, scored.examples.future))])
    return Table("Pooled R² on the five AMI folds, by features used", ["Features", *BY_LAG], rows)


def robustness_tables(dataset: Dataset, by_fold: Sequence[Ensemble]) -> Iterator[Table]:
    """Accuracy and calibration on every form of every corpus."""
    scored = dataset.scored()
    conditions = {}
    for corpus in dict.fromkeys(origin.corpus for origin in scored.origins):
        for name, form in FORMS.items():
            if (rows := scored.having(corpus=corpus, form=name)).any():
                part = scored.where(rows)
                conditions[f"{corpus}, {form.title}"] = part, out_of_fold(part, by_fold)

    margins = []
    for name, (part, prediction) in conditions.items():
        future = part.examples.future
        baselines = baselines_for(part.examples, part.folds).values()
        best = np.max([r2(baseline.acts, future) for baseline in baselines], axis=0)
        pairs = zip(cells(r2(prediction.acts, future)), cells(best), strict=True)
        margins.append([name, *(f"{own} ({plain})" for own, plain in pairs)])
    title = "R² on unseen meetings (and the best of the three baselines at that lag)"
    yield Table(title, ["Meetings", *BY_LAG], margins)
    yield calibration_table(conditions, "Meetings")


def calibration_table(conditions: Mapping[str, tuple[Dataset, Prediction]], of: str) -> Table:
    header = [
        of,
        "Coverage, worst lag",
        "Interval score",
        "Best baseline's",
        "Lags won",
        "p_silent, worst tenth",
        "Worst band",
        "p_quiet, worst tenth",
    ]
    rows = [[name, *_calibration(*condition)] for name, condition in conditions.items()]
    return Table("Calibration of the 80% interval and the chances", header, rows)


def _calibration(scored: Dataset, prediction: Prediction) -> list[str]:
    future, quiet = scored.examples.future, scored.examples.quiet
    own = interval_score(prediction.low, prediction.high, future)
    baselines = baselines_for(scored.examples, scored.folds).values()
    best = np.min([interval_score(each.low, each.high, future) for each in baselines], axis=0)
    known = future != UNKNOWN
    gaps = (
        worst_tenth(prediction.p_silent[known], future[known] == 0),
        worst_band(prediction.p_silent[known], future[known] == 0),
        worst_tenth(prediction.p_quiet[quiet != UNKNOWN], quiet[quiet != UNKNOWN] == 1),
    )
    return [
        *cells([np.nanmin(coverage(prediction.low, prediction.high, future))], ".1%"),
        *cells([np.nanmean(own), np.nanmean(best)], ".2f"),
        f"{(own < best).sum()} of {known.any(axis=0).sum()}",
        *cells(gaps),
    ]

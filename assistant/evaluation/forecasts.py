"""How well the default forecaster does on unseen meetings of the kinds that it has learnt from."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from assistant.evaluation.baselines import baselines_for
from assistant.evaluation.corpora import AMI, CALLS
from assistant.evaluation.dataset import Dataset
from assistant.evaluation.forms import PLAIN, SERIES
from assistant.evaluation.scores import r2, resampled_r2
from assistant.evaluation.tables import BY_LAG, Table, cells
from assistant.evaluation.training import train_quickly
from assistant.evaluation.workers import Workers
from assistant.forecast.distribution import Prediction
from assistant.forecast.ensemble import Ensemble
from assistant.forecast.features import FAMILIES, columns
from assistant.forecast.history import Floats

DEFAULT, PAPER, GIVEN = "default", "the paper's method", "--model"


def out_of_fold(dataset: Dataset, by_fold: Sequence[Ensemble]) -> Prediction:
    """Each row's forecast by the model for its fold."""
    folds = dataset.folds
    parts = [by_fold[f].predict(dataset.examples.where(folds == f)) for f in np.unique(folds)]
    places = np.argsort(np.argsort(folds, kind="stable"))
    return Prediction._make(column[places] for column in Prediction.join(parts))


def accuracy_table(title: str, scored: Dataset, methods: Mapping[str, Floats]) -> Table:
    """R² of some methods' forecasts, beside the baselines'."""
    baselines = baselines_for(scored.examples, scored.folds)
    forecasts = {**methods, **{name: baseline.acts for name, baseline in baselines.items()}}
    rows = [[name, *cells(r2(acts, scored.examples.future))] for name, acts in forecasts.items()]
    return Table(title, ["Method", *BY_LAG], rows)


def fold_tables(
    corpus: str, scored: Dataset, default: Floats, others: Mapping[str, Floats]
) -> Iterator[Table]:
    """The default forecaster beside other methods, on the same examples and folds."""
    future = scored.examples.future
    yield accuracy_table(
        f"Pooled R² on the five folds of {corpus}", scored, {DEFAULT: default, **others}
    )

    own = resampled_r2(default, future, scored.groups)
    draws = {DEFAULT: own} | {
        f"less {name}": own - resampled_r2(acts, future, scored.groups)
        for name, acts in others.items()
    }
    rows = [
        [name, *map(" to ".join, map(cells, np.percentile(values, (2.5, 97.5), axis=0).T))]
        for name, values in draws.items()
    ]
    yield Table("95% bootstrap intervals for that R², over groups", ["Method", *BY_LAG], rows)


def series_table(dataset: Dataset, by_fold: Sequence[Ensemble]) -> Table:
    """What the earlier meetings of a series are worth, in its later meetings."""
    rows = []
    for corpus in dataset.corpora:
        scored = dataset.scored(corpus=corpus, form=SERIES)
        if not len(scored.origin):
            continue
        told = scored.examples
        # Outside a series these features are 0, and the usual share is an even one.
        features = told.features * ~columns("series.*")
        features[:, columns("shares.guide.2")] = 1 / told.people[:, None]
        for name, examples in ("with", told), ("without", told._replace(features=features)):
            acts = out_of_fold(scored._replace(examples=examples), by_fold).acts
            rows.append([f"{corpus}, {name} them", *cells(r2(acts, told.future))])
    return Table(
        "Pooled R², with and without a series' earlier meetings", ["Meetings", *BY_LAG], rows
    )


def ablation_table(dataset: Dataset, workers: Workers) -> Table:
    """What each family of features is worth, to smaller forecasters that are quick to train."""
    families = [family for family in FAMILIES if family != "series"]  # it has a table of its own
    omissions = {
        "all": (),
        **{f"without {family}": (f"{family}.*",) for family in families},
        "shares alone": tuple(f"{family}.*" for family in families),
    }
    is_tested = dataset.folds >= 3
    models = train_quickly(dataset, ~is_tested, list(omissions.values()), workers)
    corpora = [corpus for corpus in (AMI, CALLS) if corpus in dataset.corpora]
    tests = [dataset.scored(corpus=corpus, form=PLAIN) for corpus in corpora]
    tested = [test.examples.where(test.folds >= 3) for test in tests]
    rows = [
        [name, *(c for e in tested for c in cells(r2(model.predict(e).acts, e.future)[[0, -1]]))]
        for name, model in zip(omissions, models, strict=True)
    ]
    header = ["Features", *(f"{corpus}, lag {lag}" for corpus in corpora for lag in (1, 5))]
    return Table("R² on the last two folds, by features used", header, rows)

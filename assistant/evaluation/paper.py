"""The experiment of Murray (2019), "Graph-Based Prediction of Meeting Participation"."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression

from assistant.errors import InputError
from assistant.evaluation.baselines import SAME_AS_NOW
from assistant.evaluation.corpora import FOLDS, PAPER_SIZED_TEST
from assistant.evaluation.dataset import Dataset
from assistant.evaluation.scores import known_mean, mse, r2
from assistant.evaluation.tables import BY_LAG, Table, cells
from assistant.evaluation.workers import Workers
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.history import Floats
from assistant.forecast.paper import ESTIMATORS, boosting
from assistant.measures.features import FEATURES, LANGUAGE_FEATURES, TURN_FEATURES

_PUBLISHED_R2 = (0.35, 0.17, 0.11, 0.08, 0.08)
_LINEAR, _BOOSTING = "linear regression", "gradient boosting"
_MODELS: dict[str, Callable[[], Any]] = {
    _LINEAR: LinearRegression,
    "random forest": partial(RandomForestRegressor, ESTIMATORS, random_state=0),
    _BOOSTING: boosting,
}
_FEATURE_SETS = {"all 25": FEATURES, "turn-taking": TURN_FEATURES, "language": LANGUAGE_FEATURES}


class _Run(NamedTuple):
    acts: Floats  # test example, lag
    importances: list[Floats]  # by lag; empty arrays for linear regression


def paper_tables(dataset: Dataset, workers: Workers) -> Iterator[Table]:
    """The paper's figures, on a split with its numbers of examples."""
    dataset = dataset.scored()
    is_test = np.isin(dataset.groups, list(PAPER_SIZED_TEST))
    if is_test.all() or not is_test.any():
        raise InputError("bad_corpus", "the archive lacks the paper's training or test groups")
    train, test = dataset.examples.where(~is_test), dataset.examples.where(is_test)
    counts = [
        [name, *cells((examples.future != UNKNOWN).sum(axis=0), ",d")]
        for name, examples in (("training", train), ("test", test))
    ]
    yield Table("The paper's experiment: examples (paper_sized_test)", ["Set", *BY_LAG], counts)

    keys = [(features, model) for features in _FEATURE_SETS for model in _MODELS]
    tasks = [partial(_run, model, _FEATURE_SETS[features], train, test) for features, model in keys]
    runs = dict(zip(keys, workers.run("Fitting the paper's models", tasks), strict=True))
    baselines = {
        "training mean": np.broadcast_to(known_mean(train.future, train.future), test.future.shape),
        "same as now": np.broadcast_to(test.past[:, [SAME_AS_NOW]], test.future.shape),
    }
    forecasts = {key: run.acts for key, run in runs.items()}
    forecasts |= {("baseline", name): acts for name, acts in baselines.items()}
    header = ["Features", "Model", *BY_LAG]
    rows = [[*key, *cells(mse(acts, test.future), ".2f")] for key, acts in forecasts.items()]
    yield Table("The paper's experiment: mean squared error", header, rows)
    rows = [[*key, *cells(r2(acts, test.future))] for key, acts in forecasts.items()]
    rows.append(["published", _BOOSTING, *cells(_PUBLISHED_R2, ".2f")])
    yield Table("The paper's experiment: R²", header, rows)

    best = {model: runs["all 25", model].acts for model in (_LINEAR, _BOOSTING)}
    yield _significance(best, baselines, test, dataset.groups[is_test])
    yield _importances(runs["all 25", _BOOSTING])
    yield _lingcent(train)


def paper_out_of_fold(scored: Dataset, workers: Workers) -> Floats:
    """The paper's method's forecast for each row, learnt from the other folds."""
    examples, held_out = scored.examples, [scored.folds == fold for fold in range(FOLDS)]
    tasks = [
        partial(_run, _BOOSTING, FEATURES, examples.where(~rows), examples.where(rows))
        for rows in held_out
    ]
    acts = np.empty(examples.future.shape)
    for rows, run in zip(held_out, workers.run("Fitting the paper's method", tasks), strict=True):
        acts[rows] = run.acts
    return acts


def _run(model: str, features: Sequence[str], train: Examples, test: Examples) -> _Run:
    columns = [FEATURES.index(feature) for feature in features]
    known, unseen = (examples.features[:, columns].astype(float) for examples in (train, test))
    fitted = [
        _MODELS[model]().fit(known[future != UNKNOWN], future[future != UNKNOWN])
        for future in train.future.T
    ]
    return _Run(
        np.column_stack([each.predict(unseen) for each in fitted]),
        [getattr(each, "feature_importances_", np.empty(0)) for each in fitted],
    )


def _significance(
    models: dict[str, Floats],
    baselines: dict[str, Floats],
    test: Examples,
    groups: NDArray[np.str_],
) -> Table:
    """One group's examples are not independent, so the test by groups is the one to trust."""
    rows = []
    for model, acts in models.items():
        for baseline, plain in baselines.items():
            gains = (plain - test.future) ** 2 - (acts - test.future) ** 2
            by_group = [
                known_mean(gains[groups == g], test.future[groups == g]) for g in np.unique(groups)
            ]
            by_example = np.where(test.future != UNKNOWN, gains, np.nan)
            for unit, sample in (("examples", by_example), ("groups", np.array(by_group))):
                chances = stats.ttest_1samp(sample, 0, nan_policy="omit").pvalue
                rows.append([model, baseline, unit, *cells(chances, ".1e")])
    title = "The paper's experiment: p of paired t-tests on squared errors"
    return Table(title, ["Model", "Against", "Over", *BY_LAG], rows)


def _importances(run: _Run) -> Table:
    def top_ten(shares: Floats) -> list[str]:
        return [f"{FEATURES[index]} {shares[index]:.3f}" for index in np.argsort(-shares)[:10]]

    rows = zip(top_ten(run.importances[0]), top_ten(run.importances[-1]), strict=True)
    title = "The paper's experiment: most important features in gradient boosting"
    return Table(title, [BY_LAG[0], BY_LAG[-1]], list(rows))


def _lingcent(train: Examples) -> Table:
    known = train.where(train.future[:, -1] != UNKNOWN)
    centrality = known.features[:, FEATURES.index("lingcent_targspeaker")]
    found = stats.spearmanr(centrality, known.future[:, -1])
    rows = [
        ["training set", f"{found.statistic:.3f}", f"{found.pvalue:.1e}"],
        ["published", "0.04", "< 0.001"],
    ]
    title = "The paper's experiment: lingcent_targspeaker against acts at lag 5"
    return Table(title, ["Source", "Spearman's rho", "p"], rows)

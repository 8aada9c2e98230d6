"""How well the forecaster does on a kind of meeting that it has never seen, as users' will be."""

from collections.abc import Iterator, Mapping

import numpy as np

from assistant.evaluation.baselines import baselines_for
from assistant.evaluation.dataset import Dataset
from assistant.evaluation.forms import FORMS, PLAIN
from assistant.evaluation.scores import coverage, interval_score, r2, worst_tenth
from assistant.evaluation.tables import BY_LAG, Table, cells
from assistant.forecast.distribution import Prediction
from assistant.forecast.ensemble import Ensemble
from assistant.forecast.examples import UNKNOWN

Conditions = Mapping[str, tuple[Dataset, Prediction]]


def unseen_tables(dataset: Dataset, without: Mapping[str, Ensemble]) -> Iterator[Table]:
    """Each corpus as it was transcribed, by the model that was trained `without` it."""
    conditions = {}
    for corpus, model in without.items():
        scored = dataset.scored(corpus=corpus, form=PLAIN)
        conditions[corpus] = scored, model.predict(scored.examples)
    if conditions:
        yield _like_for_like(dataset.scored(form=PLAIN), conditions)
    yield margin_table("R² on each corpus left out", conditions)
    yield calibration_table(conditions, "Corpus")


def form_table(dataset: Dataset, without: Mapping[str, Ensemble]) -> Table:
    conditions = {}
    for corpus, model in without.items():
        for name, form in FORMS.items():
            scored = dataset.scored(corpus=corpus, form=name)
            if len(scored.origin):
                conditions[f"{corpus}, {form.title}"] = scored, model.predict(scored.examples)
    return margin_table("R² on each corpus left out, in each form", conditions)


def margin_table(title: str, conditions: Conditions) -> Table:
    rows = []
    for name, (scored, prediction) in conditions.items():
        future = scored.examples.future
        baselines = baselines_for(scored.examples, scored.folds).values()
        best = np.max([r2(baseline.acts, future) for baseline in baselines], axis=0)
        pairs = zip(cells(r2(prediction.acts, future)), cells(best), strict=True)
        rows.append([name, *(f"{own} ({plain})" for own, plain in pairs)])
    return Table(
        f"{title} (and that of the best baseline fitted to those meetings)",
        ["Meetings", *BY_LAG],
        rows,
    )


def calibration_table(conditions: Conditions, of: str) -> Table:
    header = [
        of,
        "Coverage",
        "Interval score",
        "Best baseline's",
        "p_silent off by",
        "p_quiet off by",
    ]
    rows = [[name, *_calibration(*condition)] for name, condition in conditions.items()]
    return Table("Calibration of the 80% interval and the chances", header, rows)


def _like_for_like(scored: Dataset, conditions: Conditions) -> Table:
    """Against baselines that, like the model, have learnt from the other corpora alone."""
    numbers = np.array([scored.corpora.index(origin.corpus) for origin in scored.origins])
    baselines = baselines_for(scored.examples, numbers[scored.origin]).values()
    rows = []
    for corpus, (own, prediction) in conditions.items():
        future, is_own = own.examples.future, scored.having(corpus=corpus)
        best = np.max([r2(baseline.acts[is_own], future) for baseline in baselines], axis=0)
        rows.append([corpus, *cells(r2(prediction.acts, future) - best, "+.3f")])
    title = "R² on each corpus left out, less that of the best baseline fitted to the others"
    return Table(title, ["Corpus", *BY_LAG], rows)


def _calibration(scored: Dataset, prediction: Prediction) -> list[str]:
    future, quiet = scored.examples.future, scored.examples.quiet
    own = interval_score(prediction.low, prediction.high, future)
    baselines = baselines_for(scored.examples, scored.folds).values()
    best = np.min([interval_score(each.low, each.high, future) for each in baselines], axis=0)
    covered = coverage(prediction.low, prediction.high, future)
    known = future != UNKNOWN
    gaps = (
        worst_tenth(prediction.p_silent[known], future[known] == 0),
        worst_tenth(prediction.p_quiet[quiet != UNKNOWN], quiet[quiet != UNKNOWN] == 1),
    )
    return [
        " to ".join(cells([np.nanmin(covered), np.nanmax(covered)], ".1%")),
        *cells([np.nanmean(own), np.nanmean(best)], ".2f"),
        *cells(gaps),
    ]

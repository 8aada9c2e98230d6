"""Everything that `evaluate` can run, each experiment yielding its tables as they are ready."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from assistant.encoders import load_encoder
from assistant.errors import InputError
from assistant.evaluation import forecasts, unseen
from assistant.evaluation.alerts_tables import alert_tables
from assistant.evaluation.cache import Cache
from assistant.evaluation.chapters import chapter_tables
from assistant.evaluation.corpora import AMI, CALLS, FOLDS, CorpusMeeting
from assistant.evaluation.dataset import Dataset, corpus_dataset, own_dataset, paper_dataset
from assistant.evaluation.forecasts import DEFAULT, GIVEN, PAPER
from assistant.evaluation.forms import PLAIN
from assistant.evaluation.mishearing import mishearing_table
from assistant.evaluation.paper import paper_out_of_fold, paper_tables
from assistant.evaluation.tables import Table
from assistant.evaluation.training import (
    LEAST_TO_ADAPT,
    adapt,
    check_enough,
    train_folds,
    train_without_each,
    windows_in,
)
from assistant.evaluation.workers import Workers
from assistant.forecast import Model, load_ensemble, load_forecaster
from assistant.forecast.distribution import Prediction
from assistant.forecast.ensemble import Ensemble
from assistant.messages import Message


class CorpusExperiments:
    """Examples are gathered, and models trained, only once and only when they are needed."""

    def __init__(
        self,
        meetings: Sequence[CorpusMeeting],
        workers: Workers,
        cache: Cache | None = None,
        model: Ensemble | None = None,
    ) -> None:
        """`model` is scored as it is, beside those that are trained here."""
        if len({meeting.group for meeting in meetings if meeting.corpus == AMI}) < FOLDS:
            raise InputError("bad_corpus", f"the archive holds fewer than {FOLDS} AMI groups")
        self._meetings = meetings
        self._workers = workers
        self._cache = cache
        self._folder = cache.root if cache else None
        self._model = model

    def paper(self) -> Iterator[Table]:
        yield from paper_tables(self._paper_dataset, self._workers)

    def forecasts(self) -> Iterator[Table]:
        for corpus in (each for each in (AMI, CALLS) if each in self._dataset.corpora):
            scored, others = self._dataset.scored(corpus=corpus, form=PLAIN), {}
            if corpus == AMI:
                others[PAPER] = paper_out_of_fold(self._paper_dataset.scored(), self._workers)
            if self._model:
                others[GIVEN] = self._model.predict(scored.examples).acts
            default = forecasts.out_of_fold(scored, self._by_fold).acts
            yield from forecasts.fold_tables(corpus, scored, default, others)
        yield forecasts.series_table(self._dataset, self._by_fold)

    def unseen(self) -> Iterator[Table]:
        yield from unseen.unseen_tables(self._dataset, self._without)

    def robustness(self) -> Iterator[Table]:
        yield unseen.form_table(self._dataset, self._without)

    def mishearing(self) -> Iterator[Table]:
        yield mishearing_table(self._meetings, self._without, self._workers)

    def ablation(self) -> Iterator[Table]:
        yield forecasts.ablation_table(self._dataset, self._workers)

    def alerts(self) -> Iterator[Table]:
        load_encoder()  # so that a missing one is told of before any training
        yield from alert_tables(self._meetings, self._workers, self._unseen_by, self._folder)

    def chapters(self) -> Iterator[Table]:
        yield from chapter_tables(self._meetings, self._workers, self._folder)

    def _unseen_by(self, meeting: CorpusMeeting) -> Ensemble:
        return self._without.get(meeting.corpus) or self._by_fold[meeting.fold]

    @cached_property
    def _paper_dataset(self) -> Dataset:
        return paper_dataset(self._meetings, self._workers, self._cache)

    @cached_property
    def _dataset(self) -> Dataset:
        return corpus_dataset(self._meetings, self._workers, self._cache)

    @cached_property
    def _by_fold(self) -> list[Ensemble]:
        return self._trained(train_folds, FOLDS)

    @cached_property
    def _without(self) -> dict[str, Ensemble]:
        """For each corpus, a model that has not seen it. AMI alone leaves none to learn from."""
        corpora = self._dataset.corpora
        if len(corpora) == 1:
            return {}
        return dict(zip(corpora, self._trained(train_without_each, len(corpora)), strict=True))

    def _trained(
        self, train: Callable[[Dataset, Workers], list[Ensemble]], count: int
    ) -> list[Ensemble]:
        make = partial(train, self._dataset, self._workers)
        if self._cache is None:
            return make()
        return self._cache.models(train.__name__, count, self._dataset.examples, make)


def own_tables(
    meetings: Sequence[Sequence[Message]], model: Model | None, workers: Workers
) -> Iterator[Table]:
    """The shipped forecasters on a user's meetings, with `model` or else with adapted ones."""
    dataset = own_dataset(meetings, workers)
    check_enough(dataset, 1, "score a forecast")
    scored = dataset.scored()
    paper_examples = own_dataset(meetings, workers, paper=True).scored().examples

    def predict(model: Model) -> Prediction:
        return model.predict(scored.examples if isinstance(model, Ensemble) else paper_examples)

    shipped = load_ensemble()
    predictions = {DEFAULT: predict(shipped)}
    others = [dataset.where(dataset.folds != fold) for fold in np.unique(dataset.folds)]
    if model is not None:
        predictions[GIVEN] = predict(model)
    elif min(map(windows_in, others)) >= LEAST_TO_ADAPT:
        by_fold = [adapt(shipped, other, workers) for other in others]
        predictions["adapted to the other meetings"] = forecasts.out_of_fold(scored, by_fold)
    predictions[PAPER] = predict(load_forecaster("paper"))

    title = f"R² on {windows_in(dataset):,} windows of these meetings"
    yield forecasts.accuracy_table(title, scored, {n: p.acts for n, p in predictions.items()})
    yield unseen.calibration_table({n: (scored, p) for n, p in predictions.items()}, "Method")

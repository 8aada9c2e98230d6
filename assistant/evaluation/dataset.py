"""Many meetings' examples in one table, each row knowing where it came from."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.evaluation.cache import Cache
from assistant.evaluation.corpora import AMI, FOLDS, CorpusMeeting
from assistant.evaluation.forms import FORMS
from assistant.evaluation.recorder import record, record_paper
from assistant.evaluation.workers import Workers
from assistant.forecast.examples import Examples
from assistant.limits import WINDOW_ACTS
from assistant.messages import Message, Utterance

OWN = "transcripts"  # the corpus that a user's own meetings belong to

_MOST_ROWS = 500_000
_CHARS_AN_ACT = 50  # roughly


class Origin(NamedTuple):
    corpus: str
    form: str
    group: str
    fold: int


class Dataset(NamedTuple):
    examples: Examples
    origins: list[Origin]  # one for each form of each meeting
    origin: NDArray[np.intp]  # of each row

    @classmethod
    def of(cls, parts: Sequence[tuple[Origin, Examples]]) -> "Dataset":
        origin = np.repeat(np.arange(len(parts)), [len(examples.acts) for _, examples in parts])
        return cls(Examples.join([e for _, e in parts]), [o for o, _ in parts], origin)

    def where(self, rows: NDArray[np.bool_]) -> "Dataset":
        return Dataset(self.examples.where(rows), self.origins, self.origin[rows])

    def scored(self) -> "Dataset":
        return self.where(self.examples.is_scored)

    def having(self, **fields: object) -> NDArray[np.bool_]:
        """The rows whose origin has all these values, as in `having(form="acts")`."""
        fits = [fields.items() <= origin._asdict().items() for origin in self.origins]
        return np.array(fits)[self.origin]

    @property
    def folds(self) -> NDArray[np.intp]:
        return np.array([origin.fold for origin in self.origins])[self.origin]

    @property
    def groups(self) -> NDArray[np.str_]:
        return np.array([origin.group for origin in self.origins])[self.origin]


def corpus_dataset(
    meetings: Sequence[CorpusMeeting], workers: Workers, cache: Cache | None, *, paper: bool = False
) -> Dataset:
    """Every meeting in every form or, with the paper's features, AMI's as they are."""
    if paper:
        meetings = [meeting for meeting in meetings if meeting.corpus == AMI]
    tasks = [partial(_corpus_examples, meeting, cache, paper=paper) for meeting in meetings]
    title = "Measuring graphs" if paper else "Gathering examples"
    return Dataset.of([part for parts in workers.run(title, tasks) for part in parts])


def own_dataset(
    meetings: Sequence[Sequence[Message]], workers: Workers, *, paper: bool = False
) -> Dataset:
    """A user's meetings as they are. Nothing of them is cached."""
    recorder = record_paper if paper else partial(record, every=_spacing(meetings))
    title = "Measuring graphs" if paper else "Gathering examples"
    recorded = workers.run(title, [partial(recorder, messages) for messages in meetings])
    usable = [examples for examples in recorded if len(examples.acts)] or recorded
    return Dataset.of([(Origin(OWN, "acts", str(n), n % FOLDS), e) for n, e in enumerate(usable)])


def _spacing(meetings: Sequence[Sequence[Message]]) -> int:
    """Acts between examples: few for a few meetings, and more where memory would run short."""
    rows = 0
    for messages in meetings:
        said = [message for message in messages if isinstance(message, Utterance)]
        acts = sum(1 + len(utterance.text) // _CHARS_AN_ACT for utterance in said)
        rows += acts * len({getattr(message, "speaker", None) for message in messages})
    return next((every for every in (2, 4, 10) if rows / every < _MOST_ROWS), WINDOW_ACTS)


def _corpus_examples(
    meeting: CorpusMeeting, cache: Cache | None, *, paper: bool
) -> list[tuple[Origin, Examples]]:
    parts = []
    for name in ["acts"] if paper else FORMS:
        form = FORMS[name]
        speech = list(meeting.segments) if form.from_segments else meeting.speech
        key = meeting.id, speech, name, paper
        examples = cache.read(*key) if cache else None
        if examples is None:
            recorder = record_paper if paper else partial(record, every=form.every)
            versions = list(map(recorder, form.versions(speech, seed=meeting.id)))
            examples = Examples.join(versions or [recorder([])])
            if cache:
                cache.write(examples, *key)
        parts.append((Origin(meeting.corpus, name, meeting.group, meeting.fold), examples))
    return parts

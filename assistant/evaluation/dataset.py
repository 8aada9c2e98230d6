"""Many meetings' examples in one table, each row knowing where it came from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.evaluation.cache import Cache
from assistant.evaluation.corpora import AMI, FOLDS, CorpusMeeting
from assistant.evaluation.forms import FORMS, PLAIN, Form
from assistant.evaluation.recorder import acts_in, record, record_paper
from assistant.evaluation.reshape import Speech
from assistant.evaluation.workers import Workers
from assistant.forecast.examples import Examples
from assistant.limits import WINDOW_ACTS
from assistant.messages import Describe, Message, Utterance
from assistant.recording import as_recorded
from assistant.series.usual import usual_shares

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

    def scored(self, **fields: object) -> "Dataset":
        """The rows that are scored, among those `having` these values."""
        return self.where(self.examples.is_scored & self.having(**fields))

    def having(self, **fields: object) -> NDArray[np.bool_]:
        """The rows whose origin has all these values, as in `having(form=PLAIN)`."""
        fits = [fields.items() <= origin._asdict().items() for origin in self.origins]
        return np.array(fits)[self.origin]

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(origin.corpus for origin in self.origins))

    @property
    def folds(self) -> NDArray[np.intp]:
        return np.array([origin.fold for origin in self.origins])[self.origin]

    @property
    def groups(self) -> NDArray[np.str_]:
        return np.array([origin.group for origin in self.origins])[self.origin]


def corpus_dataset(
    meetings: Sequence[CorpusMeeting], workers: Workers, cache: Cache | None
) -> Dataset:
    """Every meeting in every form."""
    tasks = [
        partial(_corpus_examples, meeting, usual, cache)
        for meeting, usual in zip(meetings, usual_shares_in(meetings), strict=True)
    ]
    return Dataset.of(
        [part for parts in workers.run("Gathering examples", tasks) for part in parts]
    )


def paper_dataset(
    meetings: Sequence[CorpusMeeting], workers: Workers, cache: Cache | None
) -> Dataset:
    """AMI's meetings as they are, with the paper's features."""
    ami = [meeting for meeting in meetings if meeting.corpus == AMI]
    tasks = [
        partial(_cached, partial(record_paper, as_recorded(each.speech)), cache, each.speech)
        for each in ami
    ]
    origins = (Origin(AMI, PLAIN, each.group, each.fold) for each in ami)
    return Dataset.of(list(zip(origins, workers.run("Measuring graphs", tasks), strict=True)))


def usual_shares_in(meetings: Sequence[CorpusMeeting]) -> Iterator[dict[str, float]]:
    """For each meeting, people's shares of the acts in the earlier meetings of its series."""
    series: defaultdict[tuple[str, str | None], list[dict[str, float]]] = defaultdict(list)
    for meeting in meetings:
        earlier = series[meeting.corpus, meeting.series]
        yield usual_shares(earlier)
        if meeting.series:
            acts = Counter(each.speaker for each in acts_in(meeting.speech)[1] if each.opens)
            earlier.append({name: count / acts.total() for name, count in acts.items()})


def own_dataset(
    meetings: Sequence[Sequence[Message]], workers: Workers, *, paper: bool = False
) -> Dataset:
    """A user's meetings as they are. Nothing of them is cached."""
    recorder = record_paper if paper else partial(record, every=_spacing(meetings))
    title = "Measuring graphs" if paper else "Gathering examples"
    recorded = workers.run(title, [partial(recorder, messages) for messages in meetings])
    usable = [examples for examples in recorded if len(examples.acts)] or recorded
    return Dataset.of([(Origin(OWN, PLAIN, str(n), n % FOLDS), e) for n, e in enumerate(usable)])


def _spacing(meetings: Sequence[Sequence[Message]]) -> int:
    """Acts between examples: few for a few meetings, and more where memory would run short."""
    rows = 0
    for messages in meetings:
        said = [message for message in messages if isinstance(message, Utterance)]
        acts = sum(1 + len(utterance.text) // _CHARS_AN_ACT for utterance in said)
        rows += acts * len({getattr(message, "speaker", None) for message in messages})
    return next((every for every in (2, 4, 10) if rows / every < _MOST_ROWS), WINDOW_ACTS)


def _corpus_examples(
    meeting: CorpusMeeting, usual: dict[str, float], cache: Cache | None
) -> list[tuple[Origin, Examples]]:
    parts = []
    for name, form in FORMS.items():
        if meeting.corpus not in form.corpora or (form.in_series and not usual):
            continue
        speech = list(meeting.segments) if form.from_segments else meeting.speech
        given = form, speech, usual if form.in_series else {}, f"{meeting.id} {name}"
        examples = _cached(partial(_record_form, *given), cache, *given[1:])
        parts.append((Origin(meeting.corpus, name, meeting.group, meeting.fold), examples))
    return parts


def _record_form(form: Form, speech: Speech, usual: dict[str, float], seed: str) -> Examples:
    messages = [Describe(usual_shares=usual), *form.change(speech, Random(seed))]
    return record(as_recorded(messages) if form.announced else messages, form.every, pooled=True)


def _cached(make: Callable[[], Examples], cache: Cache | None, *key: object) -> Examples:
    examples = cache.read(*key) if cache else None
    if examples is None:
        examples = make()
        if cache:
            cache.write(examples, *key)
    return examples

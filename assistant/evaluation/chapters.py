"""How well chapters' boundaries are found, and the training of the shipped models."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.chapters.cuts import Cuts
from assistant.chapters.learning import Example, fit
from assistant.chapters.lines import Lines
from assistant.chapters.model import ANY_ENCODER, Model
from assistant.encoders import ENGLISH, MULTILINGUAL
from assistant.evaluation.call_labels import SCORING, call_labels
from assistant.evaluation.corpora import AMI, CALLS, FOLDS, CorpusMeeting
from assistant.evaluation.tables import Table, cells
from assistant.evaluation.vectors import vectors_of
from assistant.evaluation.workers import Workers
from assistant.messages import Utterance
from assistant.speech.fragment import Vector

TOLERANCE = 45.0  # seconds
_CALL_WEIGHT = 2.0  # they are few, and what users' meetings are like
_CALL_EAGERNESS = 2.0  # their chapters are long, so a missed boundary merges much


class _Labelled(NamedTuple):
    meeting: CorpusMeeting
    speech: Sequence[Utterance]
    vectors: Vector
    starts: Sequence[float]
    is_kept_back: bool

    def example(self) -> Example:
        lines = Lines()
        for said, vector in zip(self.speech, self.vectors, strict=True):
            lines.add(said.speaker, said.text, said.start, said.end, vector)
        example = Example(lines, self.starts, self.meeting.group)
        if self.meeting.corpus != CALLS:
            return example
        return example._replace(weight=_CALL_WEIGHT, eagerness=_CALL_EAGERNESS)


def chapter_tables(
    meetings: Sequence[CorpusMeeting], workers: Workers, cache: Path | None = None
) -> Iterator[Table]:
    """Boundaries on AMI and on the calls kept for scoring, by models that saw neither."""
    rows = []
    for encoder in (ENGLISH, MULTILINGUAL):
        labelled = _labelled(meetings, encoder, workers, cache)
        ami = [each for each in labelled if each.meeting.corpus == AMI]
        scored = [each for each in labelled if each.is_kept_back]
        tuning = [
            each for each in labelled if each.meeting.corpus == CALLS and not each.is_kept_back
        ]
        trials = [
            (
                "AMI, five folds",
                [each for each in ami if each.meeting.fold != fold] + tuning,
                [each for each in ami if each.meeting.fold == fold],
            )
            for fold in range(FOLDS)
        ]
        trials.append(("Calls, other series", ami + tuning, scored))
        trials += [("AMI, from calls alone", tuning, ami), ("Calls, from AMI alone", ami, scored)]
        trials = [trial for trial in trials if trial[1] and trial[2]]
        tasks = [partial(_trial, train, test) for _, train, test in trials]
        totals: dict[tuple[str, str], Counter[str]] = {}
        for (title, _, _), tallies in zip(trials, workers.run("Chapters", tasks), strict=True):
            for way, tally in tallies.items():
                totals.setdefault((title, way), Counter()).update(tally)
        rows += [[*key, encoder, *_figures(tally)] for key, tally in totals.items()]
    header = ["Meetings", "Cut", "Encoder", "True", "Precision", "Recall", "Pk", "Pk of no cut"]
    yield Table(f"Chapter boundaries, right within {TOLERANCE:.0f} s", header, rows)


def train_chapters(
    meetings: Sequence[CorpusMeeting], workers: Workers, cache: Path | None = None
) -> dict[str, Model]:
    """The models to ship, by name. The calls that are kept for scoring stay out of them."""
    examples = {
        encoder: [
            each.example()
            for each in _labelled(meetings, encoder, workers, cache)
            if not each.is_kept_back
        ]
        for encoder in (ENGLISH, MULTILINGUAL)
    }
    models = {encoder: fit(own) for encoder, own in examples.items()}
    mixed = examples[ENGLISH][::2] + examples[MULTILINGUAL][1::2]
    return models | {ANY_ENCODER: fit(mixed, reads_vectors=False)}


def judge_boundaries(
    found: Sequence[float], true: Sequence[float], start: float, end: float
) -> Counter[str]:
    """Tallies for one meeting. Pk's window is half of its mean true chapter."""
    near = abs(np.subtract.outer(np.array(found, float), np.array(true, float))) <= TOLERANCE
    window = (end - start) / (len(true) + 1) / 2
    seconds = np.arange(start, end - window)

    def is_cut(cuts: Sequence[float]) -> NDArray[np.bool_]:
        return np.not_equal(np.searchsorted(cuts, seconds), np.searchsorted(cuts, seconds + window))

    return Counter(
        found=len(found),
        right=int(near.any(axis=1).sum()),
        true=len(true),
        met=int(near.any(axis=0).sum()),
        meetings=1,
        pk=round(1e6 * np.mean(is_cut(found) != is_cut(true))),
        pk_uncut=round(1e6 * np.mean(is_cut(true))),
    )


def _labelled(
    meetings: Iterable[CorpusMeeting], encoder: str, workers: Workers, cache: Path | None
) -> list[_Labelled]:
    known: list[tuple[CorpusMeeting, Sequence[Utterance], Sequence[float], bool]] = []
    for meeting in meetings:
        if meeting.corpus == CALLS and (labels := call_labels().get(meeting.id)):
            known.append((meeting, meeting.speech, labels.chapters, labels.use == SCORING))
        elif len(meeting.topic_starts) > 1:  # the topic that opens a meeting is no boundary
            known.append((meeting, meeting.segments, meeting.topic_starts[1:], False))
    tasks = [partial(vectors_of, speech, encoder, cache) for _, speech, _, _ in known]
    return [
        _Labelled(meeting, speech, vectors, starts, is_kept_back)
        for (meeting, speech, starts, is_kept_back), vectors in zip(
            known, workers.run("Embedding", tasks), strict=True
        )
    ]


def _trial(train: list[_Labelled], test: list[_Labelled]) -> dict[str, Counter[str]]:
    model = fit([each.example() for each in train])
    tallies: dict[str, Counter[str]] = {way: Counter() for way in ("final", "live", "no times")}
    for each in test:
        times = [said.start or 0.0 for said in each.speech]
        timed, untimed = (_cut(each, model, is_timed=is_timed) for is_timed in (True, False))
        for tally, cuts in zip(
            tallies.values(), (timed.final(), timed.live, untimed.final()), strict=True
        ):
            found = [times[cut.line] for cut in cuts]
            tally.update(judge_boundaries(found, each.starts, times[0], times[-1]))
    return tallies


def _cut(labelled: _Labelled, model: Model, *, is_timed: bool) -> Cuts:
    lines = Lines()
    cuts = Cuts(lines, ANY_ENCODER, model)
    for said, vector in zip(labelled.speech, labelled.vectors, strict=True):
        start, end = (said.start, said.end) if is_timed else (None, None)
        lines.add(said.speaker, said.text, start, end, vector)
        cuts.update()
    return cuts


def _figures(tally: Counter[str]) -> list[str]:
    shares = (tally["right"] / max(tally["found"], 1), tally["met"] / max(tally["true"], 1))
    errors = (tally[key] / 1e6 / tally["meetings"] for key in ("pk", "pk_uncut"))
    return [str(tally["true"]), *cells((*shares, *errors), ".2f")]

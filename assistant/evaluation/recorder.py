"""Examples, gathered from the same acts and the same history that a served forecaster is given."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.analysis.attendance import Attendance
from assistant.analysis.clock import Clock
from assistant.evaluation.baselines import past_of
from assistant.events import UtteranceEvent
from assistant.forecast.distribution import staying
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.features import Rows, feature_names, features_of
from assistant.forecast.history import Floats, History
from assistant.forecast.paper import paper_rows
from assistant.limits import LAGS, WINDOW_ACTS
from assistant.measures.features import FEATURES
from assistant.measures.graphs import Graphs
from assistant.messages import Join, Leave, Message, Utterance
from assistant.speech.acts import ActSplitter
from assistant.speech.fragment import Fragment
from assistant.speech.words import rough_word_count
from assistant.transcript import Transcript
from assistant.window import Window

_ANY_VECTOR = np.ones(1, np.float32)  # no feature rests on embeddings, so none are computed


class _Moment(NamedTuple):
    acts: int
    roster: list[str]
    rows: Mapping[str, int]  # as a `View`'s
    features: Rows


def record(
    messages: Iterable[Message],
    every: int = WINDOW_ACTS,
    *,
    pooled: bool = False,
    truth: Mapping[str, str] | None = None,
) -> Examples:
    """The default forecaster's examples, taken after every so many acts.

    A window could have begun at any act, so moments between boundaries teach just as well.

    Args:
        pooled: Give one row to all the listeners who are alike and never speak.
        truth: Who really spoke the utterances, by id, that were sent under another name. The
            outcomes count for them.
    """
    attendance, fragments = acts_in(messages)
    history, said, owners, moments = History(attendance), [], [], []
    for fragment in fragments:
        history.update(fragment)
        if fragment.opens:
            said.append(fragment.speaker)
            owners.append((truth or {}).get(fragment.utterance, fragment.speaker))
            if len(said) % every == 0:
                roster = list(filter(attendance.is_here, attendance.present))
                view = history.view(roster)
                moments.append(_Moment(len(said), roster, view.rows, features_of(view)))
    # Half precision halves the memory, and is far finer than the noise in any feature.
    no_rows = np.empty((0, len(feature_names())), np.float16)
    return _examples(moments, said, owners, no_rows, pooled=pooled)


def record_paper(messages: Iterable[Message]) -> Examples:
    """Examples with the paper's 25 features, taken at every window's end."""
    attendance, fragments = acts_in(messages)
    graphs, window = Graphs(), Window(0)
    said: list[str] = []
    moments = []
    for fragment in fragments:
        window.update(fragment)
        graphs.update(fragment)
        if window.full:
            said += window.speakers
            event = window.summary(attendance.present)
            graphs.close(event)
            event.features, _ = graphs.measure(event)
            roster = staying(event, attendance)
            rows = {name: row for row, name in enumerate(roster)}
            moments.append(_Moment(len(said), roster, rows, paper_rows(event, roster)))
            attendance.close_window()
            window = Window(window.index + 1)
    return _examples(moments, said, said, np.empty((0, len(FEATURES)), np.float32))


def acts_in(messages: Iterable[Message]) -> tuple[Attendance, Iterator[Fragment]]:
    """The corrected transcript's fragments, and an attendance that keeps pace with them."""
    transcript = Transcript.of(messages)
    attendance = Attendance(usual_shares=transcript.description.usual_shares)

    def fragments() -> Iterator[Fragment]:
        clock, splitter = Clock(), ActSplitter()
        for step in (entry.step for entry in transcript.entries if not entry.retracted):
            if isinstance(step, Leave):
                attendance.leave(step.speaker)
            elif isinstance(step, Join | Utterance) and step.speaker is not None:
                attendance.admit(step.speaker)
            if isinstance(step, Utterance):
                start, end = clock.read(step.start, step.end, rough_word_count(step.text))
                said = UtteranceEvent(
                    id=step.id or "", speaker=step.speaker, text=step.text, start=start, end=end,
                    forward_flow=0, forward_flow_pairwise=0, acts=0, words=0,
                )  # fmt: skip
                yield from splitter.split(said, _ANY_VECTOR, whole=not step.split)

    return attendance, fragments()


def _examples(
    moments: list[_Moment],
    said: list[str],
    owners: list[str],
    no_rows: Floats,
    *,
    pooled: bool = False,
) -> Examples:
    """`said` has each act's speaker as it was sent, and `owners` as it really was."""
    moments = [moment for moment in moments if moment.acts + WINDOW_ACTS <= len(said)]
    number = {name: index for index, name in enumerate(dict.fromkeys(said + owners))}
    features, table = [no_rows], []
    for acts, roster, rows, values in moments:
        apart = [name for name in roster if not pooled or name in rows or name in number]
        entries = [(rows.get(name, -1), number.get(name, -1), 1) for name in apart]
        if listeners := len(roster) - len(apart):
            entries.append((-1, -1, listeners))
        features.append(values[[row for row, _, _ in entries]])
        table += [(acts, len(roster), seat, *entry[1:]) for seat, entry in enumerate(entries)]
    at, people, seat, person, copies = np.array(table, np.int32).reshape(-1, 5).T

    edges = at[:, None] + WINDOW_ACTS * np.array((0, *LAGS))
    future = np.diff(_running_counts(owners, number)[np.minimum(edges, len(said)), person[:, None]])
    future[edges[:, 1:] > len(said)] = UNKNOWN
    return Examples(
        np.concatenate(features, dtype=no_rows.dtype),
        future.astype(np.int8),
        past_of(_running_counts(said, number), at, person),
        people.astype(np.int16),
        copies.astype(np.int16),
        seat.astype(np.int16),
        at,
    )


def _running_counts(said: list[str], number: dict[str, int]) -> NDArray[np.int32]:
    """Each speaker's acts among the first n, for every n. A last column is for listeners."""
    made = np.zeros((len(said) + 1, len(number) + 1), np.int32)
    made[np.arange(1, len(made)), [number[name] for name in said]] = 1
    return made.cumsum(axis=0, dtype=np.int32)

"""How often alerts are raised on the corpora, and how often they are right."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from assistant.alerts import AlertSettings
from assistant.alerts.kinds import KINDS
from assistant.encoders import ENGLISH
from assistant.evaluation.alerts_judged import Raised, judge_dominating, judge_quiet
from assistant.evaluation.call_labels import SCORING, TUNING, call_labels
from assistant.evaluation.corpora import CorpusMeeting
from assistant.evaluation.mishearing import HEARING, misheard
from assistant.evaluation.tables import Table, cells
from assistant.evaluation.vectors import vectors_of
from assistant.evaluation.workers import Workers
from assistant.events import AlertEvent, WindowEvent
from assistant.forecast import Forecaster
from assistant.meeting import Meeting
from assistant.messages import Describe, Utterance
from assistant.recording import as_recorded
from assistant.speech.pace import speaking_time
from assistant.speech.words import words_of

_SMALL_GROUPS = range(3, 9)
# Only the meetings that have labelled chapters are embedded. The others run without these kinds.
_NEED_VECTORS = ("topic_shift", "circling")
_WITHOUT_VECTORS = AlertSettings(kinds=[kind for kind in KINDS if kind not in _NEED_VECTORS])


class _Heard(NamedTuple):
    meeting: CorpusMeeting
    hours: float
    raised: list[Raised]
    quiet: Counter[str]


def alert_tables(
    meetings: Sequence[CorpusMeeting],
    workers: Workers,
    forecaster_for: Callable[[CorpusMeeting], Forecaster] | None = None,
    cache: Path | None = None,
) -> Iterator[Table]:
    """With default settings. `forecaster_for` gives a model that never saw a meeting's corpus."""
    tasks = [
        partial(_hear, meeting, forecaster_for(meeting) if forecaster_for else None, cache)
        for meeting in meetings
    ]
    heard = workers.run("Raising alerts", tasks)
    corpora = {
        corpus: [each for each in heard if each.meeting.corpus == corpus]
        for corpus in dict.fromkeys(meeting.corpus for meeting in meetings)
    }
    rates = [[corpus, *_rates(own)] for corpus, own in corpora.items()]
    yield Table("Alerts per hour", ["Corpus", "Hours", *KINDS, "All"], rates)

    quiet = [
        [corpus, *_quiet(small)]
        for corpus, own in (corpora | {"All": heard}).items()
        if (small := [each for each in own if _group_size(each.meeting) in _SMALL_GROUPS])
    ]
    header = ["Corpus", "Raised", "Per hour", "Right", "At random", "Quiet spells met"]
    yield Table("going_quiet in groups of 3 to 8", header, quiet)

    labels = call_labels()
    labelled = [each for each in heard if each.meeting.id in labels]
    stretches = [
        [f"For {use}", *_stretches(own)]
        for use in (SCORING, TUNING)
        if (own := [each for each in labelled if labels[each.meeting.id].use == use])
    ]
    if stretches:
        header = ["Calls", "Hours", "In an invited turn's first ten minutes, per hour", "Invited"]
        header += ["The chair's", "Uninvited", "Uninvited, over four minutes"]
        yield Table("Long stretches in which dominating was raised", header, stretches)
        yield _misheard_table(meetings, workers, forecaster_for)


def _misheard_table(
    meetings: Sequence[CorpusMeeting],
    workers: Workers,
    forecaster_for: Callable[[CorpusMeeting], Forecaster] | None,
) -> Table:
    labels = call_labels()
    calls = [each for each in meetings if each.id in labels and labels[each.id].use == SCORING]
    kinds = [kind for kind in KINDS if kind not in _NEED_VECTORS]
    rows = []
    for name, errors in HEARING.items() if calls else ():
        tasks = [
            partial(
                _hear,
                call._replace(speech=misheard(call, errors)),
                forecaster_for(call) if forecaster_for else None,
                embeds=False,
            )
            for call in calls
        ]
        heard = workers.run(f"Raising alerts with {name}", tasks)
        counts = Counter(alert.kind for each in heard for alert, _ in each.raised)
        rows.append([name, *cells((counts[kind] / _hours(heard) for kind in kinds), ".2f")])
    return Table("Alerts per hour on the scoring calls, misheard", ["Hearing", *kinds], rows)


def _hear(
    recorded: CorpusMeeting,
    forecaster: Forecaster | None,
    cache: Path | None = None,
    *,
    embeds: bool = True,
) -> _Heard:
    speech = recorded.segments or recorded.speech
    if embeds and _is_embedded(recorded):
        vectors, settings = iter(vectors_of(speech, ENGLISH, cache)), None
    else:
        vectors, settings = iter(np.ones((len(speech), 1), np.float32)), _WITHOUT_VECTORS
    meeting = Meeting(forecaster=forecaster, alerts=settings, graphs=False)
    raised, counts, time = [], [], None
    for message in as_recorded([Describe(language=recorded.language), *speech]):
        vector = None
        if isinstance(message, Utterance):
            vector, time = next(vectors), message.start
        for event in meeting.handle(message, vector):
            if isinstance(event, WindowEvent):
                counts.append(event.counts)
            elif isinstance(event, AlertEvent) and event.state == "raised":
                raised.append(Raised(event, time))
    return _Heard(recorded, _seconds(speech) / 3600, raised, judge_quiet(raised, counts))


def _is_embedded(meeting: CorpusMeeting) -> bool:
    return bool(meeting.topic_starts) or meeting.id in call_labels()


def _seconds(speech: Sequence[Utterance]) -> float:
    times = [time for said in speech for time in (said.start, said.end) if time is not None]
    if times:
        return max(times) - min(times)
    return sum(speaking_time(words_of(said.text)) for said in speech)


def _group_size(meeting: CorpusMeeting) -> int:
    return len({said.speaker for said in meeting.speech} - {None})


def _rates(heard: Sequence[_Heard]) -> list[str]:
    hours, embedded = _hours(heard), _hours(each for each in heard if _is_embedded(each.meeting))
    counts = Counter(alert.kind for each in heard for alert, _ in each.raised)
    rates = [_ratio(counts[kind], embedded if kind in _NEED_VECTORS else hours) for kind in KINDS]
    return [f"{hours:.0f}", *cells([*rates, sum(filter(None, rates))], ".2f")]


def _quiet(heard: Sequence[_Heard]) -> list[str]:
    tally = sum((each.quiet for each in heard), Counter[str]())
    pairs = (("right", "judged"), ("true_cases", "cases"), ("met", "spells"))
    return [
        str(tally["raised"]),
        *cells([_ratio(tally["raised"], _hours(heard))], ".2f"),
        *cells((_ratio(tally[part], tally[whole]) for part, whole in pairs), ".0%"),
    ]


def _stretches(heard: Sequence[_Heard]) -> list[str]:
    tally: Counter[str] = Counter()
    for meeting, _, raised, _ in heard:
        tally += judge_dominating(raised, call_labels()[meeting.id].stretches, meeting.speech)
    kinds = ("invited", "chair", "uninvited", "long uninvited")
    return [
        f"{_hours(heard):.0f}",
        *cells([_ratio(tally["invited alerts"], _hours(heard))], ".2f"),
        *(f"{tally[f'{kind} caught']} of {tally[kind]}" for kind in kinds),
    ]


def _hours(heard: Iterable[_Heard]) -> float:
    return sum(each.hours for each in heard)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None

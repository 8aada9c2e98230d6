"""Whether one meeting's alerts were right, for the kinds where that can be told."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.kinds.going_quiet import GoingQuiet
from assistant.evaluation.call_labels import Stretch
from assistant.events import AlertEvent
from assistant.forecast.examples import quiet_below
from assistant.limits import QUIET_WINDOWS
from assistant.messages import Utterance

_ALLOWED = 600.0  # seconds of an invited turn
_LONG = 240.0


class Raised(NamedTuple):
    alert: AlertEvent
    time: float | None  # the start of the utterance that raised it


def judge_quiet(raised: Sequence[Raised], counts: Sequence[dict[str, int]]) -> Counter[str]:
    """`going_quiet` is right if its person then has under a quarter of an equal share.

    A case is a person at a window. A spell is one person's run of cases that came true.

    Args:
        counts: Each window's acts by person.
    """
    came_true: dict[tuple[int, str | None], bool] = {}
    for window, roster in enumerate(counts[:-QUIET_WINDOWS]):
        ahead = counts[window + 1 : window + 1 + QUIET_WINDOWS]
        limit = quiet_below(len(roster))
        for person in roster:
            if all(person in later for later in ahead):  # leaving is not going quiet
                came_true[window, person] = bool(sum(later[person] for later in ahead) < limit)

    spells: dict[tuple[int, str | None], tuple[int, str | None]] = {}  # each case to its first
    for (window, who), is_true in came_true.items():
        if is_true:
            spells[window, who] = spells.get((window - 1, who), (window, who))
    alerts = [(alert.window, alert.speaker) for alert, _ in raised if alert.kind == GoingQuiet.name]
    return Counter(
        raised=len(alerts),
        judged=sum(case in came_true for case in alerts),
        right=sum(case in spells for case in alerts),
        spells=len(set(spells.values())),
        met=len({spells[case] for case in alerts if case in spells}),
        cases=len(came_true),
        true_cases=len(spells),
    )


def judge_dominating(
    raised: Sequence[Raised], stretches: Sequence[Stretch], speech: Sequence[Utterance]
) -> Counter[str]:
    """How many stretches of each kind there were, and how many `dominating` was raised in."""
    tally: Counter[str] = Counter()
    for start, end, kind in stretches:
        speaker = min(speech, key=lambda said: abs((said.start or 0.0) - start)).speaker
        until = min(end, start + _ALLOWED) if kind == "invited" else end
        alerts = sum(
            alert.kind == Dominating.name and alert.speaker == speaker and start <= time <= until
            for alert, time in raised
            if time is not None
        )
        for key in [kind, "long uninvited"][: 1 + (kind == "uninvited" and end - start > _LONG)]:
            tally[key] += 1
            tally[f"{key} alerts"] += alerts
            tally[f"{key} caught"] += bool(alerts)
    return tally

"""A series' report."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from assistant.series.aliases import Pair, likely_same
from assistant.series.meetings import SeriesMeeting
from assistant.series.review import review
from assistant.state.phrases import percent
from streams.report.charts import bars, dots
from streams.report.rendering import long_date, render

_MOST_TICKS = 4
_MEETINGS_FOR_REGULARS = 4  # from here on, one visit gets a mention and no chart


class _Lane(NamedTuple):
    name: str
    summary: str
    spoke: str
    silent: str


def series_report(
    name: str, meetings: Sequence[SeriesMeeting], rejected: Collection[Pair] = ()
) -> str:
    """A printable page about some meetings. `rejected` pairs are known to be two people."""
    if all(meeting.date for meeting in meetings):
        meetings = sorted(meetings, key=lambda meeting: meeting.date or "")
    shares: dict[str, list[float | None]] = defaultdict(lambda: [None] * len(meetings))
    for number, meeting in enumerate(meetings):
        for person, share in meeting.shares.items():
            shares[person][number] = share

    top = max(meeting.largest for meeting in meetings) or 1
    lanes, visitors = [], []
    for person in sorted(shares, key=str.casefold):
        own = shares[person]
        spoke = {number: share for number, share in enumerate(own) if share}
        if len(spoke) == 1 and len(meetings) >= _MEETINGS_FOR_REGULARS:
            [(number, share)] = spoke.items()
            visitors.append((person, share, _label(meetings[number])))
        elif spoke:
            summary = f"Spoke in {len(spoke)}, at most {percent(max(spoke.values()))}"
            silent = dots([share == 0 for share in own])
            lanes.append(_Lane(person, summary, bars(own, top), silent))
    suggestions = likely_same(meetings, rejected)
    return render(
        "series.html",
        name=name,
        meetings=meetings,
        series=review(meetings, suggestions),
        evenness=bars([meeting.evenness for meeting in meetings]),
        ticks=_ticks(meetings),
        top=top,
        lanes=lanes,
        visitors=visitors,
        suggestions=suggestions,
    )


def _label(meeting: SeriesMeeting) -> str:
    return long_date(meeting.date) or meeting.title


def _ticks(meetings: Sequence[SeriesMeeting]) -> list[tuple[float, str]]:
    last = len(meetings) - 1
    chosen = sorted({round(tick * last / (_MOST_TICKS - 1)) for tick in range(_MOST_TICKS)})
    return [(100 * (n + 0.5) / len(meetings), meetings[n].date or str(n + 1)) for n in chosen]

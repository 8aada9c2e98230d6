"""A series in a few sentences. It describes the group, and never ranks or scores people."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import fmean, median, stdev
from typing import NamedTuple

from assistant.series.meetings import SeriesMeeting
from assistant.state.phrases import length, people, percent

_FEWEST_EARLIER, _MOST_EARLIER, _MOST_RECENT = 4, 12, 3
_STANDARD_ERRORS = 3  # several figures are tested, and each only on a few meetings


class Review(NamedTuple):
    headline: str
    changes: list[str]
    facts: list[str]
    advice: str | None
    never_heard: list[tuple[str, int]]  # by name, with the number of meetings that they came to


class _Figure(NamedTuple):
    subject: str
    of: Callable[[SeriesMeeting], float | None]
    say: Callable[[float], str]
    least_change: Callable[[float], float]  # from a usual value, to be worth a sentence


class _Change(NamedTuple):
    figure: _Figure
    rose: bool
    sentence: str


_EVENNESS = _Figure("Evenness", lambda m: m.evenness, percent, lambda _: 0.08)
_FIGURES = (
    _EVENNESS,
    _Figure("The largest share", lambda m: m.largest, percent, lambda _: 0.1),
    _Figure(
        "The number of speakers", lambda m: m.speakers, "{:.0f}".format, lambda n: max(2, n / 5)
    ),
    _Figure("The length", lambda m: m.seconds, length, lambda seconds: seconds / 5),
)


def review(meetings: Sequence[SeriesMeeting], perhaps_one: Sequence[list[str]] = ()) -> Review:
    """The meetings come oldest first. Nobody is called unheard who may have spoken under another of
    the labels that are `perhaps_one` person's.
    """
    held = [meeting for meeting in meetings if meeting.speakers]
    came = Counter(name for meeting in meetings for name in meeting.words)
    heard = {name for meeting in meetings for name, words in meeting.words.items() if words}
    maybe = heard.union(*(labels for labels in perhaps_one if not heard.isdisjoint(labels)))
    never = [(name, times) for name, times in came.items() if times > 1 and name not in maybe]
    never.sort(key=lambda found: found[0].casefold())
    if not held:
        return Review("No speakers are named in these meetings", [], [], None, never)

    names = sorted((name for name in held[-1].words if name in heard), key=str.casefold)
    changes = [
        change
        for figure in (*_FIGURES, *map(_share_of, names))
        if (change := _change(figure, held))
    ]
    facts = list(_usual(held))
    if never:
        facts.append(f"{people(len(never))} came to two meetings or more and never spoke.")
    headline = _headline(changes, len(held))
    return Review(headline, [c.sentence for c in changes], facts, _advice(held, never), never)


def _share_of(name: str) -> _Figure:
    return _Figure(f"{name}’s share", lambda m: m.shares.get(name), percent, lambda _: 0.1)


def _change(figure: _Figure, meetings: Sequence[SeriesMeeting]) -> _Change | None:
    """The longest run of latest meetings that all lie on one side of all the earlier ones."""
    for count in range(_MOST_RECENT, 0, -1):
        recent = [v for meeting in meetings[-count:] if (v := figure.of(meeting)) is not None]
        before = meetings[:-count][-_MOST_EARLIER:]
        earlier = [value for meeting in before if (value := figure.of(meeting)) is not None]
        if len(recent) < count or len(earlier) < _FEWEST_EARLIER:
            continue
        usual = fmean(earlier)
        swing = _STANDARD_ERRORS * stdev(earlier) * sqrt(1 / count + 1 / len(earlier))
        apart = min(recent) > max(earlier) or max(recent) < min(earlier)
        matters = all(abs(value - usual) > figure.least_change(usual) for value in recent)
        if apart and matters and abs(fmean(recent) - usual) > swing:
            when = "the latest meeting" if count == 1 else f"the latest {count} meetings"
            return _Change(
                figure,
                fmean(recent) > usual,
                f"{figure.subject} was {_range(recent, figure.say)} in {when}, "
                f"against {_range(earlier, figure.say)} in {len(earlier)} earlier ones.",
            )
    return None


def _range(values: Sequence[float], say: Callable[[float], str]) -> str:
    low, high = say(min(values)), say(max(values))
    return low if low == high else f"{low.removesuffix(' minutes')} to {high}"


def _headline(changes: list[_Change], meetings: int) -> str:
    if meetings <= _FEWEST_EARLIER:
        return f"It takes {_FEWEST_EARLIER + 1} meetings to tell a change from the usual swing"
    if not changes:
        return "Nothing has changed beyond the usual swing"
    if changes[0].figure is _EVENNESS:
        return f"The floor has lately been shared {'more' if changes[0].rose else 'less'} evenly"
    return "The floor is shared about as evenly as usual, with some changes"


def _usual(meetings: Sequence[SeriesMeeting]) -> Iterator[str]:
    yield (
        f"{_range([m.speakers for m in meetings], '{:,}'.format)} people spoke in a meeting, and "
        f"the largest share was {_range([m.largest for m in meetings], percent)}."
    )
    if evenness := [m.evenness for m in meetings if m.evenness is not None]:
        middle = percent(median(evenness))
        yield f"Evenness was {_range(evenness, percent)}, with a median of {middle}."


def _advice(meetings: Sequence[SeriesMeeting], never_heard: Sequence[object]) -> str | None:
    latest = meetings[-_MOST_RECENT:]
    if all(m.largest > 0.5 and m.speakers > 2 for m in latest):
        return "Let a different person lead each item."
    if never_heard:
        return "Ask those who come and never speak, beforehand, what they would like on the agenda."
    if all(m.evenness is not None and m.evenness < 0.6 for m in latest):
        return "On the item that matters most, go round the group once before the open discussion."
    return None

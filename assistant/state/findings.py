"""What is worth knowing about a meeting afterwards, and what to try next time.

Each finding states figures that the transcript bears out. None judges a person.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from assistant.alerts.kinds.long_turn import LongTurn
from assistant.alerts.wording import listed
from assistant.state.headline import attendees, least_share
from assistant.state.phrases import clock, counted, length, people, percent
from assistant.state.turns import longest_turns
from assistant.state.types import History, Person, State

_FEWEST_ACTS = 20  # for anything to be a pattern
_LONG_TURN_SECONDS = 300
_LONG_SILENCE_SECONDS = 600
_DISCUSSION = 10  # people; in a larger call most speak once, to their own item


class Finding(NamedTuple):
    weight: float  # from 0 to 1: how much it would matter to the host
    fact: str
    advice: str | None


def findings(state: State, history: History) -> tuple[list[str], str | None]:
    """Up to three findings, the weightiest first, and one thing to try."""
    group = attendees(state)
    if state.acts < _FEWEST_ACTS or len(group) < 2:
        return [], None
    found = [
        *_shares(state, history, group),
        *_unheard(group),
        *_silence(state, group),
        *_long_turn(state, history),
        *_exchanges(state, group),
        *_long_chapter(state),
    ]
    best = sorted(found, key=lambda finding: -finding.weight)[:3]
    return [finding.fact for finding in best], next((f.advice for f in best if f.advice), None)


def _shares(state: State, history: History, group: list[Person]) -> Iterator[Finding]:
    first, equal = group[0], state.equal_share or 1
    spoke = [person for person in group if person.words]
    lead = (least_share([first]) - equal) / (1 - equal) if equal < 1 else 0
    if lead >= 0.3:
        presented = first.role == "presenter" or any(
            (episode.alert.kind, episode.alert.speaker) == (LongTurn.name, first.name)
            for episode in history.alerts
        )
        if presented:
            advice = "Agree a time for each presentation, and keep part of it for questions."
        elif len(group) > 2:
            advice = "Open each item with a question, and hear two others before the usual speaker."
        else:
            advice = "Pause after each point, and ask what the other person makes of it."
        time = f", in {percent(first.time_share)} of the speaking time" if first.time_share else ""
        yield Finding(
            lead / 2 if first.role in ("chair", "presenter") else 0.4 + lead / 2,
            f"{first.name} said {percent(first.word_share)} of the words{time}. "
            f"An equal share among {state.group_size:,} would be {percent(equal)}.",
            advice,
        )
    elif state.balance is not None and state.balance >= 0.75 and len(spoke) == len(group):
        least, most = percent(group[-1].word_share), percent(first.word_share)
        span = most if least == most else f"between {least} and {most}"
        yield Finding(
            0.5,
            f"Everyone took part: each person said {span} of the words.",
            "Keep the format, and ask at the end whether anything was left unsaid.",
        )
    elif len(spoke) >= 4:
        quieter = spoke[-(len(spoke) // 2) :]
        yield Finding(
            0.45,
            f"The quietest {len(quieter)} of the {len(spoke)} who spoke said "
            f"{percent(sum(p.word_share for p in quieter))} of the words between them.",
            "On the item that matters most, go round the group once before the open discussion.",
        )
    else:
        each = listed([f"{person.name} {percent(person.word_share)}" for person in spoke])
        yield Finding(0.3, f"The words were shared as follows: {each}.", None)


def _unheard(group: list[Person]) -> Iterator[Finding]:
    silent = [person for person in group if not person.words]
    typed = sum(person.chats > 0 for person in silent)
    if not silent:
        return
    weight = (0.2 if typed == len(silent) else 0.5) + len(silent) / len(group) / 2
    if typed == len(silent):
        who = listed([p.name for p in silent]) if typed <= 3 else people(typed)
        fact = f"{who} wrote in the chat and did not speak."
    elif len(silent) <= 3:
        fact = f"{listed([person.name for person in silent])} attended and did not speak."
    else:
        chat = f", though {typed:,} of them wrote in the chat" if typed else ""
        fact = f"{len(silent):,} of the {len(group):,} people there did not speak{chat}."
    yield Finding(
        weight,
        fact,
        "Ask someone to watch the chat, and to bring its questions in at the end of each item."
        if typed > len(silent) / 2
        else "Begin with a short round, so that everyone has spoken once before the first item.",
    )


def _silence(state: State, group: list[Person]) -> Iterator[Finding]:
    spoke = [person for person in group if person.words]
    if not state.time or len(spoke) > _DISCUSSION:
        return
    found = [
        _silent_for(person, start, end, state.time)
        for person in spoke
        for start, end in person.silences
        if end - start >= max(_LONG_SILENCE_SECONDS, state.time / 3)
    ]
    if found:
        yield max(found, key=lambda finding: finding.weight)


def _silent_for(person: Person, start: float, end: float, meeting_end: float) -> Finding:
    advice = "Halfway through, ask by name for the view of anyone who has not spoken in a while."
    span, part = length(end - start), (end - start) / meeting_end
    if end < meeting_end:
        fact = f"{person.name} did not speak for {span}, from {clock(start)} to {clock(end)}."
        return Finding(0.3 + part / 2, fact, advice)
    # Most transcripts do not say who left, so this may be someone who only came for one item.
    fact = f"{person.name} was not heard in the last {span}, from {clock(start)} on."
    return Finding(0.2 + part / 4, fact, advice)


def _long_turn(state: State, history: History) -> Iterator[Finding]:
    turns = longest_turns(history.lines, 20)
    turn = max(turns, key=lambda turn: turn.seconds or 0, default=None)
    if turn and turn.seconds and state.time and turn.seconds >= _LONG_TURN_SECONDS:
        yield Finding(
            0.3 + turn.seconds / state.time,
            f"The longest unbroken turn lasted {length(turn.seconds)}: {turn.speaker}, "
            f"from {clock(turn.start)} to {clock(turn.end)}.",
            "Send long updates round beforehand, and spend their time on questions.",
        )


def _exchanges(state: State, group: list[Person]) -> Iterator[Finding]:
    changes = sum(times for *_, times in state.turns)
    if changes < _FEWEST_ACTS or sum(person.words > 0 for person in group) < 4:
        return
    pairs: Counter[tuple[str, ...]] = Counter()
    involved: Counter[str] = Counter()
    for before, after, times in state.turns:
        pairs[tuple(sorted((before, after)))] += times
        involved.update({before: times, after: times})
    [(pair, between)], [(hub, through)] = pairs.most_common(1), involved.most_common(1)
    of_all = f"of the {changes:,} changes of speaker"
    if between >= changes / 2:
        yield Finding(
            between / changes * 0.8,
            f"{percent(between / changes)} {of_all} were between {listed(pair)}.",
            "When two people go deep into a point, offer them time of their own afterwards.",
        )
    elif through >= 0.75 * changes:
        yield Finding(
            0.4,
            f"{percent(through / changes)} {of_all} were to or from {hub}.",
            "Invite people to answer each other directly, and not only the one who leads.",
        )


def _long_chapter(state: State) -> Iterator[Finding]:
    timed = [c for c in state.chapters if c.start is not None and c.end is not None]
    if len(timed) < 3 or not state.time:
        return
    seconds, chapter = max((((c.end or 0) - (c.start or 0), c) for c in timed), key=lambda c: c[0])
    if seconds >= max(state.time / 3, _LONG_SILENCE_SECONDS):
        yield Finding(
            0.35,
            f"The longest of {counted(len(timed), 'chapter')} took {length(seconds)}, "
            f"from {clock(chapter.start)}.",
            "Give each item a time on the agenda, and say so when it is nearly up.",
        )

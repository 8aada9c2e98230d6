"""A meeting in one sentence, which is true whether talking is counted in words or in time."""

from collections.abc import Sequence

from assistant.alerts.wording import listed
from assistant.speech.naming import only_listens
from assistant.state.phrases import counted, people
from assistant.state.types import Person, State

_MOST = 0.75


def attendees(state: State) -> list[Person]:
    """Everyone who spoke or could have, those seen only in the chat too. Most words come first."""
    could = (p for p in state.people if p.words or not only_listens(p.name, p.role))
    return sorted(could, key=lambda person: -person.words)


def least_share(group: Sequence[Person]) -> float:
    """Their part of the talking together: of the words or of the time, whichever is less."""
    words = sum(person.word_share for person in group)
    times = [person.time_share for person in group if person.time_share is not None]
    return min(words, sum(times)) if times else words


def _main_voices(ranked: Sequence[Person]) -> Sequence[Person]:
    """The fewest of the wordiest who did three quarters of the talking."""
    spoke = [person for person in ranked if person.words]
    return next((spoke[:n] for n in range(1, len(spoke)) if least_share(spoke[:n]) >= _MOST), spoke)


def headline(state: State) -> str:
    if not state.utterances:
        return "Nothing was said" if state.ended else "Nothing has been said yet"
    if not state.words:
        return "Speakers are not named"
    return overall(state) if state.ended else _lately(state)


def overall(state: State) -> str:
    group = attendees(state)
    first, size = group[0], len(group)
    if first.words == state.words:
        alone = "is the only named speaker" if state.unnamed else "had the floor alone"
        return f"{first.name} {alone}"
    if least_share([first]) >= 0.9:
        return f"{first.name} did nearly all of the talking"
    if least_share([first]) > (0.6 if size == 2 else 0.5):
        return f"{first.name} did most of the talking"
    if size == 2:
        return f"{first.name} and {group[1].name} shared the floor"
    if all(0.5 <= share * size <= 2 for person in group for share in _shares(person)):
        return f"The floor was shared among all {size} people"
    main = _main_voices(group)
    if len(main) == 2:
        return f"{listed([p.name for p in main])} did most of the talking, in a group of {size}"
    if len(main) <= size / 2:
        return f"{len(main)} of the {size:,} people did at least three quarters of the talking"
    if little := sum(max(_shares(person)) * size < 0.25 for person in group):
        return f"{little} of the {size} people said little or nothing"
    return f"The floor was shared unevenly among {size} people"


def _shares(person: Person) -> list[float]:
    return [share for share in (person.word_share, person.time_share) if share is not None]


def _lately(state: State) -> str:
    heard = sorted((p for p in state.people if p.recent_acts), key=lambda p: -p.recent_acts)
    total = sum(person.recent_acts for person in heard)
    latest = f"the last {counted(total, 'remark')}" if total > 1 else "the first remark"
    if len(heard) == 1:
        return f"{heard[0].name} made {latest}"
    if len(heard) == 2 and heard[0].recent_acts < 0.7 * total:
        return f"{heard[0].name} and {heard[1].name} shared {latest}"
    if heard[0].recent_acts > total / 2:
        return f"{heard[0].name} made {heard[0].recent_acts} of {latest}"
    return f"{people(len(heard))} shared {latest}"

"""The part of a meeting's state that one participant may see."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from assistant.alerts import for_participant
from assistant.events import ForecastEvent
from assistant.state.phrases import clock, counted, length, percent
from assistant.state.types import Person, State

_NOTABLE_SECONDS = 180
_T = TypeVar("_T")


def private_state(state: State, person_id: str | None) -> State:
    """One person's own figures, and totals that name nobody. With None, the totals alone."""
    people = [person for person in state.people if person.id == person_id]
    name = people[0].name if people else None
    return replace(
        state,
        headline="",
        people=people,
        turns=[],
        alerts=[own for alert in state.alerts if (own := for_participant(alert, name or ""))],
        muted=[],
        forecast=state.forecast and own_forecast(state.forecast, name),
        chapters=[],  # their titles are other people's words
        review=list(_review(state, people[0])) if people and state.ended else [],
    )


def _review(state: State, person: Person) -> Iterator[str]:
    if not person.words:
        yield "You did not speak in this meeting."
    else:
        yield (
            f"You made {counted(person.acts, 'remark')} in {counted(person.turns, 'turn')}, "
            f"and said {percent(person.word_share)} of the words."
        )
        if state.equal_share and state.group_size > 1:
            yield f"An equal share among {state.group_size:,} is {percent(state.equal_share)}."
        if person.silences and (silence := person.silences[0])[1] - silence[0] >= _NOTABLE_SECONDS:
            start, end = silence
            yield (
                f"Your longest stretch without speaking was {length(end - start)}, "
                f"from {clock(start)} to {clock(end)}."
            )
    if person.chats:
        yield f"You wrote {counted(person.chats, 'message')} in the chat."


def own_forecast(forecast: ForecastEvent, name: str | None) -> ForecastEvent:
    def own(entries: dict[str, _T]) -> dict[str, _T]:
        return {name: entries[name]} if name in entries else {}

    return replace(
        forecast,
        speakers=own(forecast.speakers),
        p_quiet=own(forecast.p_quiet),
        reasons=own(forecast.reasons),
    )

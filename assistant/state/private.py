"""The part of a meeting's state that one participant may see."""

from typing import TypeVar

from msgspec.structs import replace

from assistant.alerts import for_participant
from assistant.events import ForecastEvent
from assistant.state.types import State

_T = TypeVar("_T")


def private_state(state: State, person_id: str | None) -> State:
    """One person's own figures, and totals that name nobody. With None, the totals alone."""
    people = [person for person in state.people if person.id == person_id]
    name = people[0].name if people else None
    return replace(
        state,
        people=people,
        turns=[],
        alerts=[own for alert in state.alerts if (own := for_participant(alert, name or ""))],
        muted=[],
        forecast=state.forecast and own_forecast(state.forecast, name),
        chapters=[],  # their titles are other people's words
    )


def own_forecast(forecast: ForecastEvent, name: str | None) -> ForecastEvent:
    def own(entries: dict[str, _T]) -> dict[str, _T]:
        return {name: entries[name]} if name in entries else {}

    return replace(
        forecast,
        speakers=own(forecast.speakers),
        p_quiet=own(forecast.p_quiet),
        reasons=own(forecast.reasons),
    )

"""The part of a meeting's state that one participant may see."""

from typing import TypeVar

from msgspec.structs import replace

from assistant.events import ForecastEvent
from assistant.state.types import State

_T = TypeVar("_T")


def private_state(state: State, person_id: str | None) -> State:
    """One person's own figures, and totals that name nobody. With None, the totals alone."""
    own = [person for person in state.people if person.id == person_id]
    name = own[0].name if own else None
    return replace(
        state,
        people=own,
        turns=[],
        alerts=[alert for alert in state.alerts if {*alert.names} <= {name}],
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

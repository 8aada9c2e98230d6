"""Putting an analysis's findings together as a meeting's state."""

from msgspec.structs import replace

from assistant.alerts import worded
from assistant.analysis.analysis import Analysis
from assistant.events import AlertEvent, ForecastEvent
from assistant.measures.balance import balance, gini
from assistant.state.headline import headline
from assistant.state.tally import Tally
from assistant.state.types import Episode, Muted, PastWindow, State
from assistant.transcript import Identity, Transcript


def state_of(analysis: Analysis, transcript: Transcript, until: int | None) -> State:
    """The state now, or after the first `until` lines. The caller numbers it."""
    is_now = until is None or until >= len(analysis.log.lines)
    tally = analysis.tally if is_now else Tally(analysis.log)
    tally.advance(None if is_now else until)
    people = list(tally.people(_identities(transcript)))
    words = [person.words for person in people if person.in_group]
    ended = transcript.ended and is_now
    forecast = analysis.forecast if is_now else _past_forecast(tally.last_window)
    chapters = analysis.chapters.chapters(final=transcript.ended)
    facts = transcript.description
    state = State(
        meeting="",
        seq=0,
        revision=0,
        title=facts.title,
        date=facts.date,
        series=facts.series,
        language=analysis.language,
        ended=ended,
        headline="",
        time=tally.time,
        utterances=tally.lines,
        unnamed=tally.unnamed,
        acts=tally.acts,
        words=tally.words,
        windows=tally.last_window.window + 1 if tally.last_window else 0,
        group_size=len(words),
        equal_share=1 / len(words) if words else None,
        gini=gini(words),
        balance=balance(words),
        mean_flow=tally.mean_flow,
        people=people,
        turns=[(before, after, times) for (before, after), times in tally.turns.items()],
        alerts=[] if ended else analysis.standing() if is_now else _stood(analysis, tally.lines),
        muted=[Muted(kind, speaker) for kind, speaker in analysis.alerts.muted],
        forecast=forecast and _for(forecast, {person.name for person in people if person.present}),
        accuracy=tally.accuracy,
        chapters=[chapter for chapter in chapters if chapter.first_line < tally.lines],
    )
    state.headline = headline(state)
    return state


def episodes_of(analysis: Analysis) -> list[Episode]:
    """Copies, with the alerts that still stand worded by their latest figures."""
    standing = {alert.id: worded(alert, "report") for alert in analysis.standing()}
    return [
        replace(episode, afterwards=episode.afterwards or standing[episode.alert.id])
        for episode in analysis.log.episodes
    ]


def _identities(transcript: Transcript) -> dict[str, list[Identity]]:
    found = {each.name: [each] for each in transcript.roster if not each.merged_into}
    for identity in transcript.roster:
        if identity.merged_into:
            found[identity.person.name].append(identity)
    return found


def _stood(analysis: Analysis, line: int) -> list[AlertEvent]:
    return [
        episode.alert
        for episode in analysis.log.episodes
        if episode.raised_line <= line < (episode.cleared_line or line + 1)
    ]


def _past_forecast(window: PastWindow | None) -> ForecastEvent | None:
    """Of a past forecast, only the next window's part is kept."""
    if window is None:
        return None
    nearest = {name: [outlook] for name, outlook in window.forecast.items()}
    return ForecastEvent(window=window.window, speakers=nearest, p_quiet={}, reasons={})


def _for(forecast: ForecastEvent, present: set[str]) -> ForecastEvent:
    return replace(
        forecast,
        speakers={name: ahead for name, ahead in forecast.speakers.items() if name in present},
        p_quiet={name: chance for name, chance in forecast.p_quiet.items() if name in present},
        reasons={name: why for name, why in forecast.reasons.items() if name in present},
    )

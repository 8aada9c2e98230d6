"""One meeting as MQTT topics with flat JSON payloads."""

import hashlib
import re
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from assistant.events import AlertEvent, EndedEvent, Event, ForecastEvent, UtteranceEvent
from assistant.state.types import Person, State

Payload = dict[str, Any]

_LONGEST_LEVEL = 200
_FLOW = "id speaker start end forward_flow forward_flow_pairwise acts words".split()
_ALERT = "id window kind speaker state message".split()
_GROUP = "windows utterances acts words group_size equal_share balance mean_flow".split()
_PERSON = "present acts words share word_share recent_acts silent_seconds silent_acts".split()


class Publication(NamedTuple):
    topic: str
    payload: bytes
    qos: int = 1
    retain: bool = False


def topic_level(name: str) -> str:
    """A name as one level of a topic. Different names never share one.

    >>> topic_level("Ana"), topic_level("Zoë / R+D #2")
    ('Ana', 'Zo%C3%AB%20%2F%20R%2BD%20%232')
    """
    level = quote(name, safe="")
    if len(level) > _LONGEST_LEVEL:  # `=` is in no quoted name
        head = re.sub("%.?$", "", level[: _LONGEST_LEVEL - 33])
        return f"{head}={hashlib.sha256(name.encode()).hexdigest()[:32]}"
    return level


class Topics:
    """`text` admits what was said: utterances, and chapters' titles, which are made of them."""

    def __init__(self, prefix: str, meeting: str, *, text: bool) -> None:
        self._root = f"{prefix}/meetings/{meeting}"
        self._text = text

    def flow(self, said: UtteranceEvent) -> Publication:
        payload = _stamp(said) | _fields(said, [*_FLOW, "text"] if self._text else _FLOW)
        return Publication(f"{self._root}/flow", _json(payload), qos=0)

    def announce(self, event: AlertEvent | EndedEvent) -> Publication:
        if isinstance(event, EndedEvent):  # says why the retained topics are about to be cleared
            return Publication(f"{self._root}/state", _json(_stamp(event) | {"state": "ended"}))
        evidence = {
            f"evidence_{key}": ", ".join(map(str, value)) if isinstance(value, list) else value
            for key, value in event.evidence.items()
        }
        payload = _stamp(event) | _fields(event, _ALERT) | evidence
        return Publication(f"{self._root}/alerts", _json(payload))

    def retained(self, state: State) -> dict[str, Payload]:
        """What the broker should hold of a live meeting, by topic, still to be `stamped`."""
        topics: dict[str, Payload] = {}
        for person in state.people:
            level = topic_level(person.name)
            if person.present or person.acts:
                figures = {"speaker": person.name} | _fields(person, _PERSON)
                topics[f"{self._root}/people/{level}"] = figures
            if person.present and state.forecast and person.name in state.forecast.speakers:
                topics[f"{self._root}/forecast/{level}"] = _forecast(state.forecast, person)
        # Last, so that whoever has seen it has the people's figures of the same moment.
        return topics | {f"{self._root}/state": self._group(state)}

    def _group(self, state: State) -> Payload:
        chapter = state.chapters[-1] if state.chapters else None
        payload = {
            "state": "live",
            "seq": state.seq,
            "speakers": sum(person.present for person in state.people),
            "active_alerts": len(state.alerts),
            "chapter": chapter and chapter.number,
        } | _fields(state, _GROUP)
        return payload | {"chapter_title": chapter and chapter.title} if self._text else payload


def stamped(topic: str, payload: Payload, state: State, time: int) -> Publication:
    stamp = {"meeting": state.meeting, "seq": state.seq, "time": time}
    return Publication(topic, _json(stamp | payload), retain=True)


def cleared(topic: str) -> Publication:
    return Publication(topic, b"", retain=True)


def _forecast(forecast: ForecastEvent, person: Person) -> Payload:
    name = person.name
    payload: Payload = {
        "speaker": name,
        "window": forecast.window,
        "acts_now": person.window_acts,
        "p_quiet": forecast.p_quiet.get(name),
        "reasons": "; ".join(forecast.reasons.get(name, [])),
    }
    for outlook in forecast.speakers[name]:
        for field in ("acts", "low", "high", "p_silent"):
            payload[f"{field}_{outlook.lag}"] = getattr(outlook, field)
    return _stamp(forecast) | payload if forecast.seq and forecast.at else payload


def _fields(source: object, names: list[str]) -> Payload:
    return {name: getattr(source, name) for name in names}


def _stamp(event: Event) -> Payload:
    return {"meeting": event.meeting, "seq": event.seq, "time": event.at or None}


_json = msgspec.json.encode

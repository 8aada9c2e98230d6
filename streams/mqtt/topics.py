"""One meeting's events as MQTT topics with flat JSON payloads."""

import hashlib
import re
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from assistant.events import (
    AlertEvent,
    EndedEvent,
    Event,
    ForecastEvent,
    JoinedEvent,
    LeftEvent,
    RenamedEvent,
    UtteranceEvent,
    WindowEvent,
)

Payload = dict[str, Any]

_LONGEST_LEVEL = 200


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


class MeetingTopics:
    """Folds events into what should be retained, and gives the messages that are not."""

    def __init__(self, prefix: str, meeting: str, *, text: bool) -> None:
        self.seq = 0
        self._root = f"{prefix}/meetings/{meeting}"
        self._text = text
        self._state: Payload = {}
        self._present: set[str] = set()
        self._window: WindowEvent | None = None
        self._forecasts: dict[str, Payload] = {}
        self._alerts: set[str] = set()

    def update(self, event: Event) -> Publication | None:
        self.seq = event.seq
        self._state = _stamp(event)
        match event:
            case UtteranceEvent():
                self._present |= {event.speaker} if event.speaker else set()
                return Publication(f"{self._root}/flow", _json(self._flow(event)), qos=0)
            case WindowEvent():
                self._window = event
            case ForecastEvent():
                here = self._present & event.speakers.keys()
                self._forecasts = {name: self._forecast(event, name) for name in sorted(here)}
            case AlertEvent():
                (self._alerts.add if event.state == "raised" else self._alerts.discard)(event.id)
                return Publication(f"{self._root}/alerts", _json(self._alert(event)))
            case JoinedEvent():
                self._present.add(event.speaker)
            case LeftEvent():
                self._present.discard(event.speaker)
                self._forecasts.pop(event.speaker, None)
            case RenamedEvent():
                self._present = {event.to if n == event.speaker else n for n in self._present}
                if forecast := self._forecasts.pop(event.speaker, None):
                    self._forecasts.setdefault(event.to, forecast | {"speaker": event.to})
            case EndedEvent():  # says why the retained topics are about to be cleared
                ending, self._state = self._state | {"state": "ended"}, {}
                return Publication(f"{self._root}/state", _json(ending))
        return None

    def retained(self) -> dict[str, bytes]:
        """Every topic that the broker should hold: none unless the meeting is live."""
        if not self._state:
            return {}
        state = self._state | {
            "state": "live",
            "speakers": len(self._present),
            "windows": self._window.window + 1 if self._window else 0,
            "active_alerts": len(self._alerts),
        }
        forecasts = {
            f"{self._root}/forecast/{topic_level(name)}": _json(forecast)
            for name, forecast in self._forecasts.items()
        }
        return {f"{self._root}/state": _json(state), **forecasts}

    def _flow(self, event: UtteranceEvent) -> Payload:
        fields = ["id", "speaker", "start", "end", "forward_flow", "forward_flow_pairwise"]
        fields += ["acts", "words", "text"] if self._text else ["acts", "words"]
        return _stamp(event) | {field: getattr(event, field) for field in fields}

    def _forecast(self, event: ForecastEvent, name: str) -> Payload:
        payload = _stamp(event) | {
            "speaker": name,
            "window": event.window,
            "acts_now": self._window.counts[name] if self._window else 0,
            "p_quiet": event.p_quiet.get(name),
            "reasons": "; ".join(event.reasons.get(name, [])),
        }
        for outlook in event.speakers[name]:
            for field in ("acts", "low", "high", "p_silent"):
                payload[f"{field}_{outlook.lag}"] = getattr(outlook, field)
        return payload

    def _alert(self, event: AlertEvent) -> Payload:
        fields = ("id", "window", "kind", "speaker", "state", "message")
        evidence = {
            f"evidence_{key}": ", ".join(map(str, value)) if isinstance(value, list) else value
            for key, value in event.evidence.items()
        }
        return _stamp(event) | {field: getattr(event, field) for field in fields} | evidence


def _stamp(event: Event) -> Payload:
    return {"meeting": event.meeting, "seq": event.seq, "time": event.at or None}


_json = msgspec.json.encode

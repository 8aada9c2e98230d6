"""Meetings built to order. A window is written as 20 initials, one an act."""

import random

import numpy as np

from assistant import Join, Meeting, Utterance
from assistant.alerts import AlertSettings
from assistant.events import AlertEvent, ForecastEvent

NAMES = {"A": "Ana", "B": "Bo", "C": "Cy", "D": "Di", "E": "Ed", "F": "Flo"}
EVEN = "ABCD" * 5
WITHOUT_DI = "ABC" * 6 + "AB"
MONOLOGUE = "A" * 20
PAIR = "AB" * 10
VECTOR = np.float32([1, 0])


class Foretold:
    """A forecaster whose `p_quiet` is scripted: {window: {name: chance}}, and otherwise 0."""

    def __init__(self, chances=None):
        self._chances = chances or {}

    def track(self, attendance):
        return self

    def forecast(self, window):
        chances = dict.fromkeys(window.counts, 0.0) | self._chances.get(window.window, {})
        reasons = {name: ["Has said little lately"] for name in window.counts}
        return ForecastEvent(window=window.window, speakers={}, p_quiet=chances, reasons=reasons)

    def reasons(self, forecast):
        return forecast.reasons

    def _ignore(self, *_):
        pass

    update = close = _ignore


def script(*parts, people="ABCD", timed=True):
    """Messages from initials, (initial, text) pairs and messages. A small initial says "Mm."."""
    messages = [Join(NAMES.get(person, person)) for person in people]
    acts = 0
    for part in parts:
        if isinstance(part, tuple):
            times = (3.0 * acts, 3.0 * acts + 3) if timed else (None, None)
            messages.append(Utterance(NAMES.get(part[0], part[0]), part[1], *times, split=False))
            acts += 1
            continue
        if not isinstance(part, str | list):
            messages.append(part)
            continue
        for who in part:
            text = "Mm." if who.islower() else "Now now, this this and this this now."
            times = (3.0 * acts, 3.0 * acts + 3) if timed else (None, None)
            messages.append(Utterance(NAMES.get(who.upper(), who), text, *times, split=False))
            acts += 1
    return messages


def new_meeting(chances=None, encoder=None, **settings):
    alerts = AlertSettings(**settings)
    return Meeting(encoder=encoder, forecaster=Foretold(chances), alerts=alerts, graphs=False)


def alerts_of(messages, chances=None, **settings):
    """The alerts of a script, in which nothing has a subject."""
    meeting = new_meeting(chances, **settings)
    return only_alerts(event for message in messages for event in meeting.handle(message, VECTOR))


def meeting_after(messages, chances=None, **settings):
    meeting = new_meeting(chances, **settings)
    for message in messages:
        meeting.handle(message, VECTOR)
    return meeting


def kinds_raised(messages, **settings):
    return [alert.kind for alert in alerts_of(messages, **settings) if alert.state == "raised"]


def alerts_of_talk(texts, encoder=None, **settings):
    """The alerts when four people take turns to say these texts, on the real encoder."""
    said = [Utterance(NAMES["ABCD"[i % 4]], text, split=False) for i, text in enumerate(texts)]
    return only_alerts(new_meeting(None, encoder, **settings).run(said))


def only_alerts(events):
    return [event for event in events if isinstance(event, AlertEvent)]


def brief(alerts):
    return [(alert.window, alert.state, alert.kind, *alert.names) for alert in alerts]


def among_backchannels(points, seed=0):
    """Six points to a window, and the rest agreement."""
    rng = random.Random(seed)
    texts = []
    for first in range(0, len(points), 6):
        window = points[first : first + 6]
        window += rng.choices(["Yeah.", "Mm-hmm.", "Okay.", "Right, yes."], k=20 - len(window))
        rng.shuffle(window)
        texts += window
    return texts

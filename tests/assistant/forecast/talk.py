"""Invented meetings with some structure to forecast, and ways to run them."""

import random

import numpy as np
from msgspec.structs import replace

from assistant import Meeting, Utterance
from assistant.alerts import AlertSettings
from assistant.analysis.attendance import Attendance
from assistant.forecast.history import History
from assistant.speech.fragment import Fragment
from assistant.speech.words import words_of
from tests.support import invented_utterances

VECTOR = np.ones(1, np.float32)
TRIO = ("Ana", "Bo", "Cy")


class NoEncoder:
    """Forecasts read no vectors."""

    name = "none"

    def encode(self, texts):
        return np.tile(VECTOR, (len(texts), 1))


def spoken_by(speakers, seed=0):
    """One act for each name in turn."""
    lines = invented_utterances(len(speakers), seed=seed)
    return [replace(line, speaker=name) for line, name in zip(lines, speakers, strict=True)]


def bursts(count, speakers=TRIO, seed=0):
    """People tend to keep the floor, and sometimes talk over each other."""
    rng = random.Random(seed)
    names = [speakers[0]]
    while len(names) < count:
        names.append(names[-1] if rng.random() < 0.8 else rng.choice(speakers))
    return [
        replace(line, end=line.start + rng.choice([0.5, 2.5, 2.5, 12]))
        for line in spoken_by(names, seed)
    ]


def relay(count, seed=0):
    """Each person speaks for 20 acts and hands on, as nobody in the corpora does."""
    return spoken_by([TRIO[act // 20 % 3] for act in range(count)], seed)


def lines(*pairs):
    return [Utterance(speaker, text, split=False) for speaker, text in pairs]


def fragment(act, speaker, text, opens=True, start=None, end=None):
    return Fragment(act, opens, speaker, text, words_of(text), start, end, "#1", VECTOR, 0.0)


def history_of(said, people=(), usual_shares=None):
    attendance = Attendance(usual_shares=usual_shares)
    for name in people:
        attendance.admit(name)
    history = History(attendance)
    for act, line in enumerate(said):
        history.update(fragment(act, line.speaker, line.text, start=line.start, end=line.end))
    return history


def events_of(messages, forecaster=None, graphs=False):
    quiet = AlertSettings(kinds=())
    meeting = Meeting(encoder=NoEncoder(), forecaster=forecaster, graphs=graphs, alerts=quiet)
    return [event for message in messages for event in meeting.handle(message, VECTOR)]


def forecasts_of(messages, forecaster=None, graphs=False):
    return [event for event in events_of(messages, forecaster, graphs) if event.type == "forecast"]


def acts_of(forecast):
    return np.array([[outlook.acts for outlook in own] for own in forecast.speakers.values()])

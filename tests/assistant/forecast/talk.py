"""Invented meetings with some structure to forecast, and ways to run them."""

import random

import numpy as np
from msgspec.structs import replace

from assistant import Meeting, Utterance
from assistant.alerts import AlertSettings
from tests.support import invented_utterances

VECTOR = np.ones(1, np.float32)
TRIO = ("Ana", "Bo", "Cy")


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


def events_of(messages, forecaster=None, graphs=False):
    meeting = Meeting(forecaster=forecaster, graphs=graphs, alerts=AlertSettings(kinds=()))
    return [event for message in messages for event in meeting.handle(message, VECTOR)]


def forecasts_of(messages, forecaster=None, graphs=False):
    return [event for event in events_of(messages, forecaster, graphs) if event.type == "forecast"]


def acts_of(forecast):
    return np.array([[outlook.acts for outlook in own] for own in forecast.speakers.values()])

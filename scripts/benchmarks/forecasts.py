"""One forecast beside scikit-learn's, and how long learning takes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from assistant import Meeting
from assistant.analysis.attendance import Attendance
from assistant.evaluation import training
from assistant.evaluation.dataset import own_dataset
from assistant.evaluation.workers import Workers
from assistant.events import WindowEvent
from assistant.forecast import Tracker, load_ensemble, load_forecaster
from assistant.forecast.examples import UNKNOWN
from assistant.forecast.paper import boosting, paper_rows
from assistant.messages import Join, Message
from scripts.benchmarks.table import Row, corpora, seconds, show
from streams.transcripts import read_recordings

MEETINGS = ("icsi/Bmr001", "ami/ES2013d", "icsi/Bmr019")  # of three, four and nine speakers
LISTENERS = (300, 2000)
REPEATS = 200


class _Kept:
    """A forecaster that keeps hold of the tracker that it hands to the meeting."""

    tracker: Tracker

    def track(self, attendance: Attendance) -> Tracker:
        self.tracker = load_forecaster().track(attendance)
        return self.tracker


def measure() -> Iterator[Row]:
    meetings = [read_recordings(corpora() / f"{name}.jsonl")[0].messages for name in MEETINGS]
    examples = own_dataset(meetings, Workers(), paper=True).examples
    peers = [
        boosting().fit(examples.features[future != UNKNOWN], future[future != UNKNOWN])
        for future in examples.future.T
    ]

    def peer_forecast(window: WindowEvent) -> object:
        rows = paper_rows(window, window.counts)
        return [peer.predict(rows) for peer in peers]

    for messages in meetings:
        tracker, window = _at_last_window(messages[:1000])
        yield Row(
            f"A forecast with intervals and reasons, {window.group_size} people",
            seconds(partial(tracker.forecast, window), REPEATS),
            peer=seconds(partial(peer_forecast, window), REPEATS),
            peer_name="scikit-learn, the paper's trees, means only",
        )

    alone = partial(tracker.forecast, window)
    for count in LISTENERS:
        listeners = [Join(f"Listener {number}") for number in range(count)]
        tracker, window = _at_last_window([*listeners, *meetings[-1][:1000]])
        yield Row(
            f"The last of those with {count:,} listeners",
            seconds(partial(tracker.forecast, window), REPEATS),
            peer=seconds(alone, REPEATS),
            peer_name="without them",
        )

    def train() -> object:
        return training.adapt(load_ensemble(), own_dataset(meetings, Workers()), Workers())

    yield Row(f"Adapting the shipped model to {len(meetings)} meetings, one core", seconds(train))


def _at_last_window(messages: list[Message]) -> tuple[Tracker, WindowEvent]:
    kept = _Kept()
    meeting, vector = Meeting(forecaster=kept), np.ones(1, np.float32)
    events = [event for message in messages for event in meeting.handle(message, vector)]
    return kept.tracker, [event for event in events if isinstance(event, WindowEvent)][-1]


if __name__ == "__main__":
    show(measure())

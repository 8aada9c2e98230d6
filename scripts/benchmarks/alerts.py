"""What alerts and chapters add to each utterance, in a small group and before a large audience."""

import time
from collections import Counter
from collections.abc import Iterator

from assistant.alerts import Alerts, AlertSettings
from assistant.analysis.attendance import Attendance
from assistant.chapters import Chapters
from assistant.encoders import ENGLISH, load_encoder
from assistant.events import ForecastEvent, UtteranceEvent
from assistant.messages import Utterance
from assistant.speech.acts import ActSplitter
from assistant.speech.fragment import Fragment, Vector
from scripts.benchmarks.table import Row, corpora, show
from streams.transcripts import read_recordings

MEETING = "ami/TS3005d.jsonl"  # 2,178 acts
LISTENERS = (0, 2000)

Heard = list[tuple[UtteranceEvent, Vector, list[Fragment]]]


def measure() -> Iterator[Row]:
    heard = _heard()
    for listeners in LISTENERS:
        spent = _spent(heard, listeners)
        where = f"with {listeners:,} listeners"
        for part in ("Alerts", "Chapters"):
            yield Row(f"{part}, per utterance, {where}", 1e6 * spent[part] / len(heard), "µs")
        yield Row(f"Final cuts and titles of {len(heard):,} acts, {where}", spent["final"])


def _heard() -> Heard:
    messages = read_recordings(corpora() / MEETING)[0].messages
    speech = [message for message in messages if isinstance(message, Utterance)]
    splitter, heard = ActSplitter(), []
    for each, vector in zip(speech, load_encoder().encode([u.text for u in speech]), strict=True):
        said = UtteranceEvent(
            id=str(len(heard)), speaker=each.speaker, text=each.text, start=each.start,
            end=each.end, forward_flow=0, forward_flow_pairwise=0, acts=1, words=1,
        )  # fmt: skip
        heard.append((said, vector, splitter.split(said, vector, whole=True)))
    return heard


def _spent(heard: Heard, listeners: int) -> Counter[str]:
    attendance = Attendance()
    speakers = dict.fromkeys(said.speaker for said, _, _ in heard if said.speaker)
    for name in [*speakers, *(f"Listener {number}" for number in range(listeners))]:
        attendance.admit(name)
    chapters = Chapters(attendance, ENGLISH, "en")
    alerts = Alerts(AlertSettings(), attendance, chapters, ENGLISH)
    forecast = ForecastEvent(window=0, speakers={}, p_quiet={}, reasons={})
    spent: Counter[str] = Counter()
    for said, vector, fragments in heard:
        start = time.thread_time()
        chapters.update(said, vector)
        middle = time.thread_time()
        for fragment in fragments:
            alerts.update(fragment)
            if fragment.act % 20 == 19:
                alerts.review(forecast)
        alerts.follow()
        spent.update(Chapters=middle - start, Alerts=time.thread_time() - middle)
    start = time.thread_time()
    chapters.chapters(final=True)
    spent.update(final=time.thread_time() - start)
    return spent


if __name__ == "__main__":
    show(measure())

from assistant.events import AlertEvent, UtteranceEvent, WindowEvent
from streams.demo import MEETING, SPEED
from streams.transcripts import read_recordings
from tests.streams.servers import undisturbed


def test_the_demo_is_labelled_soon_worth_seeing_and_tells_its_story():
    assert "invented" in MEETING.read_text("utf-8").partition("\n")[0]
    events = undisturbed("demo", read_recordings(MEETING)[0].messages)
    windows = [event for event in events if isinstance(event, WindowEvent)]
    assert sum(event.acts for event in events if isinstance(event, UtteranceEvent)) >= 240
    assert windows[0].end / SPEED < 10
    assert 120 < windows[-1].end / SPEED < 180

    fading = [window.counts["Priya"] for window in windows]
    assert fading[0] >= 5
    assert fading[5:8] == [0, 0, 0]
    alerts = {(event.kind, event.speaker) for event in events if isinstance(event, AlertEvent)}
    assert {("dominating", "Daniel"), ("unheard", "Priya")} <= alerts

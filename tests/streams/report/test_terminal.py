import pytest
from rich.console import Console

from assistant import Meeting, Utterance
from scripts.stage import NAMES, recast, takeover
from streams.report.live import LiveView
from streams.report.summary import summary


def held(messages):
    meeting = Meeting("m", graphs=False)
    list(meeting.run(messages))
    return meeting


def summed_up(meeting, width=80):
    return printed(summary(meeting.state(), meeting.history(), width), width)


def printed(renderable, width=80, height=24):
    console = Console(width=width, height=height, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    return capture.get()


def watching(meeting):
    view = LiveView("m")
    view.connected, view.state, view.lines = True, meeting.state(), meeting.history().lines
    return view


def test_the_live_view_shows_the_forecast_the_alert_and_the_latest_words():
    meeting = held(takeover())
    screen = printed(watching(meeting))
    outlook = meeting.state().forecast.speakers["Daniel"]
    [daniel] = [line for line in screen.splitlines() if line.startswith("● Daniel")]
    assert f"about {int(outlook[0].acts + 0.5)} ({outlook[0].low} to {outlook[0].high})" in daniel
    assert "Daniel has done" in screen
    assert screen.rstrip().endswith(takeover()[-1].text)


@pytest.mark.parametrize("width", [60, 80, 200])
def test_thirty_long_names_fit_the_screen_with_their_figures(width):
    meeting = held(recast([name + 20 * " Longname" for name in NAMES], 60))
    screen = printed(watching(meeting), width).splitlines()
    assert len(screen) <= 24
    assert sum("%" in line and line.rstrip().endswith(")") for line in screen) == 12
    assert "  and 18 more" in [line.rstrip() for line in screen]
    table = summed_up(meeting, width).splitlines()
    not_heard = " ".join(table).partition("Not heard:")[2].partition("Longest turns")[0].split(",")
    assert sum(line.count("%") == 3 and "●" in line for line in table) + len(not_heard) == 30


def test_names_and_speech_cannot_drive_the_terminal():
    hostile = "[/b]\x1b[2J\u202e:x:"
    meeting = held([Utterance(hostile, hostile + " words") for _ in range(21)])
    for text in (printed(watching(meeting), 120), summed_up(meeting, 120)):
        assert "[/b]\\x1b[2J" in text
        assert not {"\x1b", "\u202e"} & set(text)


@pytest.mark.parametrize(
    ("speaker", "why"), [(None, "does not say who is speaking"), ("Ana", "takes 40 remarks")]
)
def test_the_summary_says_why_there_is_no_forecast(speaker, why):
    meeting = held([Utterance(speaker, "Hello."), Utterance(speaker, "Goodbye.")])
    assert why in summed_up(meeting)

from io import StringIO
from random import Random

import pytest
from rich.console import Console

from assistant import End, Join, Meeting, Utterance
from assistant.messages import Chat, Role
from assistant.series.meetings import SeriesMeeting
from streams.report import html_report
from streams.report.series import series_report
from streams.report.summary import summary

TEXTS = ("Yeah.", "Um", "…", "👍", "[laughs]", "Shall we begin? I think so.", "and then we")


def odd_meeting(random):
    """A few lines that may have no words, no speaker, no times or no length."""
    names, timing = ["Ana", "Bo", None][: random.randint(1, 3)], random.randrange(4)
    messages, texts = [Join("Cy")], random.sample(TEXTS, random.randint(1, 2))
    for place in range(random.choice([0, 1, 2, 5, 45])):
        times = [(), (0, 0), (70 * place,), (70 * place, 70 * place + random.choice([0, 9]))]
        messages.append(Utterance(random.choice(names), random.choice(texts), *times[timing]))
    extras = [Chat("Di", "Hi"), Role("Cy", "observer"), End()]
    meeting = Meeting("m", graphs=False)
    list(meeting.run([*messages, *(extra for extra in extras if random.random() < 0.5)]))
    return meeting


@pytest.mark.parametrize("seed", range(20))
def test_any_meeting_has_a_report_a_summary_and_a_place_in_a_series(seed):
    random, series = Random(seed), []
    for _ in range(6):
        meeting = odd_meeting(random)
        state, screen = meeting.state(), StringIO()
        Console(file=screen).print(summary(state, meeting.history(), 80))
        series.append(SeriesMeeting.of("m", None, state.time, state.people, {}))
        for text in (html_report(meeting), screen.getvalue(), series_report("s", series)):
            assert not [slip for slip in (">None", " None<", "nan%", "inf%") if slip in text]

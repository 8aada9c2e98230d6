import pytest

from assistant import Meeting
from streams.transcripts import parse_recordings
from tests.streams.one_meeting import ACTS, CUES, outcome_of
from tests.streams.transcripts.writers import WRITERS


def messages(name):
    (recording,) = parse_recordings(WRITERS[name](CUES), name)
    return recording.messages


@pytest.fixture(scope="module")
def expected(encoder):
    return outcome_of(messages("messages.jsonl"), encoder)


def test_the_meeting_has_the_acts_that_a_reader_would_count(expected, encoder):
    events = Meeting(encoder=encoder, graphs=False).run(messages("messages.jsonl"))
    assert sum(getattr(event, "acts", 0) for event in events) == ACTS
    assert expected[1] == [[7, 6, 7], [6, 7, 7]]


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_speakers_counts_and_flow(name, expected, encoder):
    speakers, counts, flow = outcome_of(messages(name), encoder)
    assert (speakers, counts) == expected[:2]
    assert flow == pytest.approx(expected[2], abs=1e-4)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "meet.md"])
def test_every_format_gives_the_same_text_and_times(name):
    (recording,) = parse_recordings(WRITERS[name](CUES), name)
    assert [(c.text, c.start) for c in recording.cues] == [(c.text, c.start) for c in CUES]
    assert recording.notes == []

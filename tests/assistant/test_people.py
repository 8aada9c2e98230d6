"""Who is there, and who counts, as people come, go and are merged."""

import pytest

from assistant import Correct, End, Join, Leave, Meeting, Rename, Role, Unmerge, Utterance
from assistant.analysis.clock import Clock
from assistant.messages import Chat
from tests.support import invented_utterances


def state_after(*messages):
    meeting = Meeting(graphs=False)
    list(meeting.run(messages))
    return meeting.state()


def each(field, *messages):
    return {person.name: getattr(person, field) for person in state_after(*messages).people}


def test_someone_on_two_devices_is_there_until_both_have_left():
    moved = Join("iPhone"), Join("Ana"), Leave("iPhone"), Rename("iPhone", "Ana")
    assert each("present", *moved) == {"Ana": True}
    assert each("present", *moved, Leave("Ana")) == {"Ana": False}


def test_a_merge_keeps_a_role_and_its_undoing_gives_it_back():
    merged = Join("Ana"), Utterance("S1", "Hi."), Role("S1", "chair"), Rename("S1", "Ana")
    assert each("role", *merged) == {"Ana": "chair"}
    assert each("role", *merged, Unmerge("S1")) == {"Ana": None, "S1": "chair"}


def test_speech_can_be_given_to_a_name_that_was_put_on_the_wrong_voice():
    said = Utterance("S2", "Hi."), Utterance("S3", "Hello.")
    mistake = Rename("S2", "Bo"), Rename("Bo", "Cy")
    assert each("acts", *said, *mistake, Correct("#2", speaker="Bo")) == {"Cy": 1, "Bo": 1}
    assert each("acts", *said, *mistake, Join("Bo"), Utterance("Bo", "Me."))["Bo"] == 1


def test_hanging_up_at_the_end_changes_no_figure_of_the_group():
    names = "Ana", "Bo", "Cy", "Di"
    visitors = Join("Otter.ai Notetaker"), Join("Ed"), Leave("Ed")
    talk = [*map(Join, names), *visitors, *invented_utterances(30, names[:3])]
    stayed, left = state_after(*talk, End()), state_after(*talk, *map(Leave, names), End())
    assert (left.equal_share, left.balance) == (0.25, stayed.balance)


def test_someone_seen_only_in_the_chat_can_leave():
    assert each("present", Chat("Bo", "Hi"), Leave("Bo")) == {"Bo": False}


@pytest.mark.parametrize(
    ("sent", "believed"),
    [
        ([(36_000, 36_002), (36_004, 36_006), (8, 9)], [0, 4, 8]),
        ([(0, 2), (52_000, 52_003), (4, 6)], [0, None, 4]),
        ([(0, 2), (500, 502), (1, 3), (4, 6), (508, 509), (10, 11)], [0, 500, 502, 505, 508, 511]),
        ([(0, 350), (10, 11), (351, 352), (300, 301)], [0, 10, 351, 300]),
        ([(0, 500), (500, 502), (503, 505)], [0, 500, 503]),
        (
            [(start, None) for start in (0, 1000, 2000, 3000, 3005, 3010)],
            [0, None, None, None, 3005, 3010],
        ),
    ],
)
def test_odd_times_cost_only_themselves(sent, believed):
    clock = Clock()
    assert [clock.read(start, end, words=5)[0] for start, end in sent] == believed

import random

import pytest

from assistant.series.aliases import likely_same
from assistant.series.meetings import SeriesMeeting
from assistant.series.review import review


def meeting(**words):
    return SeriesMeeting("Sync", None, 1800, words, set())


def with_people(*labels):
    return meeting(**dict.fromkeys(labels, 10))


def test_one_persons_labels_are_suggested_as_one():
    labels = ["jroe", "janeroe", "Jane Roe | Acme", "Jane Roe", "Roe, Jane", "Jane Rowe"]
    meetings = [with_people(label, "Bo Li") for label in labels]
    [group] = likely_same(meetings)
    assert (group[0], set(group)) == ("Jane Roe", set(labels))
    assert likely_same(meetings[:1] + meetings[3:4], {frozenset(["jroe", "Jane Roe"])}) == []


@pytest.mark.parametrize(
    "meetings",
    [
        [["Jane"], ["Jane Roe"], ["Jane Poe-Smith"]],
        [["Jane", "Jane Roe"]],
        [["Speaker 1"], ["speaker 1"], ["Speaker 2"]],
        [["Team Room 11"], ["Team Room 12"]],
    ],
)
def test_labels_that_may_well_be_two_peoples_are_not(meetings):
    assert likely_same([with_people(*labels) for labels in meetings]) == []


def usual(rng):
    return meeting(Ana=rng.randint(250, 350), Bo=rng.randint(250, 350), Cy=rng.randint(250, 350))


def test_the_usual_swing_is_seldom_called_a_change():
    rng = random.Random(0)
    assert sum(bool(review([usual(rng) for _ in range(8)]).changes) for _ in range(200)) <= 10


def test_a_real_change_is_told_with_its_figures():
    earlier = [meeting(Ana=30 + n, Bo=40 - n, Cy=30, Di=0) for n in range(5)]
    found = review([*earlier, *[meeting(Ana=80, Bo=10, Cy=10, Di=0)] * 2])
    assert found.headline == "The floor has lately been shared less evenly"
    assert (
        "Ana’s share was 80% in the latest 2 meetings, against 30% to 34% in 5 earlier ones."
        in found.changes
    )
    assert found.never_heard == [("Di", 7)]
    assert review(earlier, [["Di", "Cy"]]).never_heard == []
    assert review(earlier[:3]).headline.startswith("It takes 5 meetings")


def test_meetings_in_which_only_one_spoke_are_uneven():
    lectures = [meeting(Ana=100, **{listener: 0}) for listener in ("Bo", "Cy", "Di")]
    assert "go round the group" in review(lectures).advice

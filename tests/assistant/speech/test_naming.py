"""Who a text names."""

import pytest

from assistant.speech.naming import Names, is_notetaker

LABELS = [
    "Zoë Müller",
    "Roe, Jane",
    "Will Ode | Acme",
    "pkowalski",
    "Alex Kim",
    "Alex Diaz",
    "田中",
]


def names_of(labels):
    names = Names()
    for label in labels:
        names.add(label)
    return names


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("zoe, are you there", ["Zoë Müller"]),
        ("Over to Mueller.", ["Zoë Müller"]),
        ("Ask pKowalski.", ["pkowalski"]),
        ("Jane?", ["Roe, Jane"]),
        ("Will, go ahead.", ["Will Ode | Acme"]),
        ("Will it work? It will.", []),
        ("Acme is late.", []),
        ("Ask Kowalski.", ["pkowalski"]),
        ("Alex?", ["Alex Kim", "Alex Diaz"]),
        ("Alex Diaz is next.", ["Alex Diaz"]),
        ("田中さん、どうぞ。", ["田中"]),
        ("Lane closures are on the plane.", []),
    ],
)
def test_named(text, named):
    assert names_of(LABELS).named(text) == named


def test_a_word_that_named_nobody_names_someone_who_comes_later():
    names = names_of(LABELS)
    assert names.named("Stefan?") == []
    names.add("Stephan Berg")
    assert names.named("Stefan?") == ["Stephan Berg"]


def test_a_word_that_a_crowd_shares_names_nobody():
    assert names_of(f"Listener {number}" for number in range(2000)).named("Listener?") == []


@pytest.mark.parametrize("label", ["Otter.ai", "Jo's Fathom Notetaker", "tl;dv", "Meeting Bot"])
def test_notetakers(label):
    assert is_notetaker(label)


@pytest.mark.parametrize("label", ["Talbot", "Ai Tanaka", "Sam Read", "Piet Botha", "Kim Otter"])
def test_people_with_such_names(label):
    assert not is_notetaker(label)
